package race

import (
	"math/bits"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// mostDeferred bounds the accesses that wait to be recorded.
const mostDeferred = 1024

// reach has a bit for each 64th of LDS, for loads, stores and updates.
type reach [3]uint64

// deferred is an instruction's one or two accesses, which differ only in their bases.
type deferred struct {
	footprint.Accessor
	parts uint64
	bases [2]uint64
	mask  uint64
	lanes simd.Vector
}

// ldsRecord is the footprint in a workgroup's LDS. Most accesses are nowhere near another wave's until the
// next barrier, so each is only kept, and is recorded by the byte once another comes near.
type ldsRecord struct {
	pages   []*footprint.Page
	touched uint64 // a bit for each page
	shift   int    // from an address to its bit in a reach
	// What any wave has reached since the barrier, and what a second one has.
	once, twice reach
	deferred    []*deferred
	count       int
	late        access.List
	lateVisit   visit
}

func (r *ldsRecord) start(size int) {
	r.shift, r.once, r.twice, r.count = max(bits.Len(uint(max(size, 1)-1))-6, 0), reach{}, reach{}, 0
	r.forget()
}

func (r *ldsRecord) forget() {
	for ; r.touched != 0; r.touched &= r.touched - 1 {
		r.pages[bits.TrailingZeros64(r.touched)].Clear()
	}
}

func (r *ldsRecord) page(address uint64) *footprint.Page {
	index := address / footprint.PageSize
	for uint64(len(r.pages)) <= index {
		r.pages = append(r.pages, &footprint.Page{Address: uint64(len(r.pages)) * footprint.PageSize})
	}
	r.touched |= 1 << index
	return r.pages[index]
}

func (r *ldsRecord) add(t *thread, kind access.Kind, parts uint64, direct bool) {
	r.twice[kind] |= r.once[kind] &^ t.reach[kind] & parts
	if direct { // the wave's own accesses can race with it
		r.twice[kind] |= parts
	}
	r.once[kind] |= parts
	t.reach[kind] |= parts
}

func (r *ldsRecord) partsOf(a *access.Access) uint64 {
	start, end := a.Bounds()
	return (uint64(2)<<((end-1)>>r.shift&63) - 1) &^ (uint64(1)<<(start>>r.shift&63) - 1)
}

// isAlone tells whether no other wave has come near in a way that could conflict.
func (r *ldsRecord) isAlone(t *thread, kind access.Kind, parts uint64) bool {
	var others uint64
	for other := range access.Update + 1 {
		if other != kind || kind == access.Store {
			others |= r.twice[other] | r.once[other]&^t.reach[other]
		}
	}
	return others&parts == 0
}

func (r *ldsRecord) issue(t *thread, kind access.Kind, parts uint64, direct bool) {
	r.add(t, kind, parts, direct)
	latest := t.lds.latest()
	if direct {
		latest = t.vector.latest()
	}
	latest.kind, latest.parts = kind, latest.parts|parts
}

func (o *observer) newDeferred(first, last *access.Access, parts uint64) *deferred {
	r := &o.lds
	if r.count == mostDeferred {
		o.catchUp(^uint64(0))
	}
	if r.count == len(r.deferred) {
		r.deferred = append(r.deferred, new(deferred))
	}
	d := r.deferred[r.count]
	r.count++
	d.parts, d.bases[0], d.bases[1], d.mask = parts, first.Base, last.Base, first.Mask
	d.lanes.Copy(first.Lanes)
	return d
}

// deferInLDS is the quick way for the commonest instructions.
func (o *observer) deferInLDS(w *check.Wave, s *check.Site, t *thread, list []*access.Access) bool {
	r, first, last := &o.lds, list[0], list[len(list)-1]
	parts := r.partsOf(first) | r.partsOf(last)
	if first.Lanes != last.Lanes || !r.isAlone(t, first.Kind, parts) {
		return false
	}
	r.issue(t, first.Kind, parts, false)
	d := o.newDeferred(first, last, parts)
	o.describe(&d.Accessor, w, s)
	if d.Class, d.Size, d.Direct, t.busy = footprint.Read, uint8(first.Size), false, true; first.Kind == access.Store {
		d.Class, d.Epoch = footprint.Write, o.epochOf(t, access.LDS)
	}
	return true
}

func (o *observer) inLDS(v *visit) {
	r, a := &o.lds, v.access
	parts := r.partsOf(a)
	isAlone := r.isAlone(v.thread, a.Kind, parts)
	r.issue(v.thread, a.Kind, parts, v.Direct)
	mayBeFlag := v.Class == footprint.SyncRead || a.Kind == access.Update && (a.Lowest == a.Highest || v.purpose.swaps)
	if mayBeFlag || !isAlone {
		o.catchUp(parts)
		o.record(v)
		return
	}
	v.Epoch = o.epochOf(v.thread, access.LDS)
	o.newDeferred(a, a, parts).Accessor = v.Accessor
}

// keep drops the deferred accesses that it is not told to keep.
func (r *ldsRecord) keep(wanted func(*deferred) bool) {
	kept := 0
	for i, d := range r.deferred[:r.count] {
		if wanted(d) {
			r.deferred[kept], r.deferred[i] = d, r.deferred[kept]
			kept++
		}
	}
	r.count = kept
}

func (o *observer) catchUp(parts uint64) {
	o.lds.keep(func(d *deferred) bool {
		if d.parts&parts == 0 {
			return true
		}
		v, late, at := &o.lds.lateVisit, &o.lds.late, simd.Survey(&d.lanes, d.mask)
		for _, base := range slices.Compact(d.bases[:]) {
			late.Reset()
			late.Add(&access.Shape{Size: uint64(d.Size)}, access.LDS, nil, base, at)
			v.Accessor, v.thread, v.access, v.late = d.Accessor, &o.threads[d.Wave], late.All[0], true
			o.record(v)
		}
		return false
	})
}

// openLDS forgets what a barrier has ordered, which is not what a wave has yet to wait for.
func (o *observer) openLDS() {
	r := &o.lds
	r.once, r.twice = reach{}, reach{}
	for i := range o.threads {
		t := &o.threads[i]
		before := t.reach
		t.reach = reach{}
		if o.barrierLDS[i] < t.lds.doneBy(t.tick) { // it has gone on between the halves of a split barrier
			for kind, parts := range before {
				r.add(t, access.Kind(kind), parts, false)
			}
		}
		for _, counter := range [...]*inFlight{&t.lds, &t.vector} {
			for n := counter.complete; n < counter.issued; n++ {
				p := &counter.recent[n%uint32(len(counter.recent))]
				r.add(t, p.kind, p.parts, counter == &t.vector)
			}
		}
	}
	if r.once == (reach{}) {
		r.count = 0
		r.forget()
		return
	}
	r.keep(func(d *deferred) bool {
		return d.Direct && d.Tick > o.barrierDirect[d.Wave] || !d.Direct && d.Tick > o.barrierLDS[d.Wave]
	})
}
