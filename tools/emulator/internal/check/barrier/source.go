package barrier

import (
	"fmt"
	"slices"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/debuginfo"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// sources reads line tables.
type sources struct {
	mutex  sync.Mutex
	object *report.Object // the last that was read
	code   *debuginfo.Code
}

// position is a place in the source: its line in the kernel, and then in each function that it is in.
type position []debuginfo.Frame

// read calls nothing for a code object that cannot be read.
func (s *sources) read(object *report.Object, use func(code *debuginfo.Code)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if object != s.object {
		s.object = object
		s.code, _ = debuginfo.NewCode(object.File)
	}
	if s.code != nil {
		use(s.code)
	}
}

func (s *sources) position(object *report.Object, path []uint64) (p position) {
	s.read(object, func(code *debuginfo.Code) {
		for _, pc := range path {
			frames := code.Frames(pc)
			slices.Reverse(frames)
			p = append(p, frames...)
		}
	})
	return p
}

// function returns the addresses of the one that holds an instruction.
func (s *sources) function(object *report.Object, pc uint64) (start, end uint64) {
	s.read(object, func(code *debuginfo.Code) {
		if symbol := code.Symbol(pc); symbol != nil {
			start, end = symbol.Value, symbol.Value+symbol.Size
		}
	})
	return start, end
}

// lines is equal for the copies of an instruction, and empty without line tables.
func (p position) lines() (text string) {
	for _, frame := range p {
		if frame.File != "" {
			text += fmt.Sprint(frame.Line)
		}
	}
	return text
}

type order uint8

const (
	unknown order = iota // for want of lines, or on one line
	merged               // the compiler has made it of several statements
	earlier
	later
)

// relativeTo orders two positions in the innermost function that holds both.
func (p position) relativeTo(other position) order {
	for i := range min(len(p), len(other)) {
		a, b := p[i], other[i]
		switch {
		case a.File == "" && b.File == "" || i > 0 && a.Function != b.Function:
			return unknown
		case a.Near || a.Number == 0:
			return merged
		case b.Near || b.Number == 0 || a.File != b.File:
			return unknown
		case a.Number < b.Number:
			return earlier
		case a.Number > b.Number:
			return later
		}
	}
	return unknown
}
