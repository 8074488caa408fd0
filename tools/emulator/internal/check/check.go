// Package check is the interface through which checks watch kernels run. The instructions know
// nothing of it, and the dispatcher calls only the checks that are on.
package check

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// Check lives as long as the program. Any goroutine may call it.
type Check interface {
	// Prepare may leave notes in a block's sites, before any wave runs it.
	Prepare(b *Block)
	// Start returns nil for a launch that it does not watch.
	Start(l *Launch) Watch
}

// Watch is a check at work on one launch.
type Watch interface {
	// Observer is called by each core that takes part, on its own goroutine.
	Observer() (Observer, Events)
	// End comes after all observers are closed.
	End()
}

// Observer sees what one core does. A core runs one workgroup at a time, and its waves in turns.
type Observer interface {
	StartWorkgroup(g *Workgroup)
	// Step comes before each instruction of a wave whose Traced is not zero, and at sites that are
	// Marked or Guarded. An observer with the method Slot() Slot gets it only for its own bit.
	Step(w *Wave, s *Site)
	// Access comes before each memory instruction, after Step. The list may be empty. An untraced wave's
	// instruction that reaches nothing is left out if it is scalar, or if the wave has nothing Pending.
	Access(w *Wave, s *Site, list []*access.Access)
	// Wait comes with each wait of a wave that has something Pending.
	Wait(w *Wave, s *Site, counts isa.WaitCounts)
	// Barrier comes when the workgroup's barrier opens. It gets the waves that wait there.
	Barrier(waiting []*Wave)
	// GridBarrier comes when a wave arrives at the barrier of a cooperative launch, and when it leaves.
	GridBarrier(w *Wave, leaves bool)
	EndWorkgroup()
	// Close comes last, even after a fault.
	Close()
}

// Events has a bit for each frequent call that an observer wants. It gets all others.
type Events uint8

// The bits.
const (
	OnStep Events = 1 << iota
	OnAccess
	OnWait
	OnBarrier
	OnEndWorkgroup
)

// Launch is one run of a kernel.
type Launch struct {
	Kernel *report.Kernel
	GPU    *gpu.GPU
	// OfRuntime says that it is one of the kernels with which the HIP runtime fills, copies and waits.
	OfRuntime  bool
	Workgroups [3]uint32
	// Queue and Number are the address of its queue and the number of its packet there.
	Queue, Number uint64
	// Heap has the records of the kernel's malloc, and Hostcalls its requests to the host, as for printf. Each may be nil.
	Heap, Hostcalls *space.Region
	HostStack       []uint64
}

// Workgroup is the one that a core runs.
type Workgroup struct {
	*Launch
	ID    [3]uint32
	Index uint64 // in the grid
	Waves []*Wave
}

// Wave is a wave with what checks need besides.
type Wave struct {
	wave.Wave
	Group *Workgroup
	Index int // in the workgroup
	// Last is the last instruction of the block that it runs or has stopped after.
	Last *Site
	// Traced has the bit of each check that wants Step. It starts as zero.
	Traced uint8
	// Pending has a bit for each counter that a vector or LDS instruction has raised since a wait for zero.
	Pending uint8
	// Awaiting may be set during Access. It is called once the instruction has run, unless that faults.
	Awaiting interface{ Accessed() }
	// Armed has the bit of each check that wants Step at its Guarded sites. It starts as zero.
	Armed uint8
	// Calls has the return address, in the code object, of each call that it is in; the innermost last.
	Calls []uint64
}

// Event describes what a lane of the wave, or report.NoLane, does at a site.
func (w *Wave) Event(what string, s *Site, lane int) report.Event {
	e := w.Group.Launch.Event(what, s, w.Group.ID, w.Index, lane)
	e.Callers = w.Callers()
	return e
}

// Callers is Calls as a report takes them.
func (w *Wave) Callers() []uint64 {
	callers := slices.Clone(w.Calls)
	slices.Reverse(callers)
	return callers
}

// Event describes what a wave of the launch did.
func (l *Launch) Event(what string, s *Site, workgroup [3]uint32, wave, lane int) report.Event {
	return report.Event{What: what, Kernel: l.Kernel, PC: s.PC, Instruction: s.Inst.String(), Workgroup: workgroup, Wave: wave, Lane: lane, HostStack: l.HostStack}
}

// Coordinates turns the index of a workgroup or a work-item into x, y and z; x changes fastest.
func Coordinates(index uint64, size [3]uint32) (position [3]uint32) {
	for i, extent := range size {
		position[i], index = uint32(index%uint64(extent)), index/uint64(extent)
	}
	return position
}
