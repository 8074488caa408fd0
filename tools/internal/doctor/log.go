package doctor

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/plaintext"
)

const (
	// A longer line is read in pieces that overlap.
	pieceSize, overlap = 1 << 20, 512
	excerptSize        = 200
)

func (s *sign) shows(line string) bool {
	return strings.Contains(line, s.text) && (s.shape == nil || s.shape.MatchString(line))
}

type logReader struct {
	first map[*sign]string // Each sign's first line.
}

// ReadLog reads a build's log, of any size.
func ReadLog(log io.Reader) (*Report, error) {
	text := bufio.NewReaderSize(log, pieceSize)
	head, _ := text.Peek(4096)
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) || bytes.Count(head, []byte{0}) > len(head)/8 {
		return nil, fmt.Errorf("%w, and unpack it if it is compressed", plaintext.ErrEncoding)
	}
	reader := logReader{first: map[*sign]string{}}
	for number, carried := 1, ""; ; {
		piece, err := text.ReadSlice('\n')
		reader.look(number, plaintext.Line(carried+string(piece)))
		switch {
		case err == nil:
			number, carried = number+1, ""
		case errors.Is(err, bufio.ErrBufferFull):
			carried = string(piece[len(piece)-overlap:])
		case err == io.EOF:
			return reader.report(), nil
		default:
			return nil, err
		}
	}
}

func (r logReader) look(number int, line string) {
	lower := strings.ToLower(line)
	note := func(s *sign) {
		if _, seen := r.first[s]; !seen {
			start := min(max(strings.Index(lower, s.text)-excerptSize/2, 0), len(line))
			r.first[s] = fmt.Sprintf("line %d: %s", number, strings.TrimSpace(line[start:min(start+excerptSize, len(line))]))
		}
	}
	for _, context := range contexts {
		if context.shows(lower) {
			note(context)
		}
	}
	for i := range signs {
		if s := &signs[i]; s.shows(lower) {
			note(s)
			if s.with == nil {
				return
			}
		}
	}
}

func (r logReader) report() *Report {
	report := newReport()
	for i := range signs {
		s := &signs[i]
		if line, seen := r.first[s]; seen && (s.with == nil || r.first[s.with] != "") {
			report.add(s.fault, "%s", line)
		}
	}
	return report
}
