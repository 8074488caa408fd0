package memory

import (
	"math"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// descriptor is a buffer resource, which four scalar registers hold.
type descriptor struct {
	base, stride, records uint64
	indexStride           uint64 // records that a swizzled buffer interleaves by dwords
	format                uint64
	swizzled, addsLane    bool
	scalarOffset          uint64 // of the instruction
	check                 rangeCheck
}

// rangeCheck is RDNA's field OOB_SELECT. On GFX9, the other fields imply the check.
type rangeCheck uint8

const (
	byIndexAndOffset rangeCheck = iota
	byIndex
	onlyIfEmpty
	byBytes
	implied
)

func readDescriptor(w *wave.Wave, in *isa.Inst) descriptor {
	words := w.S[in.Base.Code:][:4]
	d := descriptor{
		check:       implied,
		base:        w.Pair(in.Base.Code) & (1<<48 - 1),
		stride:      uint64(words[1] >> 16 & 0x3fff),
		swizzled:    words[1]>>31 != 0,
		records:     uint64(words[2]),
		format:      uint64(words[3] >> 15 & 15),
		indexStride: 8 << (words[3] >> 21 & 3),
		addsLane:    words[3]>>23&1 != 0,
	}
	if in.GPU.IsRDNA() {
		d.swizzled, d.format, d.check = words[1]>>30 != 0, uint64(words[3]>>12&63), rangeCheck(words[3]>>28&3)
	}
	return d
}

func (d *descriptor) address(index, offset uint64) uint64 {
	start, stride := d.base+d.scalarOffset, d.stride
	if d.addsLane && d.check == implied {
		stride |= d.format << 14
	}
	if !d.swizzled {
		return start + index*stride + offset
	}
	group, member := index/d.indexStride, index%d.indexStride
	return start + (group*stride+offset/4*4)*d.indexStride + member*4 + offset%4
}

// inRange is the hardware's range check. Kernels rely on it: what is out of range loads as zero and
// is not stored. AMD's manuals leave the scalar offset out of it, but rocBLAS needs it there, and
// AMD's own emulator has it from tests on hardware.
func (d *descriptor) inRange(indexed bool, index, end uint64) bool {
	switch {
	case d.check == byIndexAndOffset:
		return index < d.records && end <= d.stride
	case d.check == byIndex:
		return index < d.records
	case d.check != implied:
	case d.addsLane && !indexed:
		return true
	case indexed && d.stride != 0:
		return index < d.records
	}
	return d.scalarOffset+end <= d.records
}

// zeros is what loads out of range read. It never changes.
var zeros [16]byte

// isRaw tells whether an instruction sees the buffer as a plain array of bytes.
func (d *descriptor) isRaw(in *isa.Inst) bool {
	return !d.swizzled && !d.addsLane && !in.IdxEn && d.check > byIndex
}

// isByLane tells whether an instruction sees the buffer as scratch memory is laid out.
func (d *descriptor) isByLane(w *wave.Wave, in *isa.Inst) bool {
	return d.swizzled && d.addsLane && d.indexStride == uint64(w.Lanes()) && !in.IdxEn
}

func bufferAddress(w *wave.Wave, in *isa.Inst) (d descriptor, indices, offsets *wave.Vector) {
	d = readDescriptor(w, in)
	d.scalarOffset = uint64(uint32(w.Scalar(&in.ScalarOffset)))
	if d.format == 0 && !d.addsLane { // a buffer without a format is unbound
		d.records = 0
	} else if d.check == onlyIfEmpty && d.records != 0 {
		d.records = math.MaxUint64
	}
	indices, offsets = &atStart, &atStart
	if in.IdxEn {
		indices = w.Register(&in.Address, 0)
	}
	if in.OffEn {
		offsets = w.Register(&in.Address, int(in.Address.Dwords)-1)
	}
	return d, indices, offsets
}

func (t *transfer) buffer(w *wave.Wave, in *isa.Inst) {
	d, indices, offsets := bufferAddress(w, in)
	mask := w.Exec()
	switch {
	case mask == 0:
	case d.isRaw(in):
		mask = t.rawLanes(w, &d, offsets, uint32(in.Offset))
	case d.isByLane(w, in) && (d.base+d.scalarOffset)%4 == 0:
		offset, same := sameIn(offsets, mask)
		if same && t.sameSlot(w, d.address(0, uint64(offset+uint32(in.Offset)))-wave.ScratchBase) {
			return
		}
	}
	for ; mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		index := uint64(indices[lane]) + uint64(lane)*wave.Bit(d.addsLane)
		t.bufferLane(w, &d, in.IdxEn, lane, index, uint64(offsets[lane]+uint32(in.Offset)))
	}
}

// rawLanes transfers the easy lanes of a plain array of bytes, and returns the others.
func (t *transfer) rawLanes(w *wave.Wave, d *descriptor, offsets *wave.Vector, immediate uint32) uint64 {
	rest, start := w.Exec(), d.scalarOffset+uint64(immediate)
	if at := simd.Survey(offsets, rest); start+uint64(at.Highest)+t.size <= d.records {
		if t.together(w, d.base+start, at) {
			return 0
		}
		return rest
	}
	var inside, outside uint64
	wrapped := &w.Temp[3]
	for lane := range wrapped {
		wrapped[lane] = offsets[lane] + immediate // only this sum wraps
		offset := d.scalarOffset + uint64(wrapped[lane])
		inside |= wave.Bit(offset+t.size <= d.records) << lane
		outside |= wave.Bit(offset >= d.records) << lane
	}
	if rest&inside != 0 && t.together(w, d.base+d.scalarOffset, simd.Survey(wrapped, rest&inside)) {
		rest &^= inside
	}
	if t.verb == load && rest&outside != 0 {
		t.move(w, zeros[:], simd.Offsets{Lanes: &atStart, Mask: rest & outside})
		rest &^= outside
	}
	return rest
}

func (t *transfer) bufferLane(w *wave.Wave, d *descriptor, indexed bool, lane int, index, offset uint64) {
	bytes := func(at, size uint64) []byte {
		address := d.address(index, offset+at)
		if d.base >= wave.ScratchBase {
			return scratchBytes(w, lane, address-wave.ScratchBase, size, t.verb)
		}
		return deviceBytes(w, lane, address, size, t.verb)
	}
	whole := d.inRange(indexed, index, offset+t.size)
	if t.bufferLaneInProgram(w, d, indexed, lane, index, offset) {
		return
	}
	if whole && (!d.swizzled || offset%4+t.size <= 4) {
		t.moveLane(w, bytes(0, t.size), lane)
		return
	}
	t.movePieces(w, lane, func(at uint64) []byte {
		size := min(4, t.size-at)
		if d.swizzled {
			size = min(size, 4-(offset+at)%4)
		}
		// Each dword has a check of its own, except in an atomic.
		if !whole && (t.verb == update || !d.inRange(indexed, index, offset+at+size)) {
			return nil
		}
		return bytes(at, size)
	})
}
