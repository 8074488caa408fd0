package apt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"strings"
	"time"
)

// release is what a suite's Release file says.
type release struct {
	date   time.Time
	sha256 map[string]string // By path below the suite's directory.
}

func fetchRelease(ctx context.Context, address *url.URL) (*release, error) {
	data, err := download(ctx, address, maxReleaseSize)
	if err != nil {
		return nil, err
	}
	parsed, err := parseRelease(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a Release file: %.200s", address.Redacted(), err)
	}
	return parsed, nil
}

func parseRelease(data []byte) (*release, error) {
	for fields, err := range paragraphs(bytes.NewReader(data)) {
		if err != nil {
			return nil, err
		}
		date, err := mail.ParseDate(fields.Get("Date"))
		if err != nil {
			return nil, fmt.Errorf("cannot read its Date, %q", fields.Get("Date"))
		}
		parsed := &release{date: date.UTC(), sha256: map[string]string{}}
		// Each entry is a checksum, a size and a path.
		for words := strings.Fields(fields.Get("SHA256")); len(words) >= 3; words = words[3:] {
			parsed.sha256[words[2]] = words[0]
		}
		return parsed, nil
	}
	return nil, errors.New("it is empty")
}
