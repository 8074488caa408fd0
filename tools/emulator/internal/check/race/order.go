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
	tick                uint32
	vector, stores, lds inFlight // as isa.Counter has them
	// arrival is its progress when it signalled a split barrier, until that opens.
	arrival   *progress
	lastWrite uint32 // the tick of its latest plain store to device memory

	// fencing is what a fence will cover once the store at the tick fencedWrite is complete.
	fencing     footprint.Clock
	fencedWrite uint32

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
	allocates     bool // it has called malloc or free

	reach reach
}

func (t *thread) reset() {
	t.tick, t.lastWrite, t.fenced, t.known, t.epoch, t.search, t.busy, t.gridBarriers = 0, 0, nil, nil, nil, nil, true, 0
	t.vector.issued, t.vector.complete, t.lds.issued, t.lds.complete = 0, 0, 0, 0
	t.stores.issued, t.stores.complete, t.arrival = 0, 0, nil
	t.fencing, t.acquired, t.acquiredStore.Tick, t.reach, t.allocates = nil, nil, 0, reach{}, false
}

// doneBy is the tick up to which its accesses to device memory are complete.
func (t *thread) doneBy() uint32 { return min(t.vector.doneBy(t.tick), t.stores.doneBy(t.tick)) }

// progress is a wave's ticks: issued, complete in LDS, and complete among loads straight to it.
type progress struct{ issued, inLDS, direct uint32 }

func (t *thread) progress() progress {
	return progress{t.tick, t.lds.doneBy(t.tick), t.vector.doneBy(t.tick)}
}

func (t *thread) settleFence() {
	if t.fencedWrite <= t.doneBy() {
		t.fenced, t.fencing, t.epoch, t.busy = joined(t.fenced, t.fencing), nil, nil, true
	}
}

func (t *thread) learn(known *footprint.Known) {
	if t.known, t.epoch = known, nil; t.search != nil {
		t.search.open = append(t.search.open, lead{known: known})
	}
}

func (t *thread) acquire(r *footprint.Release) {
	if r != t.acquired {
		t.acquired = r
		t.learn(&footprint.Known{Release: r, Rest: t.known, Invalidated: t.allocates})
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
