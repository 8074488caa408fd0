package unwritten

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/memory"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

func (o *observer) Access(w *check.Wave, s *check.Site, list []*access.Access) {
	if w.Traced&slot.Bit() != 0 {
		if r := o.ruleOf(s); r.apply != nil {
			return // it is a shuffle
		} else if o.waves[w.Index].meets(r.registers) {
			o.trace(w, s, list)
			return
		}
	}
	for _, a := range list {
		if a.Kind == access.Store {
			o.markWritten(w, a)
		} else if !o.isWritten(w, a) {
			o.trace(w, s, list)
			return
		}
	}
}

func (o *observer) markWritten(w *check.Wave, a *access.Access) {
	switch a.Space {
	case access.Device:
		markWrittenInDevice(a)
	case access.LDS:
		o.lds.markWritten(a)
	default:
		o.waves[w.Index].markWrittenInScratch(a)
	}
}

// isWritten may wrongly say no.
func (o *observer) isWritten(w *check.Wave, a *access.Access) bool {
	switch a.Space {
	case access.Device:
		return isWrittenInDevice(a)
	case access.LDS:
		return o.lds.isWritten(a)
	}
	return o.waves[w.Index].isWrittenInScratch(a)
}

// dwords is how many registers an access fills or empties.
func dwords(a *access.Access) int { return int(a.Size+3) / 4 }

// sizeOf is the number of bytes in one of those.
func sizeOf(a *access.Access, dword int) int { return min(int(a.Size)-4*dword, 4) }

// trace follows an instruction that moves unknown bits, or replaces them.
func (o *observer) trace(w *check.Wave, s *check.Site, list []*access.Access) {
	o.begin(w, s)
	defer o.finish()
	in, exec := s.Inst, w.Exec()
	misled := o.checkAddress(list)
	if in.Family == isa.SMEM {
		o.traceScalar(list)
		return
	}
	loaded := o.results[:]
	for i := range loaded {
		loaded[i].clear()
	}
	for _, a := range list {
		into := loaded
		if a.To != access.NoRegister {
			into = loaded[a.To-in.Dst.Code:]
		}
		switch {
		case a.Kind == access.Load:
			o.load(a, into)
		case a.Kind == access.Update:
			o.update(a, into)
		case a.From == access.NoRegister:
			o.widen(&loaded[0], in, list[0].Size, 0)
			o.store(a, loaded)
		default:
			o.store(a, o.vectors[a.From-isa.VGPR0:])
		}
	}
	if t, found := memory.TranspositionOf(in); found {
		transpose(t, loaded[:in.Dst.Dwords])
	}
	for i := range isa.Code(in.Dst.Dwords) {
		result := &loaded[i]
		if len(list) > 0 && list[0].Size < 4 {
			o.widen(result, in, list[0].Size, list[0].Shift)
		}
		if misled.lanes != 0 {
			var chosen shadow
			chosen.fill(misled.lanes, allComputed, misled.usedAt(s))
			result.merge(&chosen, misled.lanes)
		}
		o.setVector(in.Dst.Code+i, result, exec)
	}
}

func transpose(t memory.Transposition, loaded []shadow) {
	var unknown, computed [4]wave.Vector
	var found choice
	for i := range loaded {
		found.offer(loaded[i].lanes, &loaded[i].origin)
		p := loaded[i].open()
		unknown[i], computed[i] = p.unknown, p.computed
	}
	t.Apply(unknown[:len(loaded)])
	t.Apply(computed[:len(loaded)])
	for i := range loaded {
		*loaded[i].detail = planes{unknown[i], computed[i]}
		loaded[i].close()
		loaded[i].origin = origin{trail: found.trail}
	}
}

// checkAddress reports an address that is unknown. A load from LDS or a buffer cannot fault on a GPU,
// so it only returns the lanes in which such a one gives an unknown result.
func (o *observer) checkAddress(list []*access.Access) (misled choice) {
	in, lanes := o.site.Inst, o.w.Exec()
	if in.Family == isa.SMEM {
		lanes = 1
	}
	for _, operand := range [...]*isa.Operand{&in.Address, &in.Base, &in.ScalarOffset} {
		o.offerOperand(&misled, operand, lanes)
	}
	if misled.lanes == 0 {
		return misled
	}
	var reached uint64
	for _, a := range list {
		reached |= a.Mask
	}
	isLoad := in.Dst.Present() && !in.Data[0].Present()
	isChecked := in.Family == isa.MUBUF && o.w.Pair(in.Base.Code)&wave.ScratchBase == 0
	if isLoad && (isChecked || in.Family == isa.DS && reached == lanes) {
		return misled
	}
	o.report(decidesAddress, misled.lanes, misled.origin)
	return choice{}
}

