package wait

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"

// queue is a counter. All but that of scalar loads complete in order.
type queue = isa.Counter

const (
	eitherQueue = isa.Counters + iota // a flat instruction's addresses decide
	noQueue
)

const allLanes = ^uint64(0)

// load is one that hardware might not have completed yet.
type load struct {
	*stretch
	lanes  uint64
	number uint64 // in its queue, from 1
}

// line is the state of a queue. Its pending loads are loads[oldest:].
type line struct {
	issued uint64
	oldest int
	loads  []load
}

// scoreboard has the pending loads of a wave.
type scoreboard struct {
	pending int
	busy    registerBits // what they load
	shared  bool         // two of them may load one register
	lines   [isa.Counters]line
}

// issue notes the memory instruction that ends a stretch.
func (b *scoreboard) issue(q queue, s *stretch, lanes uint64) {
	l := &b.lines[q]
	l.issued++
	if l.oldest < len(l.loads) && q != isa.ScalarLoads && l.issued-l.loads[l.oldest].number >= uint64(s.capacity[q]) {
		b.leave(q, uint64(s.capacity[q]))
	}
	if len(s.loaded) == 0 || lanes == 0 {
		return
	}
	if len(l.loads) == cap(l.loads) && l.oldest > 0 {
		l.loads, l.oldest = l.loads[:copy(l.loads, l.loads[l.oldest:])], 0
	}
	l.loads = append(l.loads, load{s, lanes, l.issued})
	b.pending++
	b.busy.set(s.loaded)
}

func (b *scoreboard) wait(counts isa.WaitCounts) {
	b.leave(isa.Loads, uint64(counts[isa.Loads]))
	b.leave(isa.LDSAccesses, uint64(counts[isa.LDSAccesses]))
	if counts[isa.ScalarLoads] == 0 {
		b.leave(isa.ScalarLoads, 0)
	}
}

// leave completes all but the last operations of a queue.
func (b *scoreboard) leave(q queue, outstanding uint64) {
	if l := &b.lines[q]; l.oldest < len(l.loads) {
		b.complete(l, outstanding)
	}
}

func (b *scoreboard) complete(l *line, outstanding uint64) {
	for ; l.oldest < len(l.loads) && l.issued-l.loads[l.oldest].number >= outstanding; l.oldest++ {
		b.busy.clear(l.loads[l.oldest].loaded)
		b.pending--
	}
	if !b.shared {
		return
	}
	b.shared = b.pending > 1
	for i := range b.lines {
		for _, each := range b.lines[i].pending() {
			b.busy.set(each.loaded)
		}
	}
}

func (l *line) pending() []load { return l.loads[l.oldest:] }
