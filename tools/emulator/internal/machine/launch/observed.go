package launch

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/memory"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// deepestCall bounds Wave.Calls in code that calls and never returns.
const deepestCall = 1 << 10

// observedBlock is a block as the checks see it.
type observedBlock struct {
	interest // in any of its steps
	// events has those that it can give rise to, but for Step.
	events       check.Events
	calls, jumps bool // its last instruction does; a jump may be a return
	last         *check.Site
	steps        []observedStep
	check.Block
}

// interest is a site's Marked and Guarded.
type interest struct{ marked, guarded uint8 }

// of returns the bits of the checks that want a step of the wave.
func (i interest) of(w *check.Wave) uint8 { return i.marked | w.Traced | i.guarded&w.Armed }

type observedStep struct {
	action
	interest
	kind kind
	// counters is those that a memory instruction raises, or that a wait empties.
	counters uint8
	// base is the address register of a scalar instruction.
	base   isa.Code
	counts isa.WaitCounts
	site   *check.Site
	locate memory.Locator
}

// countersOf has a bit for each isa.Counter but that of scalar loads.
func countersOf(in *isa.Inst) (counters uint8) {
	switch {
	case in.IsWait():
		counts := in.WaitCounts()
		for counter := range isa.ScalarLoads {
			counters |= uint8(wave.Bit(counts[counter] == 0)) << counter
		}
	case in.Family > isa.DS:
		counters = 1 << in.VectorCounter()
	}
	if in.Family == isa.DS || in.Family == isa.FLAT {
		counters |= 1 << isa.LDSAccesses
	}
	return counters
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
	o, sites := &b.observed, make([]check.Site, len(b.steps))
	o.Code, o.Sites, o.steps = c, make([]*check.Site, len(sites)), make([]observedStep, len(sites))
	for i, s := range b.steps {
		sites[i].Inst, sites[i].PC, o.Sites[i] = s.inst, s.pc-c.base, &sites[i]
		o.steps[i] = observedStep{action: s.action, site: &sites[i], kind: s.kind, counters: countersOf(s.inst), base: s.inst.Base.Code}
		switch s.kind {
		case memoryAccess:
			o.steps[i].locate = memory.BindLocator(s.inst)
			o.events |= check.OnAccess
		case wait:
			o.steps[i].counts = s.inst.WaitCounts()
			o.events |= check.OnWait
		}
	}
	o.last = o.Sites[len(sites)-1]
	name := o.last.Inst.Name
	o.calls, o.jumps = name == "s_swappc_b64" || name == "s_call_b64", name == "s_setpc_b64"
	for _, each := range c.checks {
		each.Prepare(&o.Block)
	}
	for i, site := range o.Sites {
		o.steps[i].interest = interest{site.Marked, site.Guarded}
		o.interest = interest{o.marked | site.Marked, o.guarded | site.Guarded}
	}
	return b
}

func (c *core) startObserving() {
	o := &c.observers
	o.Reset(c.watches)
	c.steppers, c.wanted = c.steppers[:0], 0
	for _, each := range o.Step {
		bits := ^uint8(0)
		if owner, has := each.(interface{ Slot() check.Slot }); has {
			bits = owner.Slot().Bit()
		}
		c.steppers = append(c.steppers, stepper{each, bits})
	}
	want := func(event check.Events, by []check.Observer) {
		if len(by) > 0 {
			c.wanted |= event
		}
	}
	want(check.OnAccess, o.Access)
	want(check.OnWait, o.Wait)
}

// observes tells whether any observer may want to hear of a wave's run of a block.
func (c *core) observes(w *check.Wave, b *observedBlock) bool {
	events := b.events & c.wanted
	if w.Pending == 0 {
		events &^= check.OnWait
	}
	return uint8(events)|b.of(w) != 0
}

// runObserved runs a block and tells the observers.
func (c *core) runObserved(w *check.Wave, steps []observedStep) {
	for i := range steps {
		next := &steps[i]
		c.pc = next.pc
		if next.of(w) != 0 {
			c.observeStep(w, next)
		}
		switch next.kind {
		case plain:
			next.run(&w.Wave)
		case memoryAccess:
			if c.isIdle(w, next) {
				next.run(&w.Wave)
			} else {
				c.observeAccess(w, next)
			}
		case wait:
			if w.Pending == 0 {
				continue
			}
			for _, o := range c.observers.Wait {
				o.Wait(w, next.site, next.counts)
			}
			w.Pending &^= next.counters
		}
	}
}

// followCalls keeps Wave.Calls, after a block that calls or jumps.
func (c *core) followCalls(w *check.Wave, b *observedBlock) {
	switch depth := len(w.Calls); {
	case b.calls && depth < deepestCall:
		w.Calls = append(w.Calls, b.last.PC+uint64(b.last.Inst.Size))
	case b.jumps && depth > 0 && w.Calls[depth-1] == w.PC-c.Code.base:
		w.Calls = w.Calls[:depth-1]
	}
}

func (c *core) observeStep(w *check.Wave, next *observedStep) {
	bits := next.of(w)
	for i := range c.steppers {
		if o := &c.steppers[i]; o.bits&bits != 0 {
			o.Step(w, next.site)
		}
	}
}

// isIdle holds for a load of the kernel's arguments, and for an instruction with no lane that no wait will count.
func (c *core) isIdle(w *check.Wave, next *observedStep) bool {
	if w.Traced != 0 || next.locate == nil {
		return false
	}
	if next.counters == 0 {
		return w.Pair(next.base) == c.Kernarg
	}
	return w.Pending == 0 && w.Exec() == 0
}

func (c *core) observeAccess(w *check.Wave, next *observedStep) {
	isScalar := next.counters == 0
	c.accesses.Reset()
	if w.Pending |= next.counters; next.locate != nil && len(c.observers.Access) > 0 && (isScalar || w.Exec() != 0) {
		next.locate(&w.Wave, &c.accesses)
	}
	if !isScalar || len(c.accesses.All) > 0 || w.Traced != 0 {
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
