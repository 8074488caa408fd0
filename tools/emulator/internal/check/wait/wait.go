// Package wait finds a register that is read or written before a wait covers its load. The
// emulator completes a load at once, so a scoreboard keeps what hardware might still have pending.
package wait

import (
	"slices"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

var slot = check.NewSlot()

// Check is the check of report.Wait.
type Check struct {
	sink     report.Sink
	reported sync.Map // of pair
	idle     sync.Pool
}

// New returns the check.
func New(sink report.Sink) *Check {
	c := &Check{sink: sink}
	c.idle.New = func() any { return &observer{check: c} }
	return c
}

// Start watches every launch, with no state of its own.
func (c *Check) Start(*check.Launch) check.Watch { return c }

// End has nothing to do.
func (*Check) End() {}

// Observer wants only the steps that Prepare marks.
func (c *Check) Observer() (check.Observer, check.Events) {
	return c.idle.Get().(*observer), check.OnStep
}

type observer struct {
	check.Idle
	check  *Check
	boards []scoreboard // for each wave
}

func (*observer) Slot() check.Slot { return slot }

func (o *observer) Close() { o.check.idle.Put(o) }

func (o *observer) StartWorkgroup(g *check.Workgroup) {
	if len(o.boards) < len(g.Waves) {
		o.boards = make([]scoreboard, len(g.Waves))
	}
	for i := range g.Waves {
		if board := &o.boards[i]; board.pending > 0 {
			board.wait(isa.WaitCounts{})
		}
	}
}

// Step follows a whole plan, ahead of the wave.
func (o *observer) Step(w *check.Wave, site *check.Site) {
	stretches, board := site.Notes[slot].(*plan).stretches, &o.boards[w.Index]
	for i := range stretches {
		s := &stretches[i]
		if board.busy.meets(s.touched) {
			o.check.judge(w, board, s)
			board.shared = board.shared || board.busy.meets(s.loaded)
		}
		switch s.queue {
		case noQueue:
			if s.waits {
				board.wait(s.counts)
			}
		case isa.ScalarLoads:
			board.issue(isa.ScalarLoads, s, allLanes)
		case eitherQueue: // it counts under both, and a lane's data comes by the way that its address says
			inLDS := lanesInLDS(w, s.last().Inst)
			board.issue(isa.LDSAccesses, s, inLDS)
			board.issue(s.last().Inst.VectorCounter(), s, w.Exec()&^inLDS)
			board.shared = board.shared || inLDS != 0 && inLDS != w.Exec()
		default:
			board.issue(s.queue, s, w.Exec())
		}
	}
	if w.Armed &^= slot.Bit(); board.pending > 0 {
		w.Armed |= slot.Bit()
	}
}

// lanesInLDS returns the active lanes in which a flat instruction reaches LDS.
func lanesInLDS(w *check.Wave, in *isa.Inst) (lanes uint64) {
	if !in.Dst.Present() {
		return 0
	}
	high := w.Register(&in.Address, 1)
	if !slices.Contains(high[:], wave.SharedAperture) {
		return 0
	}
	for lane, half := range high {
		lanes |= wave.Bit(half == wave.SharedAperture) << lane
	}
	return lanes & w.Exec()
}
