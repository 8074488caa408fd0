package race

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
)

// visit is an access on its way into a footprint.
type visit struct {
	footprint.Accessor
	wave    *check.Wave
	thread  *thread
	access  *access.Access
	purpose *purpose
	// late says that it ran earlier, when nothing could conflict with it.
	late bool
	// acquired is what an update learns. That orders only later accesses, since it would have run anyway.
	acquired []*footprint.Release

	locked *sync.Mutex
	page   *footprint.Page
	line   *footprint.Line
	at     uint64 // the line's address
}

// record checks an access against those before it, and adds it to them.
func (o *observer) record(v *visit) {
	a := v.access
	if v.Class.Changes() && !v.late {
		v.Epoch = o.epochOf(v.thread, a.Space)
	}
	if v.Class >= footprint.SyncRead && !v.late {
		o.synchronise(v)
	}
	v.page = nil
	for _, run := range a.Runs() {
		origin := run.Address - uint64(run.Lane)*a.Size
		for address, end := run.Address, run.Address+uint64(run.Size); address < end; {
			if v.page == nil || address-v.page.Address >= footprint.PageSize {
				v.page = o.pageOf(a.Space, address)
			}
			next := min(end, v.page.Address+footprint.PageSize)
			v.Origin = int16(origin - v.page.Address)
			o.recordInPage(v, address-v.page.Address, next-address)
			address = next
		}
	}
	for _, r := range v.acquired {
		v.thread.acquire(r)
	}
	if v.acquired = v.acquired[:0]; v.locked != nil {
		v.locked.Unlock()
		v.locked = nil
	}
}

// recordRow is the quick way for whole lines of one page.
func (o *observer) recordRow(w *check.Wave, s *check.Site, t *thread, a *access.Access) bool {
	start, end := a.Bounds()
	if !a.IsRow || (start|end)%footprint.LineSize != 0 || start^(end-1) >= footprint.PageSize || a.Space != access.Device || o.footprint == nil {
		return false
	}
	class, page, stripe := footprint.Read, o.pages.Page(start), stripeOf(start)
	if a.Kind == access.Store {
		class = footprint.Write
	} else if line := page.Line(start / footprint.LineSize); line != nil && atomic.LoadUint64(&line.EnoughReads) != 0 {
		return false // it may well need no lock
	}
	o.stripes[stripe].Lock()
	span := o.spanFor(page, start, end-start, class, uint8(w.Index))
	if span != nil {
		o.describe(&span.Accessor, w, s)
		span.Class, span.Size, span.Direct, t.busy = class, uint8(a.Size), false, true
		span.Origin = int16(start - page.Address - uint64(bits.TrailingZeros64(a.Mask))*a.Size)
	}
	if span == nil || class == footprint.Read {
		o.stripes[stripe].Unlock()
	} else {
		span.Epoch, t.lastWrite, o.held, w.Awaiting = o.epochOf(t, access.Device), t.tick, 1<<stripe, o
	}
	return span != nil
}

// spanFor returns a span to fill in for lines that are new, or that only the wave's own last access has reached.
func (o *observer) spanFor(page *footprint.Page, address, size uint64, class footprint.Class, wave uint8) *footprint.Span {
	lines, _ := footprint.Cut(address/footprint.LineSize, size/footprint.LineSize)
	if (page.InSpans|page.Split)&lines == 0 {
		return page.AddSpan(lines)
	}
	if page.InSpans&lines == lines {
		span := page.SpanOf(lines & -lines)
		if span.Lines == lines && span.Workgroup == o.workgroup && span.Wave == wave && !span.Direct && (class == footprint.Write || class == span.Class) {
			return span
		}
	}
	return nil
}

