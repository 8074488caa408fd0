package barrier

import (
	"fmt"
	"slices"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/debuginfo"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// sources answers questions about line tables, each once.
type sources struct {
	verdicts sync.Map // question to bool

	mutex  sync.Mutex
	object *report.Object // the last that was read
	code   *debuginfo.Code
}

type question struct {
	object         *report.Object
	barrier, store uint64
}

// follows tells whether the store of a rejoining is one that follows the barrier in the source. If not,
// it may belong to an early return: the compiler merges that store with a later one, and moves it out of
// a loop, which both give the machine code of the bug.
func (s *sources) follows(r rejoining) bool {
	code := r.missed.site.Notes[slot].(check.Code)
	q := question{code.Object(), r.missed.key, r.store.key}
	verdict, known := s.verdicts.Load(q)
	if !known {
		barrier, store := s.frames(q.object, r.missed.place), s.frames(q.object, r.store)
		if hasLines(barrier) {
			verdict = isLater(store, barrier)
		} else {
			verdict = endsItsBranch(code, r.missed.site)
		}
		s.verdicts.Store(q, verdict)
	}
	return verdict.(bool)
}

// line names a place in the source, or is empty.
func (s *sources) line(object *report.Object, p place) string {
	if frames := s.frames(object, p); hasLines(frames) {
		return fmt.Sprint(lines(frames))
	}
	return ""
}

func hasLines(frames []debuginfo.Frame) bool { return len(frames) > 0 && frames[0].File != "" }

func lines(frames []debuginfo.Frame) (all []debuginfo.Line) {
	for _, frame := range frames {
		all = append(all, frame.Line)
	}
	return all
}

// frames returns the kernel's first.
func (s *sources) frames(object *report.Object, p place) (all []debuginfo.Frame) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if object != s.object {
		s.object = object
		s.code, _ = debuginfo.NewCode(object.File)
	}
	if s.code == nil {
		return nil
	}
	for _, pc := range p.path() {
		frames := s.code.Frames(pc)
		slices.Reverse(frames)
		all = append(all, frames...)
	}
	return all
}

// isLater compares two places in the innermost function that holds both. What the compiler has merged has
// no line there.
func isLater(a, b []debuginfo.Frame) bool {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i].Near || a[i].Number == 0:
			return false
		case b[i].Near || b[i].Number == 0 || a[i].File != b[i].File:
			return true
		case a[i].Number != b[i].Number:
			return a[i].Number > b[i].Number
		case i+1 < min(len(a), len(b)) && a[i+1].Function != b[i+1].Function:
			return true // two calls on one line
		}
	}
	return true
}

// endsItsBranch is for code without line tables. It holds if lanes are let back in straight after a
// barrier. Nobody writes a barrier that only a merged store follows.
func endsItsBranch(code check.Code, barrier *check.Site) bool {
	const farthest = 8
	pc := barrier.PC + uint64(barrier.Inst.Size)
	for range farthest {
		in, err := code.Decode(pc)
		if err != nil {
			break
		}
		switch pc += uint64(in.Size); {
		case in.Name == "s_or_b64" && in.Dst.Code == isa.Exec:
			return true
		case in.Name == "s_branch":
			pc += uint64(4 * int64(int16(in.Imm)))
		case in.Dst.IsVector() || in.Dst.Code == isa.Exec || in.Family == isa.SOPP && in.Name != "s_waitcnt" && in.Name != "s_nop":
			return false
		}
	}
	return false
}
