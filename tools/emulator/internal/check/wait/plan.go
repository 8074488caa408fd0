package wait

import (
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// plan is a run of instructions whose effect on the scoreboard is known once a wave is at the first:
// all of them have the same active lanes, and only the first can be a flat instruction.
type plan struct{ stretches []stretch }

// stretch is instructions of which only the last can reach memory or wait.
type stretch struct {
	sites   []*check.Site
	touched registers // all that they read or write

	waits  bool
	counts isa.WaitCounts

	queue    queue // noQueue unless the last reaches memory
	loaded   registers
	capacity isa.WaitCounts
}

func (s *stretch) last() *check.Site { return s.sites[len(s.sites)-1] }

func queueOf(in *isa.Inst) queue {
	switch {
	case in.Family == isa.SMEM || strings.HasPrefix(in.Name, "s_sendmsg_rtn_"):
		return isa.ScalarLoads
	case in.Family == isa.DS:
		return isa.LDSAccesses
	case in.Family == isa.FLAT:
		return eitherQueue
	case in.Family > isa.DS:
		return in.VectorCounter()
	}
	return noQueue
}

func changesLanes(in *isa.Inst) bool {
	isExec := func(o *isa.Operand) bool { return o.Present() && o.Code&^1 == isa.Exec }
	return isExec(&in.Dst) || isExec(&in.SDst) || strings.HasPrefix(in.Name, "v_cmpx") || strings.Contains(in.Name, "exec_b")
}

// Prepare divides a block into plans, and marks the start of each.
func (*Check) Prepare(b *check.Block) {
	start, stale := 0, false
	for i, site := range b.Sites {
		in := site.Inst
		if i > 0 && in.Family == isa.FLAT || stale && in.Family > isa.SMEM {
			notePlan(b.Sites[start:i])
			start, stale = i, false
		}
		stale = stale || changesLanes(in)
	}
	notePlan(b.Sites[start:])
}

func notePlan(sites []*check.Site) {
	p, start := new(plan), 0
	var s stretch
	for i, site := range sites {
		in := site.Inst
		eachUse(in, func(o *isa.Operand, _ bool) { s.touched.add(o) })
		if s.queue, s.waits = queueOf(in), in.IsWait(); s.waits {
			s.counts = in.WaitCounts()
		} else if s.queue != noQueue {
			s.loaded.add(&in.Dst)
			for q := range isa.Counters {
				s.capacity[q] = isa.Capacity(in.GPU, q)
			}
		}
		if s.queue != noQueue || s.waits || i == len(sites)-1 && len(s.touched) > 0 {
			s.sites = sites[start : i+1]
			p.stretches, s, start = append(p.stretches, s), stretch{}, i+1
		}
	}
	if len(p.stretches) == 0 {
		return
	}
	if sites[0].Notes[slot] = p; isSettled(p.stretches) {
		sites[0].Guarded |= slot.Bit()
	} else {
		sites[0].Marked |= slot.Bit()
	}
}

// isSettled tells whether stretches wait for each of their loads, and in time. Only a wave that comes
// with pending loads then needs a scoreboard.
func isSettled(stretches []stretch) bool {
	if !slices.ContainsFunc(stretches, func(s stretch) bool { return len(s.loaded) > 0 }) {
		return true
	}
	var board scoreboard
	for i := range stretches {
		switch s := &stretches[i]; {
		case s.queue == eitherQueue || board.busy.meets(s.touched):
			return false
		case s.waits:
			board.wait(s.counts)
		case s.queue != noQueue:
			board.issue(s.queue, s, allLanes)
		}
	}
	return board.pending == 0
}
