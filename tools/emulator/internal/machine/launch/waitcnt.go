package launch

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// queue is a kind of memory operation that s_waitcnt can tell something about.
type queue uint8

const (
	noQueue     queue = iota
	vectorQueue       // completes in order, under vmcnt
	ldsQueue          // completes in order, under lgkmcnt
	scalarQueue       // completes in any order, so only lgkmcnt(0) covers it
	queueCount
)

// ticket is the last load into a register.
type ticket struct {
	number uint64 // in its queue, from 1
	pc     uint64
	queue  queue
}

// loadAccess is what the scoreboard needs to know of a memory instruction.
type loadAccess struct {
	first  isa.Code // of the registers that it loads
	dwords uint8
	queue  queue // noQueue if the address decides
}

func accessOf(in *isa.Inst) loadAccess {
	a := loadAccess{in.Dst.Code, in.Dst.Dwords, vectorQueue}
	switch in.Family {
	case isa.SMEM:
		a.queue = scalarQueue
	case isa.DS:
		a.queue = ldsQueue
	case isa.FLAT:
		a.queue = noQueue
	}
	return a
}

// scoreboard knows which of a wave's loads hardware might not have completed yet.
type scoreboard struct {
	anyPending                 bool
	issued, lastLoad, complete [queueCount]uint64
	loads                      [isa.CodeCount]ticket
}

// reset completes everything, which is cheaper than clearing the tickets.
func (s *scoreboard) reset() { s.complete, s.anyPending = s.issued, false }

// issue notes a memory instruction, before it runs.
func (s *scoreboard) issue(w *wave.Wave, next *step) {
	q := next.access.queue
	if q == noQueue { // it counts under both, and its data comes by the way that its address says
		q = vectorQueue
		other := ldsQueue
		if w.Register(&next.inst.Address, 1)[wave.FirstLane(w.Exec())] == wave.SharedAperture {
			q, other = other, q
		}
		s.issued[other]++
	}
	s.issueIn(q, next, q == scalarQueue || w.Exec() != 0)
}

func (s *scoreboard) issueIn(q queue, next *step, anyLane bool) {
	q %= queueCount
	s.issued[q]++
	if a := next.access; a.dwords > 0 && anyLane {
		s.lastLoad[q], s.anyPending = s.issued[q], true
		loads := s.loads[a.first:][:a.dwords]
		for i := range loads {
			loads[i] = ticket{s.issued[q], next.pc, q}
		}
	}
}

func (s *scoreboard) wait(counts isa.WaitCounts) {
	leave := func(q queue, outstanding uint16) {
		s.complete[q] = max(s.complete[q], s.issued[q]-min(s.issued[q], uint64(outstanding)))
	}
	// The counters cannot pass their largest values, so even those say something.
	leave(vectorQueue, counts.VM)
	leave(ldsQueue, counts.LGKM)
	if counts.LGKM == 0 {
		leave(scalarQueue, 0)
	}
	waits := func(q queue) bool { return s.lastLoad[q] > s.complete[q] }
	s.anyPending = waits(vectorQueue) || waits(ldsQueue) || waits(scalarQueue)
}

func (s *scoreboard) pending(register isa.Code) bool {
	load := &s.loads[register]
	return load.number > s.complete[load.queue%queueCount]
}

// isSettled tries steps on an empty scoreboard. It gives up where the outcome could depend on the
// wave: at a flat instruction, and at a load that replaces another's ticket only if a lane is active.
func isSettled(steps []step) bool {
	var s scoreboard
	for i := range steps {
		next := &steps[i]
		if slices.ContainsFunc(next.reads, s.pending) {
			return false
		}
		switch a := next.access; next.kind {
		case wait:
			s.wait(next.counts)
		case memoryAccess:
			replaces := false
			for dword := range isa.Code(a.dwords) {
				replaces = replaces || s.pending(a.first+dword)
			}
			if a.queue == noQueue || replaces {
				return false
			}
			s.issueIn(a.queue, next, true)
		}
	}
	return !s.anyPending
}

func (s *scoreboard) failEarlyRead(w *wave.Wave, code *Code, register isa.Code) {
	load, lane, counter := s.loads[register], wave.NoLane, "lgkmcnt"
	if register >= isa.VGPR0 {
		lane = wave.FirstLane(w.Exec())
	}
	if load.queue == vectorQueue {
		counter = "vmcnt"
	}
	in, _ := code.decode(load.pc) // it has run
	wave.Fail(lane, "%s is read before an s_waitcnt %s covers its load at %#x (%s)",
		isa.Operand{Code: register, Dwords: 1}, counter, load.pc-code.base, in)
}