// widen puts a byte or a short where a load does.
func (o *observer) widen(s *shadow, in *isa.Inst, size uint64, shift uint8) {
	isHalf := strings.Contains(in.Name, "_d16")
	signed := hasAny(in.Name, "_sbyte", "_sshort", "_read_i", "_load_i")
	field := allBits
	if isHalf {
		field = 0xffff << shift
	}
	extend := func(bits uint32) uint32 {
		if unused := 32 - 8*size; signed {
			bits = uint32(int32(bits<<unused) >> unused)
		}
		return bits << shift & field
	}
	if s.common = (word{extend(s.common.unknown), extend(s.common.computed)}); s.detailed {
		for lane := range each(s.lanes) {
			w := s.at(lane)
			s.set(lane, word{extend(w.unknown), extend(w.computed)})
		}
	}
	if !isHalf || o.w.SRAMECC {
		return
	}
	old := o.vector(in.Dst.Code)
	for lane := range each(old.lanesWith(^field)) {
		w, kept := s.at(lane), old.at(lane)
		s.set(lane, word{w.unknown | kept.unknown&^field, w.computed | kept.computed&^field})
	}
	if s.load == nil {
		s.origin = old.origin
	}
}

// load fills the access's lanes of some shadows, which are known so far.
func (o *observer) load(a *access.Access, into []shadow) {
	if o.isWritten(o.w, a) {
		return
	}
	switch a.Space {
	case access.Device:
		loadFromDevice(a, into)
	case access.LDS:
		o.lds.load(a, into)
	default:
		o.loadFromScratch(a, into)
	}
	for dword := range dwords(a) {
		if s := &into[dword]; s.lanes&a.Mask != 0 && s.load == nil {
			s.load = o.newLoad(a, dword, s)
		}
	}
}

// store reports computed bits that leave the workgroup. What was only copied stays unwritten.
func (o *observer) store(a *access.Access, from []shadow) {
	var unknown uint64
	for dword := range dwords(a) {
		mask := ones(8*sizeOf(a, dword)) << a.Shift
		unknown |= from[dword].lanesWith(mask) & a.Mask
		if lanes := from[dword].computedLanes(mask) & a.Mask; lanes != 0 && a.Space == access.Device {
			o.report(isStored, lanes, from[dword].origin)
		}
	}
	switch {
	case unknown == 0:
		o.markWritten(o.w, a)
	case a.Space == access.Device:
		storeToDevice(a, from)
	case a.Space == access.LDS:
		o.lds.store(a, from)
	default:
		o.storeToScratch(a, from)
	}
}

func hasAny(name string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}

// update follows an atomic. Those that can leave some bytes of a word as they are may do so, since
// that is how compilers update a byte or a short.
func (o *observer) update(a *access.Access, old []shadow) {
	in := o.site.Inst
	o.load(a, old)
	if hasAny(in.Name, "_swap", "_wrxchg") {
		o.store(a, o.vectors[a.From-isa.VGPR0:])
		return
	}
	bytewise := hasAny(in.Name, "_cmpswap", "_cmpst", "_and", "_or", "_xor", "_mskor", "_pk_")
	var found choice
	for dword := range dwords(a) {
		lanes := old[dword].lanes & a.Mask
		if bytewise {
			lanes &= old[dword].wholeLanes()
		}
		found.offer(lanes, &old[dword].origin)
	}
	if found.lanes != 0 {
		o.report(isUpdated, found.lanes, found.origin)
		o.markWritten(o.w, a)
		for dword := range dwords(a) {
			old[dword].merge(&known, a.Mask)
		}
		return
	}
	for i := range in.Data {
		for code := range codesOf(&in.Data[i]) {
			data := o.vector(code)
			lanes := data.lanes
			if bytewise {
				lanes = data.computedLanes(allBits) | data.wholeLanes()
			}
			found.offer(lanes&a.Mask, &data.origin)
		}
	}
	if found.lanes != 0 {
		o.report(isOperand, found.lanes, found.origin)
	}
}

func (o *observer) traceScalar(list []*access.Access) {
	in := o.site.Inst
	data := o.longOf(&in.Data[0])
	o.forgetOperand(&in.Dst, 0)
	for _, a := range list {
		if a.Kind != access.Load {
			o.traceScalarWrite(a, data)
			continue
		}
		for dword := range dwords(a) {
			s := &o.results[0]
			s.clear()
			if s.set(0, bytesToWord(a.Region.Unwritten(a.Address(0)+4*uint64(dword), uint64(sizeOf(a, dword))))); s.lanes != 0 {
				o.setScalar(a.To+isa.Code(dword), s.at(0), origin{trail: trail{load: o.newLoad(a, dword, s)}})
			}
		}
	}
}

func (o *observer) traceScalarWrite(a *access.Access, data long) {
	if data.computed != 0 {
		o.report(isStored, 0, data.origin)
	}
	if a.Kind == access.Update && !hasAny(o.site.Inst.Name, "_swap") {
		s := &o.results[0]
		s.clear()
		if s.set(0, bytesToWord(a.Region.Unwritten(a.Address(0), 4))); s.lanes != 0 {
			o.report(isUpdated, 0, origin{trail: trail{load: o.newLoad(a, 0, s)}})
		}
	}
	markWrittenInDevice(a)
}