func (o *observer) recordInPage(v *visit, offset, size uint64) {
	if (offset|size)%footprint.LineSize == 0 && !v.hasEnough(offset, ^uint64(0)) {
		o.lock(v)
		if span := o.spanFor(v.page, offset, size, v.Class, v.Wave); span != nil {
			if !v.late || span.Tick < v.Tick {
				span.Accessor = v.Accessor
			}
			return
		}
	}
	for size > 0 {
		mask, count := footprint.Cut(offset, size)
		if !v.hasEnough(offset, mask) {
			o.lock(v)
			v.line, v.at = v.page.SplitLine(offset/footprint.LineSize), v.page.Address+offset&^(footprint.LineSize-1)
			if (v.line.Changed|v.line.Read)&mask == 0 {
				v.page.Add(v.line, &v.Accessor, mask)
			} else {
				o.meet(v, mask)
			}
		}
		offset, size = offset+count, size-count
	}
}

// lock is for loads, which hold one page at a time.
func (o *observer) lock(v *visit) {
	if v.access.Space != access.Device || o.held != 0 {
		return
	}
	if wanted := &o.stripes[stripeOf(v.page.Address)].Mutex; v.locked != wanted {
		if v.locked != nil {
			v.locked.Unlock()
		}
		v.locked = wanted
		wanted.Lock()
	}
}

func (v *visit) hasEnough(offset, mask uint64) bool {
	line := v.page.Line(offset / footprint.LineSize)
	return line != nil && v.enough(line) != nil && mask&^atomic.LoadUint64(v.enough(line)) == 0
}

func (o *observer) pageOf(in access.Space, address uint64) *footprint.Page {
	if in == access.LDS {
		return o.lds.page(address)
	}
	return o.pages.Page(address)
}

func (v *visit) enough(line *footprint.Line) *uint64 {
	switch v.Class {
	case footprint.Read:
		return &line.EnoughReads
	case footprint.Update:
		return &line.EnoughUpdates
	}
	return nil
}

// precedes tells whether barriers or the wave's own order put an access before the visit.
func (o *observer) precedes(e *footprint.Accessor, v *visit) bool {
	switch {
	case e.Workgroup != v.Workgroup:
		return false
	case e.Wave == v.Wave && e.Direct && !v.Direct:
		return e.Tick <= min(v.Tick, v.thread.vector.doneBy(v.thread.tick))
	case e.Wave == v.Wave:
		return e.Tick <= v.Tick
	case e.Direct:
		return e.Tick <= o.barrierDirect[e.Wave]
	case v.access.Space == access.LDS:
		return e.Tick <= o.barrierLDS[e.Wave]
	}
	return e.Tick <= o.barrier[e.Wave]
}

func (o *observer) ordered(e *footprint.Accessor, v *visit) bool {
	return o.precedes(e, v) || o.knows(v.thread, e)
}

func (o *observer) conflict(v *visit, other footprint.Class) bool {
	rules := o.rules
	if v.access.Space == access.LDS {
		rules = unmarkedStores
	}
	return rules[v.Class]>>other&1 != 0
}

// meet is for bytes that have been reached before.
func (o *observer) meet(v *visit, mask uint64) {
	if v.Class == footprint.Write && v.line.Changed&mask != 0 && !v.late && !v.Direct {
		if silent := o.agreeing(v, mask); silent != 0 {
			v.Class = footprint.Silent
			o.meet(v, silent)
			if v.Class, mask = footprint.Write, mask&^silent; mask == 0 {
				return
			}
		}
	}
	// Accesses of one class by two workgroups stand for all others of it: whoever comes later differs from one.
	var byOne, byAnother, contested uint64
	one := v.Workgroup
	for e := range v.page.Entries(v.line, mask) {
		conflicts := o.conflict(v, e.Class)
		if conflicts {
			contested |= e.Mask
		}
		if conflicts && !v.late && !o.precedes(&e.Accessor, v) && (v.Class != footprint.Silent || e.Class != footprint.Write) {
			o.suspect(v, e, mask&e.Mask)
		}
		switch {
		case v.Class == footprint.Write && (!v.late || e.Wave != v.Wave || e.Tick < v.Tick) && (conflicts || e.Class == footprint.Write),
			e.Class == v.Class && (v.Class == footprint.SyncWrite || o.precedes(&e.Accessor, v)):
			e.Mask &^= mask
		case e.Class != v.Class || e.Workgroup == v.Workgroup:
		case one == v.Workgroup || one == e.Workgroup:
			one, byOne = e.Workgroup, byOne|e.Mask
		default:
			byAnother |= e.Mask
		}
	}
	if fresh := mask &^ (byOne & byAnother); fresh != 0 {
		v.page.Add(v.line, &v.Accessor, fresh)
	}
	for _, enough := range [...]*uint64{&v.line.EnoughReads, &v.line.EnoughUpdates} {
		now := *enough &^ mask
		if enough == v.enough(v.line) {
			now = *enough | mask&byOne&^contested
		}
		if now != *enough {
			atomic.StoreUint64(enough, now)
		}
	}
}

