package memory

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// together transfers lanes at once if they lie in one allocation, as they mostly do.
func (t *transfer) together(w *wave.Wave, base uint64, at simd.Offsets) bool {
	memory := w.Memory.Bytes(base+uint64(at.Lowest), at.Span(t.size))
	if memory == nil {
		return t.inProgram(w, base, at.Lanes, at.Mask)
	}
	t.move(w, memory, at)
	return true
}

// inAperture transfers the lanes at once if they are all in LDS, or all at one place in scratch memory.
func (t *transfer) inAperture(w *wave.Wave, high uint32, at simd.Offsets, immediate uint32) bool {
	if high == wave.PrivateAperture && at.Lowest == at.Highest && at.Lowest+immediate >= at.Lowest {
		return t.sameSlot(w, slotOf(w, at.Lowest+immediate))
	}
	return high == wave.SharedAperture && t.withinLDS(w, at, immediate)
}

// flatAddress returns what adds up to the lanes' addresses.
func flatAddress(w *wave.Wave, in *isa.Inst) (base uint64, low, high *wave.Vector) {
	if in.Base.Present() {
		return uint64(in.Offset) + w.Pair(in.Base.Code), w.Register(&in.Address, 0), &atStart
	}
	return uint64(in.Offset), w.Register(&in.Address, 0), w.Register(&in.Address, 1)
}

// flat runs a flat or global instruction. Only the first can reach LDS and scratch memory.
func (t *transfer) flat(w *wave.Wave, in *isa.Inst) {
	mask := w.Exec()
	if mask == 0 {
		return
	}
	base, low, high := flatAddress(w, in)
	if t.mayBeRow(w, low) && simd.Consecutive(low, high) {
		if memory := w.Memory.Bytes(base+uint64(high[0])<<32+uint64(low[0]), rowSize); memory != nil {
			t.moveRow(w, memory)
			return
		}
	}
	var shared simd.Offsets // the range of the addresses' high halves
	if high != &atStart {
		shared = simd.Survey(high, mask)
	}
	if shared.Lowest == shared.Highest {
		at := simd.Survey(low, mask)
		if in.Family == isa.FLAT && t.inAperture(w, shared.Lowest, at, uint32(in.Offset)) ||
			t.together(w, base+uint64(shared.Lowest)<<32, at) {
			return
		}
	}
	for ; mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		switch address := base + uint64(high[lane])<<32 + uint64(low[lane]); {
		case in.Family == isa.FLAT && address>>32 == wave.SharedAperture:
			t.moveLane(w, ldsBytes(w, lane, uint32(address), t.size, t.verb), lane)
		case in.Family == isa.FLAT && address>>32 == wave.PrivateAperture:
			t.private(w, lane, uint32(address))
		case t.inProgram(w, address, &atStart, 1<<lane):
		default:
			t.moveLane(w, deviceBytes(w, lane, address, t.size, t.verb), lane)
		}
	}
}
