package race

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
)

// inFlight is a counter's latest instructions. The hardware's counters hold fewer.
type inFlight struct {
	issued, complete uint32 // counts
	recent           [64]pending
}

type pending struct {
	tick uint32
	// What it does in LDS, and where.
	kind  access.Kind
	parts uint64
}

func (q *inFlight) issue(tick uint32) {
	if q.issued++; q.issued-q.complete > uint32(len(q.recent)) {
		q.complete++
	}
	latest := q.latest()
	latest.tick, latest.parts = tick, 0
}

func (q *inFlight) latest() *pending { return &q.recent[(q.issued-1)%uint32(len(q.recent))] }

func (q *inFlight) leave(outstanding uint32) {
	q.complete = max(q.complete, q.issued-min(q.issued, outstanding))
}

// doneBy is the tick up to which the counter's instructions are complete.
func (q *inFlight) doneBy(now uint32) uint32 {
	if q.complete == q.issued {
		return now
	}
	return q.recent[q.complete%uint32(len(q.recent))].tick - 1
}

// thread is what orders one wave's accesses.
type thread struct {
	tick        uint32
	vector, lds inFlight
	lastWrite   uint32 // the tick of its latest plain store to device memory

	fenced footprint.Clock
	known  *footprint.Known
	epoch  *footprint.Epoch // nil until it is needed
	search *search

	// Its latest release, and whether it has done anything since that another would add.
	released struct {
		address uint64
		tick    uint32
	}
	busy bool
	// What it acquired last, so that polling adds nothing.
	acquired      *footprint.Release
	acquiredStore footprint.Accessor
	gridBarriers  uint64

	reach reach
}

func (t *thread) reset() {
	t.tick, t.lastWrite, t.fenced, t.known, t.epoch, t.search, t.busy, t.gridBarriers = 0, 0, nil, nil, nil, nil, true, 0
	t.vector.issued, t.vector.complete, t.lds.issued, t.lds.complete = 0, 0, 0, 0
	t.acquired, t.acquiredStore.Tick, t.reach = nil, 0, reach{}
}

func (t *thread) learn(known *footprint.Known) {
	if t.known, t.epoch = known, nil; t.search != nil {
		t.search.open = append(t.search.open, lead{known: known})
	}
}

func (t *thread) acquire(r *footprint.Release) {
	if r != t.acquired {
		t.acquired = r
		t.learn(&footprint.Known{Release: r, Rest: t.known})
	}
}

func (t *thread) acquireStore(store *footprint.Accessor) {
	if *store != t.acquiredStore {
		t.acquiredStore = *store
		t.learn(&footprint.Known{Release: &footprint.Release{Accessor: *store}, Rest: t.known})
	}
}

func joined(a, b footprint.Clock) footprint.Clock {
	if a == nil || b != nil && &a[0] == &b[0] {
		return b
	}
	sum := slices.Clone(a)
	for i, tick := range b {
		sum[i] = max(sum[i], tick)
	}
	return sum
}

// covered is the ticks up to which a wave's accesses are known to have happened.
type covered struct{ writes, reads, atomics, exactly uint32 }

func (c *covered) all(tick uint32) {
	*c = covered{max(c.writes, tick), max(c.reads, tick), max(c.atomics, tick), c.exactly}
}

func (c *covered) has(e *footprint.Accessor) bool {
	switch e.Class {
	case footprint.Write, footprint.Silent:
		return e.Tick <= c.writes || e.Tick == c.exactly
	case footprint.Read, footprint.Seed:
		return e.Tick <= c.reads
	}
	return e.Tick <= c.atomics
}

// lead is a part of what a wave knows that is still to be looked at.
type lead struct {
	known   *footprint.Known
	release *footprint.Release
	// The workgroup that acquired it, from 1, unless that is the wave's own.
	through     uint32
	invalidated bool
}

// search unfolds what a wave has acquired, only as far as questions need. Vector clocks would cost each
// atomic a tick for every workgroup, and most atomics order nothing.
type search struct {
	open    []lead
	visited map[lead]bool
	found   map[uint32][]covered // by workgroup and wave
}

// knows tells whether an access is ordered before the wave's next one by what the wave has acquired.
func (o *observer) knows(t *thread, e *footprint.Accessor) bool {
	if t.known == nil {
		return false
	}
	if t.search == nil {
		t.search = &search{[]lead{{known: t.known}}, map[lead]bool{}, map[uint32][]covered{}}
	}
	for s := t.search; ; {
		if waves := s.found[e.Workgroup]; int(e.Wave) < len(waves) && waves[e.Wave].has(e) {
			return true
		}
		if len(s.open) == 0 {
			return false
		}
		next := s.open[len(s.open)-1]
		if s.open = s.open[:len(s.open)-1]; !s.visited[next] && (next.known != nil || next.release != nil) {
			s.visited[next] = true
			o.follow(s, next)
		}
	}
}

func (o *observer) follow(s *search, from lead) {
	if k := from.known; k != nil {
		invalidated := from.invalidated || k.Invalidated
		s.open = append(s.open, lead{k.Rest, nil, from.through, invalidated}, lead{k.Other, nil, from.through, invalidated},
			lead{nil, k.Release, from.through, invalidated})
		return
	}
	r, epoch := from.release, from.release.Epoch
	waves := s.found[r.Workgroup]
	if count := max(len(epoch.Barrier), len(epoch.Fenced), int(r.Wave)+1); len(waves) < count {
		waves = append(waves, make([]covered, count-len(waves))...)
		s.found[r.Workgroup] = waves
	}
	for i, tick := range epoch.Fenced {
		waves[i].all(tick)
	}
	// The waves of a workgroup share their caches. For others, a release with no fence shows only as a
	// wait, and counts if the reader has had a fence.
	near := r.Workgroup == o.workgroup || r.Workgroup+1 == from.through
	cover := func(c *covered, issued, complete uint32) {
		switch c.atomics = max(c.atomics, issued); {
		case near:
			c.all(issued)
		case from.invalidated && o.Launch.GPU.ScopedCaches: // a plain store stays in its die's cache
			c.reads = max(c.reads, complete)
		case from.invalidated:
			c.all(complete)
		}
	}
	for i, tick := range epoch.Barrier {
		cover(&waves[i], tick, tick)
	}
	own := &waves[r.Wave]
	cover(own, r.Tick, r.Tick-uint32(r.Pending))
	own.exactly = max(own.exactly, r.Tick)
	s.open = append(s.open, lead{epoch.Known, nil, r.Workgroup + 1, from.invalidated}, lead{nil, r.Earlier, from.through, from.invalidated})
}

// turns is a workgroup's part in the releases at one address.
type turns struct{ position, round, polled uint32 }

// opening leaves out the releases of those who have passed the barrier at which a wave polls, and have
// arrived at the next. That the wave woke late orders nothing.
func opening(latest *footprint.Release, mine turns) *footprint.Release {
	for r := latest; r != nil && r.Position > mine.position; r = r.Earlier {
		if r.Polled >= mine.position && r.Round > mine.round {
			latest = r.Earlier
		}
	}
	return latest
}
