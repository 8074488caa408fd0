package launch

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/memory"
)

// prepare shows a new block to the checks.
func (c *Code) prepare(b *block) *block {
	if len(c.checks) == 0 {
		return b
	}
	b.observed.Code = c
	for i := range b.steps {
		s := &b.steps[i]
		s.site = &check.Site{Inst: s.inst, PC: s.pc - c.base}
		b.observed.Sites = append(b.observed.Sites, s.site)
		if s.kind == memoryAccess {
			s.locate = memory.BindLocator(s.inst)
		}
	}
	for _, each := range c.checks {
		each.Prepare(&b.observed)
	}
	return b
}

// runObserved runs a block and tells the observers.
func (c *core) runObserved(s *slot, b *block) {
	w, observers := &s.Wave, &c.observers
	w.Last, c.pc = b.steps[len(b.steps)-1].site, b.steps[0].pc
	for _, o := range observers.Enter {
		o.Enter(w, &b.observed)
	}
	scored := !b.settled || s.anyPending
	for i := range b.steps {
		next := &b.steps[i]
		c.pc = next.pc
		if scored {
			c.score(s, next)
		}
		if w.Traced != 0 {
			for _, o := range observers.Step {
				o.Step(w, next.site)
			}
		}
		switch next.kind {
		case plain:
			next.run(&w.Wave)
		case memoryAccess:
			c.observeAccess(w, next)
		case wait:
			for _, o := range observers.Wait {
				o.Wait(w, next.site, next.counts)
			}
		}
	}
}

func (c *core) observeAccess(w *check.Wave, next *step) {
	c.accesses.Reset()
	if next.locate != nil && len(c.observers.Access) > 0 {
		next.locate(&w.Wave, &c.accesses)
	}
	for _, o := range c.observers.Access {
		o.Access(w, next.site, c.accesses.All)
	}
	next.run(&w.Wave)
	for _, o := range c.observers.Accessed {
		o.Accessed(w, next.site, c.accesses.All)
	}
}

func (c *core) observeGridBarrier(s *slot, leaves bool) {
	for _, o := range c.observers.All {
		o.GridBarrier(&s.Wave, leaves)
	}
}
