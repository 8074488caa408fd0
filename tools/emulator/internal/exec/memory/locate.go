package memory

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// Locator lists what an instruction would reach if it ran now. It changes nothing but the wave's
// temporaries, and never fails. A vector instruction must have an active lane.
type Locator func(w *wave.Wave, list *access.List)

// BindLocator returns nil for an instruction that reaches no memory.
func BindLocator(in *isa.Inst) Locator {
	switch {
	case in.IsCacheControl(), in.Family == isa.DS && !reachesLDS(in):
		return nil
	case in.Family == isa.SMEM:
		return locateScalar(in)
	}
	if t, found := TranspositionOf(in); found {
		plain := *in
		plain.Name = t.plain
		return BindLocator(&plain)
	}
	t := newTransfer(in)
	if t == nil {
		return nil
	}
	shape := t.shape(in)
	var locate Locator
	switch in.Family {
	case isa.DS:
		locate = locateLDS(in, shape)
	case isa.MUBUF:
		locate = func(w *wave.Wave, list *access.List) { locateBuffer(w, list, in, &shape) }
	case isa.SCRATCH:
		locate = func(w *wave.Wave, list *access.List) {
			base, offsets := scratchOffsets(w, in)
			inScratch(w, list, &shape, base, simd.Survey(offsets, w.Exec()))
		}
	default:
		locate = func(w *wave.Wave, list *access.List) { locateFlat(w, list, in, &shape) }
	}
	if !t.toLDS {
		return locate
	}
	fill := access.Shape{Kind: access.Store, To: access.NoRegister, From: access.NoRegister, Size: max(t.size, 4)}
	var places wave.Vector
	for lane := range places {
		places[lane] = uint32(lane) * t.ldsStride()
	}
	return func(w *wave.Wave, list *access.List) {
		locate(w, list)
		inLDS(w, list, &fill, t.ldsStart(w), simd.Survey(&places, w.Exec()))
	}
}

func (t *transfer) shape(in *isa.Inst) access.Shape {
	code := func(o *isa.Operand) isa.Code {
		if !o.Present() || t.toLDS {
			return access.NoRegister
		}
		return o.Code
	}
	kind := map[string]access.Kind{load: access.Load, store: access.Store, update: access.Update}[t.verb]
	return access.Shape{Kind: kind, Coherent: in.GLC || in.SCC || in.Scope != isa.ComputeUnit, To: code(&in.Dst), From: code(&in.Data[0]), Shift: t.shift, Size: t.size}
}

// dwordOf is the shape of one dword of a wider access.
func dwordOf(shape access.Shape, index uint64) *access.Shape {
	for _, register := range []*isa.Code{&shape.To, &shape.From} {
		if *register != access.NoRegister {
			*register += isa.Code(index)
		}
	}
	shape.Size = min(shape.Size, 4)
	return &shape
}

func locateLDS(in *isa.Inst, first access.Shape) Locator {
	address := in.Address.VectorIndex()
	if !in.HasTwoAddresses() {
		return func(w *wave.Wave, list *access.List) {
			inLDS(w, list, &first, uint32(in.Offset), simd.Survey(&w.V[address], w.Exec()))
		}
	}
	second := first
	if second.To != access.NoRegister {
		second.To += isa.Code(first.Size / 4)
	}
	if second.From != access.NoRegister {
		second.From = in.Data[1].Code
	}
	one, other := twoOffsets(in, first.Size)
	return func(w *wave.Wave, list *access.List) {
		at := simd.Survey(&w.V[address], w.Exec())
		inLDS(w, list, &first, one, at)
		inLDS(w, list, &second, other, at)
	}
}

func locateFlat(w *wave.Wave, list *access.List, in *isa.Inst, shape *access.Shape) {
	base, low, high := flatAddress(w, in)
	if last := low[wave.MaxLanes-1]; shape.Size == 4 && uint64(last) == uint64(low[0])+rowSize-4 && w.Exec() == ^uint64(0) &&
		simd.Available() && simd.Consecutive(low, high) {
		start := base + uint64(high[0])<<32
		if region := w.Memory.Region(start+uint64(low[0]), rowSize); region != nil && !region.OfRuntime {
			list.Add(shape, access.Device, region, start, simd.Offsets{Lanes: low, Mask: ^uint64(0), Lowest: low[0], Highest: last}).IsRow = true
			return
		}
	}
	for rest := w.Exec(); rest != 0; {
		half, lanes := high[wave.FirstLane(rest)], rest
		if _, same := sameIn(high, rest); !same {
			lanes = where(rest, func(lane int) bool { return high[lane] == half })
		}
		rest &^= lanes
		switch at := simd.Survey(low, lanes); {
		case in.Family == isa.FLAT && half == wave.SharedAperture:
			inLDS(w, list, shape, uint32(base), at)
		case in.Family == isa.FLAT && half == wave.PrivateAperture:
			inScratch(w, list, shape, uint32(base), at)
		default:
			inDevice(w, list, shape, base+uint64(half)<<32, at)
		}
	}
}

