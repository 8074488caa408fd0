package race

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
)

// synchronise lets an atomic or volatile access acquire what was released at its addresses, and release.
func (o *observer) synchronise(v *visit) {
	a, t := v.access, v.thread
	updates, single := a.Kind == access.Update, a.Lowest == a.Highest
	acquires := a.Kind != access.Store && a.To != access.NoRegister && !v.purpose.fractions
	releases := updates && !v.purpose.fractions && (single || o.mayReleaseMany(v))
	if !acquires && !releases {
		return
	}
	// A wave that only repeats an update, as in trying a lock, has nothing more to release.
	start, _ := a.Bounds()
	waits := single && !t.busy && t.released.address == v.key(start)
	if waits && updates {
		v.Tick, releases = t.released.tick, false
	}
	if o.mayFree(v) {
		v.Pending = 0 // on RDNA, free does not wait for the stores to its block
	}
	before := t.known
	for _, run := range a.Runs() {
		for address := run.Address; address < run.Address+uint64(run.Size); address += a.Size {
			page := o.pageOf(a.Space, address)
			if acquires {
				o.acquireAt(v, page, address, waits)
			}
			if releases {
				o.releaseAt(v, page, address)
			}
		}
	}
	if releases {
		t.released.address, t.released.tick, t.busy = v.key(start), v.Tick, false
	} else if !waits && (t.known != before || len(v.acquired) > 0) {
		t.busy = true
	}
}

// mayReleaseMany tells flags, one for each lane, from the counts of a histogram, which would be costly to follow.
func (o *observer) mayReleaseMany(v *visit) bool {
	t := v.thread
	if v.access.Space == access.LDS {
		return v.purpose.swaps
	}
	return t.fenced != nil || o.mayFree(v) || t.lastWrite > t.released.tick && t.lastWrite <= v.Tick-uint32(v.Pending)
}

// takesTurns tells whether the access could be part of a barrier that counts arrivals.
func (v *visit) takesTurns() bool { return v.access.Lowest == v.access.Highest && !v.purpose.swaps }

func (o *observer) acquireAt(v *visit, page *footprint.Page, address uint64, hasArrived bool) {
	offset := address - page.Address
	line := page.SplitLine(offset / footprint.LineSize)
	mask, _ := footprint.Cut(address, v.access.Size)
	if line.Changed&mask == 0 {
		return
	}
	if latest := page.Releases[uint16(offset)]; latest != nil {
		if v.Class != footprint.Update && v.takesTurns() {
			mine := o.turns[v.key(address)]
			if mine.polled = latest.Position; hasArrived {
				latest = opening(latest, mine)
			}
			o.turns[v.key(address)] = mine
		}
		if v.Class == footprint.Update {
			v.acquired = append(v.acquired, latest)
		} else {
			v.thread.acquire(latest)
		}
	}
	if line.EnoughUpdates&mask == mask {
		return
	}
	for e := range page.Entries(line, mask) {
		isFlag := e.Class == footprint.SyncWrite || e.Class == footprint.Write && !o.conflict(v, e.Class)
		if isFlag && !o.precedes(&e.Accessor, v) && !e.Direct {
			v.thread.acquireStore(&e.Accessor)
		}
	}
}

func (o *observer) releaseAt(v *visit, page *footprint.Page, address uint64) {
	if page.Releases == nil {
		page.Releases = map[uint16]*footprint.Release{}
	}
	offset := uint16(address - page.Address)
	r := &footprint.Release{Accessor: v.Accessor, Earlier: page.Releases[offset], Position: 1}
	if r.Earlier != nil {
		r.Position += r.Earlier.Position
	}
	if v.takesTurns() {
		mine := o.turns[v.key(address)]
		mine.position, mine.round = r.Position, mine.round+1
		r.Round, r.Polled, o.turns[v.key(address)] = mine.round, mine.polled, mine
	}
	if last := r.Earlier; last != nil && last.Workgroup == r.Workgroup && last.Wave == r.Wave && r.Polled == 0 {
		r.Earlier = last.Earlier // this one holds all of that, and no poller will leave it out
	}
	page.Releases[offset] = r
}
