// Package barrier finds a barrier that some threads of a workgroup go around.
//
// Threads that return early also miss barriers, and may store before they do, in any order that the
// compiler likes. What shows the bug is that the threads which missed a barrier rejoin those which
// passed it: both go on to the same store, to another barrier, or round a loop.
package barrier

import (
	"strings"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

var slot = check.NewSlot()

// Check is the check of report.Barrier.
type Check struct {
	sink     report.Sink
	idle     sync.Pool
	reported sync.Map // of barrierKey
	answers  sync.Map // by question
	sources  sources
}

// New returns the check.
func New(sink report.Sink) *Check {
	c := &Check{sink: sink}
	c.idle.New = func() any { return &observer{check: c} }
	return c
}

// Prepare marks the stores and atomics that other threads may see, and notes the code of each barrier.
// Comparisons matter only in a wave that has lanes which have missed one.
func (*Check) Prepare(b *check.Block) {
	for _, site := range b.Sites {
		switch in := site.Inst; {
		case in.Name == "s_barrier":
			site.Notes[slot] = b.Code
		case in.Family >= isa.DS && in.Family != isa.SCRATCH && in.Data[0].Present() && !strings.Contains(in.Name, "permute"):
			site.Marked |= slot.Bit()
		case strings.HasPrefix(in.Name, "v_cmp"):
			site.Guarded |= slot.Bit()
		}
	}
}

// isPrivate tells a store to scratch memory, as spills and unoptimised code make in any lane.
func isPrivate(w *check.Wave, in *isa.Inst) bool {
	switch in.Family {
	case isa.FLAT:
		return w.Register(&in.Address, 1)[wave.FirstLane(w.Exec())] == wave.PrivateAperture
	case isa.MUBUF:
		return w.Pair(in.Base.Code)&wave.ScratchBase != 0
	}
	return false
}

// Start watches every launch of the program's, with no state of its own.
func (c *Check) Start(l *check.Launch) check.Watch {
	if l.OfRuntime {
		return nil
	}
	return c
}

// End has nothing to do.
func (*Check) End() {}

// Observer wants only the steps that Prepare marks.
func (c *Check) Observer() (check.Observer, check.Events) {
	return c.idle.Get().(*observer), check.OnStep | check.OnBarrier
}