func locateBuffer(w *wave.Wave, list *access.List, in *isa.Inst, shape *access.Shape) {
	d, indices, offsets := bufferAddress(w, in)
	start, at := d.scalarOffset+uint64(in.Offset), simd.Survey(offsets, w.Exec())
	switch {
	case d.isRaw(in) && start+uint64(at.Highest)+shape.Size <= d.records:
		inDevice(w, list, shape, d.base+start, at)
		return
	case d.base >= wave.ScratchBase && d.isByLane(w, in) && (d.base+d.scalarOffset)%w.ScratchRow() == 0:
		inScratch(w, list, shape, uint32((d.base+d.scalarOffset-wave.ScratchBase)/uint64(w.Lanes()))+uint32(in.Offset), at)
		return
	}
	indexOf := func(lane int) uint64 { return uint64(indices[lane]) + uint64(lane)*wave.Bit(d.addsLane) }
	offsetOf := func(lane int) uint64 { return uint64(offsets[lane] + uint32(in.Offset)) }
	// add lists the lanes that have this part in range, and returns the others.
	add := func(part *access.Shape, skipped, lanes uint64) uint64 {
		inside := where(lanes, func(lane int) bool { return d.inRange(in.IdxEn, indexOf(lane), offsetOf(lane)+skipped+part.Size) })
		if inside == 0 {
			return lanes
		}
		places := &w.Temp[5]
		defer list.Detach(len(list.All))
		for rest := inside; rest != 0; rest &= rest - 1 {
			lane := wave.FirstLane(rest)
			address := d.address(indexOf(lane), offsetOf(lane)+skipped)
			if places[lane] = uint32(address - d.base - d.scalarOffset); d.base >= wave.ScratchBase {
				places[lane] = uint32((address-wave.ScratchBase)/w.ScratchRow()*4 + address%4)
			}
		}
		if d.base >= wave.ScratchBase {
			inScratch(w, list, part, 0, simd.Survey(places, inside))
		} else {
			inDevice(w, list, part, d.base+d.scalarOffset, simd.Survey(places, inside))
		}
		return lanes &^ inside
	}
	rest := at.Mask
	if !d.swizzled || shape.Kind == access.Update {
		rest = add(shape, 0, rest)
	}
	for dword := uint64(0); rest != 0 && shape.Kind != access.Update && 4*dword < shape.Size; dword++ {
		if add(dwordOf(*shape, dword), 4*dword, rest) == rest {
			break
		}
	}
}

func locateScalar(in *isa.Inst) Locator {
	shape := access.Shape{Kind: access.Load, To: in.Dst.Code, From: access.NoRegister, Size: scalarSize(in)}
	if isScalarWrite(in) {
		shape = newTransfer(in).shape(in)
	}
	shape.Scalar = true
	fromBuffer := strings.HasPrefix(in.Name, "s_buffer_load_")
	return func(w *wave.Wave, list *access.List) {
		size, address := shape.Size, scalarAddress(w, in, shape.Size)
		if fromBuffer {
			address, size = scalarBufferRange(w, in, size)
		}
		if region := w.Memory.Region(address, 1); region != nil && !region.OfRuntime && size > 0 {
			a := list.Add(&shape, access.Device, region, address, simd.Offsets{Lanes: &atStart, Mask: 1})
			a.Size = min(size, region.Address+region.Size-address) // a compiler may have widened it
		}
	}
}

func where(mask uint64, holds func(lane int) bool) (chosen uint64) {
	for ; mask != 0; mask &= mask - 1 {
		if holds(wave.FirstLane(mask)) {
			chosen |= mask & -mask
		}
	}
	return chosen
}

// inDevice makes an access for each region that the lanes reach.
func inDevice(w *wave.Wave, list *access.List, shape *access.Shape, base uint64, at simd.Offsets) {
	for rest := at.Mask; rest != 0; {
		region, part := w.Memory.Region(base+uint64(at.Lanes[wave.FirstLane(rest)]), shape.Size), at
		switch {
		case region == nil:
			return // the instruction will fail
		case !region.Holds(base+uint64(at.Lowest), at.Span(shape.Size)):
			part = simd.Survey(at.Lanes, where(rest, func(lane int) bool { return region.Holds(base+uint64(at.Lanes[lane]), shape.Size) }))
		}
		// The counter of a grid's barrier lies among the arguments.
		if rest &^= part.Mask; !region.OfRuntime || shape.Kind != access.Load || shape.Coherent {
			list.Add(shape, access.Device, region, base, part)
		}
	}
}

func inLDS(w *wave.Wave, list *access.List, shape *access.Shape, immediate uint32, at simd.Offsets) {
	below(w, list, shape, access.LDS, uint64(len(w.LDS)), immediate, at)
}

func inScratch(w *wave.Wave, list *access.List, shape *access.Shape, immediate uint32, at simd.Offsets) {
	below(w, list, shape, access.Scratch, w.Scratch.Limit, immediate, at)
}

// below is for a space with 32-bit addresses, which may be negative until the immediate is added.
func below(w *wave.Wave, list *access.List, shape *access.Shape, in access.Space, limit uint64, immediate uint32, at simd.Offsets) {
	if uint64(at.Highest)+uint64(immediate)+shape.Size <= limit {
		list.Add(shape, in, nil, uint64(immediate), at)
		return
	}
	sums := &w.Temp[6]
	inside := where(at.Mask, func(lane int) bool {
		sums[lane] = at.Lanes[lane] + immediate
		return uint64(sums[lane])+shape.Size <= limit
	})
	if inside != 0 {
		list.Add(shape, in, nil, 0, simd.Survey(sums, inside))
		list.Detach(len(list.All) - 1)
	}
}
