package race

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
)

// observer follows the workgroups of one core.
type observer struct {
	check.Idle
	*watch
	pages footprint.Cursor
	held  uint64 // a bit for each stripe

	workgroup uint32
	threads   []thread
	// Each wave's ticks at the latest barrier: issued, complete in LDS, and complete among loads straight to it.
	barrier, barrierLDS, barrierDirect footprint.Clock
	plainEpoch                         *footprint.Epoch // of waves that have only passed barriers
	turns                              map[uint64]turns
	agreed                             map[uint64][]agreement // by line
	lds                                ldsRecord

	visit visit
}

var firstEpoch footprint.Epoch

func (o *observer) StartWorkgroup(g *check.Workgroup) {
	count := len(g.Waves)
	o.workgroup, o.threads, o.plainEpoch = uint32(g.Index), slices.Grow(o.threads[:0], count)[:count], &firstEpoch
	for i := range o.threads {
		o.threads[i].reset()
	}
	for _, clock := range []*footprint.Clock{&o.barrier, &o.barrierLDS, &o.barrierDirect} {
		*clock = append((*clock)[:0], make(footprint.Clock, count)...)
	}
	if len(o.turns)+len(o.agreed) > 0 {
		clear(o.turns)
		clear(o.agreed)
	}
	o.lds.start(len(g.Waves[0].LDS))
}

func (o *observer) epochOf(t *thread, in access.Space) *footprint.Epoch {
	if in == access.LDS && t.known == nil { // whoever reads LDS has passed the same barriers
		return &firstEpoch
	}
	if o.plainEpoch == nil {
		o.plainEpoch = &footprint.Epoch{Barrier: slices.Clone(o.barrier)}
	}
	if t.fenced == nil && t.known == nil {
		return o.plainEpoch
	}
	if t.epoch == nil {
		t.epoch = &footprint.Epoch{Barrier: o.plainEpoch.Barrier, Fenced: t.fenced, Known: t.known}
	}
	return t.epoch
}

// describe writes in place, since the host is slow to copy small fields that it has just stored.
func (o *observer) describe(a *footprint.Accessor, w *check.Wave, s *check.Site) {
	t := &o.threads[w.Index]
	a.Site, a.Workgroup, a.Wave, a.Tick = s, o.workgroup, uint8(w.Index), t.tick
	a.Pending = uint16(min(t.tick-t.doneBy(), math.MaxUint16))
}

func (o *observer) Access(w *check.Wave, s *check.Site, list []*access.Access) {
	t, p := &o.threads[w.Index], purposeAt(s)
	if t.tick++; p.stores {
		t.stores.issue(t.tick)
	} else if p.vector {
		t.vector.issue(t.tick)
	}
	if p.lds {
		t.lds.issue(t.tick)
	}
	switch {
	case len(list) == 0:
		o.fence(w, t, p)
		return
	case p.plainLDS && o.deferInLDS(w, s, t, list), p.plainDevice && len(list) == 1 && !o.isExempt(t, p, list[0]) && o.recordRow(w, s, t, list[0]):
		return
	case list[0].Kind != access.Load || p.coherent || p.polls:
		w.Awaiting = o
		o.hold(list) // what a wave changes or acquires must not change between the check and the instruction
	}
	for _, a := range list {
		if a.Space == access.Scratch || a.Space == access.Device && o.footprint == nil || o.isExempt(t, p, a) {
			continue
		}
		v := &o.visit
		o.describe(&v.Accessor, w, s)
		v.Class, v.Size, v.Direct = p.classOf(w, a), uint8(a.Size), a.Kind == access.Store && a.From == access.NoRegister
		v.wave, v.thread, v.access, v.purpose = w, t, a, p
		if a.Space == access.LDS {
			o.inLDS(v)
		} else {
			o.record(v)
		}
		if v.Class == footprint.Write && a.Space == access.Device {
			t.lastWrite = t.tick
		}
		t.busy = t.busy || v.Class == footprint.Read || v.Class == footprint.Write
	}
}

