package launch

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/memory"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// deepestCall bounds Wave.Calls in code that calls and never returns.
const deepestCall = 1 << 10

// observedBlock is a block as the checks see it.
type observedBlock struct {
	check.Block
	steps        []observedStep
	last         *check.Site
	calls, jumps bool // its last instruction does; a jump may be a return
}

type observedStep struct {
	action
	site     *check.Site
	locate   memory.Locator
	counts   isa.WaitCounts
	kind     kind
	marked   uint8
	isScalar bool
}

// stepper is an observer that wants Step, and the bits for which it does.
type stepper struct {
	check.Observer
	bits uint8
}

// prepare shows a new block to the checks.
func (c *Code) prepare(b *block) *block {
	if len(c.checks) == 0 {
		return b
	}
	sites := make([]check.Site, len(b.steps))
	o := &observedBlock{Block: check.Block{Code: c, Sites: make([]*check.Site, len(sites))}, steps: make([]observedStep, len(sites))}
	for i, s := range b.steps {
		sites[i].Inst, sites[i].PC, o.Sites[i] = s.inst, s.pc-c.base, &sites[i]
		o.steps[i] = observedStep{action: s.action, site: &sites[i], counts: s.inst.WaitCounts(), kind: s.kind, isScalar: s.inst.Family == isa.SMEM}
		if s.kind == memoryAccess {
			o.steps[i].locate = memory.BindLocator(s.inst)
		}
	}
	o.last = o.Sites[len(sites)-1]
	name := o.last.Inst.Name
	o.calls, o.jumps = name == "s_swappc_b64" || name == "s_call_b64", name == "s_setpc_b64"
	for _, each := range c.checks {
		each.Prepare(&o.Block)
	}
	for i := range sites {
		o.steps[i].marked = sites[i].Marked
	}
	b.observed = o
	return b
}

func (c *core) startObserving() {
	c.observers.Reset(c.watches)
	c.steppers = c.steppers[:0]
	for _, o := range c.observers.Step {
		bits := ^uint8(0)
		if owner, has := o.(interface{ Slot() check.Slot }); has {
			bits = owner.Slot().Bit()
		}
		c.steppers = append(c.steppers, stepper{o, bits})
	}
}

// runObserved runs a block and tells the observers.
func (c *core) runObserved(w *check.Wave, b *observedBlock) {
	w.Last, c.pc = b.last, b.steps[0].pc
	for _, o := range c.observers.Enter {
		o.Enter(w, &b.Block)
	}
	steps := b.steps
	for i := range steps {
		next := &steps[i]
		c.pc = next.pc
		if next.marked|w.Traced != 0 {
			c.observeStep(w, next)
		}
		switch next.kind {
		case plain:
			next.run(&w.Wave)
		case memoryAccess:
			c.observeAccess(w, next)
		case wait:
			for _, o := range c.observers.Wait {
				o.Wait(w, next.site, next.counts)
			}
		}
	}
	switch depth := len(w.Calls); {
	case b.calls && depth < deepestCall:
		w.Calls = append(w.Calls, b.last.PC+uint64(b.last.Inst.Size))
	case b.jumps && depth > 0 && w.Calls[depth-1] == w.PC-c.Code.base:
		w.Calls = w.Calls[:depth-1]
	}
}

func (c *core) observeStep(w *check.Wave, next *observedStep) {
	for i := range c.steppers {
		if o := &c.steppers[i]; o.bits&(next.marked|w.Traced) != 0 {
			o.Step(w, next.site)
		}
	}
}

func (c *core) observeAccess(w *check.Wave, next *observedStep) {
	c.accesses.Reset()
	if next.locate != nil && len(c.observers.Access) > 0 && (next.isScalar || w.Exec() != 0) {
		next.locate(&w.Wave, &c.accesses)
	}
	if !next.isScalar || len(c.accesses.All) > 0 || w.Traced != 0 {
		for _, o := range c.observers.Access {
			o.Access(w, next.site, c.accesses.All)
		}
	}
	if next.run(&w.Wave); w.Awaiting != nil {
		w.Awaiting.Accessed()
		w.Awaiting = nil
	}
}

func (c *core) observeGridBarrier(s *slot, leaves bool) {
	for _, o := range c.observers.All {
		o.GridBarrier(&s.Wave, leaves)
	}
}
