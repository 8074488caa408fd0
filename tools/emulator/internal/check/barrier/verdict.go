package barrier

import (
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// The compiler merges the store of an early return with a later one, or moves it behind a loop. Both give
// the machine code of the bug, so the verdicts here ask the line tables.

type question struct {
	object *report.Object
	about  string
	keys   [3]uint64
}

// once keeps an answer, since correct code may raise the question in every workgroup.
func once[T any](c *Check, q question, answer func() T) T {
	known, found := c.answers.Load(q)
	if !found {
		known, _ = c.answers.LoadOrStore(q, answer())
	}
	return known.(T)
}

func codeOf(barrier place) check.Code { return barrier.site.Notes[slot].(check.Code) }

func (c *Check) linesOf(barrier place) string {
	object := codeOf(barrier).Object()
	return once(c, question{object, "lines", [3]uint64{barrier.key}}, func() string {
		return c.sources.position(object, barrier.path()).lines()
	})
}

// isNoReturn tells whether the store of a rejoining cannot be part of an early return.
func (c *Check) isNoReturn(r rejoining) bool {
	code := codeOf(r.missed.place)
	object := code.Object()
	return once(c, question{object, "store", [3]uint64{r.missed.key, r.at.key, r.missed.previous.key}}, func() bool {
		switch c.sources.position(object, r.at.path()).relativeTo(c.sources.position(object, r.missed.path())) {
		case later:
			return r.missed.previous.site == nil || !c.mayReturnAtEndOfLoop(code, r)
		case unknown:
			return endsItsBranch(code, r.missed.site)
		}
		return false
	})
}

// mayReturnAtEndOfLoop holds if lanes have missed a loop's next round, and the loop branches by lane after
// its last barrier. The lines do not show whether a later store is in that branch or behind the loop.
func (c *Check) mayReturnAtEndOfLoop(code check.Code, r rejoining) bool {
	object, last, missed, store := code.Object(), r.missed.previous.path(), r.missed.path(), r.at.path()
	lastAt := c.sources.position(object, last)
	if c.sources.position(object, missed).relativeTo(lastAt) == later {
		return false
	}
	depth := 0
	for depth+1 < min(len(last), len(missed), len(store)) && last[depth] == store[depth] {
		depth++
	}
	start, end := c.sources.function(object, last[depth])
	branches, from, to := survey(code, start, end, last[depth])
	if last[depth] < missed[depth] { // it is unrolled
		from, to = last[depth], missed[depth]
	}
	return slices.ContainsFunc(branches, func(pc uint64) bool {
		return from <= pc && pc <= to && c.sources.position(object, append(last[:depth:depth], pc)).relativeTo(lastAt) == later
	})
}

// survey lists a function's branches by lane, and finds the smallest loop around an instruction.
func survey(code check.Code, start, end, inside uint64) (branches []uint64, from, to uint64) {
	for pc := start; pc < end; {
		in, err := code.Decode(pc)
		if err != nil {
			break
		}
		next := pc + uint64(in.Size)
		if strings.HasPrefix(in.Name, "s_cbranch_exec") || strings.HasPrefix(in.Name, "s_and_saveexec") || strings.HasPrefix(in.Name, "v_cmpx") {
			branches = append(branches, pc)
		}
		isBranch := in.Name == "s_branch" || strings.HasPrefix(in.Name, "s_cbranch_")
		if target := in.BranchTarget(pc); isBranch && target <= inside && inside < pc && (to == 0 || pc-target < to-from) {
			from, to = target, pc
		}
		pc = next
	}
	return branches, from, to
}

// endsItsBranch is for code whose lines tell nothing. It holds if lanes are let back in straight after a
// barrier. Nobody writes a barrier that only a merged store follows.
func endsItsBranch(code check.Code, barrier *check.Site) bool {
	const farthest = 8
	pc := barrier.PC + uint64(barrier.Inst.Size)
	for range farthest {
		in, err := code.Decode(pc)
		switch {
		case err != nil:
			return false
		case strings.HasPrefix(in.Name, "s_or_b") && in.Dst.Code == isa.Exec:
			return true
		case in.Name == "s_branch":
			pc = in.BranchTarget(pc)
		case in.Parts()[0].Dst.IsVector() || in.Dst.Code == isa.Exec || in.Family == isa.SOPP && !in.IsWait() && !in.IsHint():
			return false
		default:
			pc += uint64(in.Size)
		}
	}
	return false
}

// guardOf returns the lines of a comparison that leads to the next round's copy of a missed barrier.
// For any other it returns nothing.
func (c *Check) guardOf(missed, comparison, next place) string {
	object := codeOf(missed).Object()
	return once(c, question{object, "guard", [3]uint64{missed.key, comparison.key, next.key}}, func() string {
		at := c.sources.position(object, comparison.path())
		if c.linesOf(missed) != c.linesOf(next) || at.relativeTo(c.sources.position(object, missed.path())) != earlier {
			return ""
		}
		return at.lines()
	})
}