func (o *observer) fence(w *check.Wave, t *thread, p *purpose) {
	if p.fence {
		t.fencing = joined(o.barrier, t.fenced)
		t.fencing[w.Index], t.fencedWrite = t.tick, t.lastWrite
		t.settleFence()
	}
	if p.invalidates && t.known != nil && !t.known.Invalidated {
		t.learn(&footprint.Known{Rest: t.known, Invalidated: true})
	}
}

// hold takes the locks in rising order, so that no two cores wait for each other.
func (o *observer) hold(list []*access.Access) {
	for _, a := range list {
		if a.Space != access.Device || o.footprint == nil {
			continue
		}
		for _, run := range a.Runs() {
			o.held |= 1<<stripeOf(run.Address) | 1<<stripeOf(run.Address+uint64(run.Size)-1)
		}
	}
	for rest := o.held; rest != 0; rest &= rest - 1 {
		o.stripes[bits.TrailingZeros64(rest)].Lock()
	}
}

func stripeOf(address uint64) uint64 { return footprint.Spread(address / footprint.PageSize) }

func (o *observer) Accessed() {
	for ; o.held != 0; o.held &= o.held - 1 {
		o.stripes[bits.TrailingZeros64(o.held)].Unlock()
	}
}

func (o *observer) Wait(w *check.Wave, _ *check.Site, counts isa.WaitCounts) {
	t := &o.threads[w.Index]
	t.vector.leave(uint32(counts[isa.Loads]))
	t.stores.leave(uint32(counts[isa.Stores]))
	if t.lds.leave(uint32(counts[isa.LDSAccesses])); t.fencing != nil {
		t.settleFence()
	}
}

func (*observer) Slot() check.Slot { return slot }

// Step comes when a wave signals a split barrier, which orders only what the wave has done by then.
func (o *observer) Step(w *check.Wave, _ *check.Site) {
	t := &o.threads[w.Index]
	reached := t.progress()
	t.arrival = &reached
}

func (o *observer) Barrier(waiting []*check.Wave) {
	var fenced footprint.Clock
	var known *footprint.Known
	for i := range o.threads {
		t := &o.threads[i]
		if len(waiting) > 0 && waiting[0].Index == i {
			waiting = waiting[1:]
		} else { // it has ended, and so has all that it did
			t.vector.leave(0)
			t.stores.leave(0)
			t.lds.leave(0)
		}
		reached := t.progress()
		if t.arrival != nil {
			reached, t.arrival = *t.arrival, nil
		}
		o.barrier[i], o.barrierLDS[i], o.barrierDirect[i] = reached.issued, reached.inLDS, reached.direct
		if t.fenced != nil {
			fenced = joined(fenced, t.fenced)
		}
		switch {
		case known == nil:
			known = t.known
		case t.known != nil && t.known != known && t.known != known.Other:
			known = &footprint.Known{Rest: known, Other: t.known}
		}
	}
	o.plainEpoch = nil
	for i := range o.threads {
		t := &o.threads[i]
		if t.fenced, t.epoch, t.busy = fenced, nil, true; t.known != known {
			t.learn(known)
		}
	}
	o.openLDS()
}

func (o *observer) GridBarrier(w *check.Wave, leaves bool) {
	t := &o.threads[w.Index]
	o.gridMutex.Lock()
	defer o.gridMutex.Unlock()
	arrivals := &o.gridArrivals[t.gridBarriers%2]
	if leaves {
		t.acquire(*arrivals)
		t.gridBarriers++
		return
	}
	*arrivals = &footprint.Release{Earlier: *arrivals}
	o.describe(&(*arrivals).Accessor, w, nil)
	(*arrivals).Epoch = o.epochOf(t, access.Device)
}

func (o *observer) Close() {
	o.Accessed()
	o.watch, o.pages.Footprint = nil, nil
	idleObservers.Put(o)
}