// agreement is a store of the value that another wave had stored. What the wave then reads is its own.
type agreement struct {
	footprint.Accessor
	mask uint64
}

// agreeing returns the bytes to which the visit stores what an unordered store has put there.
func (o *observer) agreeing(v *visit, mask uint64) (silent uint64) {
	var others uint64
	for e := range v.page.Entries(v.line, mask) {
		if (e.Class == footprint.Write || e.Class == footprint.Silent) && !o.ordered(&e.Accessor, v) {
			others |= e.Mask & mask
		}
	}
	for rest := others; rest != 0; {
		first := bits.TrailingZeros64(rest)
		lane := v.Lane(int(v.at-v.page.Address) + first)
		start := v.access.Address(lane)
		own, _ := footprint.Cut(v.at+uint64(first), start+v.access.Size-v.at-uint64(first))
		if value := storedBy(v.wave, v.access, lane); bytes.Equal(value[:v.access.Size], held(v.wave, v.access, start)) {
			silent |= own & others
		}
		rest &^= own
	}
	if silent != 0 {
		o.noteAgreement(v, silent)
	}
	return silent
}

func (o *observer) noteAgreement(v *visit, mask uint64) {
	key := v.key(v.at)
	for i := range o.agreed[key] {
		if earlier := &o.agreed[key][i]; earlier.Wave == v.Wave && earlier.mask == mask {
			earlier.Accessor = v.Accessor
			return
		}
	}
	o.agreed[key] = append(o.agreed[key], agreement{v.Accessor, mask})
}

// key tells an address in LDS from one in device memory.
func (v *visit) key(address uint64) uint64 { return address | uint64(v.access.Space)<<62 }

// suspect reports a conflict, unless the wave has acquired the other access or has stored the same value.
func (o *observer) suspect(v *visit, e *footprint.Entry, mask uint64) {
	if e.Class == footprint.Write && !v.Class.Changes() {
		for _, own := range o.agreed[v.key(v.at)] {
			if o.precedes(&own.Accessor, v) && (e.Workgroup != v.Workgroup || own.Tick > o.barrier[own.Wave]) {
				mask &^= own.mask
			}
		}
	}
	wasPending := v.access.Space == access.LDS && !e.Direct && e.Tick <= o.barrier[e.Wave]
	if wasPending && !purposeAt(e.Site).leadsToBarrier() {
		return
	}
	if mask != 0 && !o.isReported(v, e) && !o.knows(v.thread, &e.Accessor) {
		o.report(v, e, int(v.at-v.page.Address)+bits.TrailingZeros64(mask))
	}
}

// storedBy is the data of a lane's store or update, and zeros after it.
func storedBy(w *check.Wave, a *access.Access, lane int) (data [16]byte) {
	for i := range isa.Code(min(a.Size+3, 16) / 4) {
		var word uint32
		if a.Scalar {
			word = w.S[a.From+i]
		} else {
			word = w.V[a.From+i-isa.VGPR0][lane] >> a.Shift
		}
		binary.LittleEndian.PutUint32(data[4*i:], word)
	}
	return data
}

// held is what a lane's bytes of memory hold.
func held(w *check.Wave, a *access.Access, address uint64) []byte {
	if a.Space == access.LDS {
		return w.LDS[address:][:a.Size]
	}
	data := w.Memory.Bytes(address, a.Size)
	if data == nil {
		data = make([]byte, a.Size)
		_ = w.Memory.Program(address, a.Size).Read(address, data) // the instruction will fail too
	}
	return data
}
