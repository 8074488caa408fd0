package race

import (
	"math/bits"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
)

// mostDeferred bounds the accesses that wait to be recorded.
const mostDeferred = 1024

// reach has a bit for each 64th of LDS, for loads, stores and updates.
type reach [3]uint64

// against is where an access of a kind could conflict with these.
func (r *reach) against(kind access.Kind) uint64 {
	return [...]uint64{r[access.Store] | r[access.Update], r[0] | r[1] | r[2], r[access.Load] | r[access.Store]}[kind]
}

type deferred struct {
	footprint.Accessor
	access access.Access
	parts  uint64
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

func (o *observer) inLDS(v *visit) {
	r, a, t := &o.lds, v.access, v.thread
	start, end := a.Bounds()
	parts := (uint64(2)<<((end-1)>>r.shift) - 1) &^ (uint64(1)<<(start>>r.shift) - 1)
	var others reach
	for kind := range others {
		others[kind] = r.twice[kind] | r.once[kind]&^t.reach[kind]
	}
	r.add(t, a.Kind, parts, v.Direct)
	counter := &t.lds
	if v.Direct {
		counter = &t.vector
	}
	counter.recent[(counter.issued-1)%uint32(len(counter.recent))].reach[a.Kind] |= parts

	mayBeFlag := v.Class == footprint.SyncRead || a.Kind == access.Update && (a.Lowest == a.Highest || v.purpose.swaps)
	if mayBeFlag || others.against(a.Kind)&parts != 0 {
		o.catchUp(parts)
		o.record(v)
		return
	}
	if r.count == mostDeferred {
		o.catchUp(^uint64(0))
	}
	if r.count == len(r.deferred) {
		r.deferred = append(r.deferred, new(deferred))
	}
	if v.Class.Changes() {
		v.Epoch = o.epochOf(t)
	}
	d := r.deferred[r.count]
	d.Accessor, d.parts = v.Accessor, parts
	d.access.CopyOf(a)
	r.count++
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
		if d.parts&parts != 0 {
			o.record(&visit{Accessor: d.Accessor, thread: &o.threads[d.Wave], access: &d.access, late: true})
		}
		return d.parts&parts == 0
	})
}

// openLDS forgets what a barrier has ordered, which is not what a wave has yet to wait for.
func (o *observer) openLDS() {
	r := &o.lds
	r.once, r.twice = reach{}, reach{}
	for i := range o.threads {
		t := &o.threads[i]
		t.reach = reach{}
		for _, counter := range [...]*inFlight{&t.lds, &t.vector} {
			for n := counter.complete; n < counter.issued; n++ {
				for kind, parts := range counter.recent[n%uint32(len(counter.recent))].reach {
					r.add(t, access.Kind(kind), parts, counter == &t.vector)
				}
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
