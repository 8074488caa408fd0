package memory

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

func reachesLDS(in *isa.Inst) bool {
	return in.Name != "ds_nop" && in.Name != "ds_swizzle_b32" && !strings.Contains(in.Name, "permute_")
}

func bindLDS(in *isa.Inst) wave.Op {
	switch {
	case in.GDS:
		return nil
	case in.Name == "ds_nop":
		return func(*wave.Wave) {}
	case in.Name == "ds_swizzle_b32":
		return bindSwizzle(in)
	case strings.Contains(in.Name, "permute_"):
		return bindPermute(in)
	}
	t := newTransfer(in)
	if t == nil {
		return nil
	}
	if in.HasTwoAddresses() {
		return bindTwoAddresses(in, t)
	}
	address, immediate := in.Address.VectorIndex(), uint32(in.Offset)
	return func(w *wave.Wave) {
		offsets := &w.V[address]
		start := uint64(offsets[0]) + uint64(immediate)
		if t.mayBeRow(w, offsets) && start+rowSize <= uint64(len(w.LDS)) && simd.Consecutive(offsets, &atStart) {
			t.moveRow(w, w.LDS[start:])
		} else if mask := w.Exec(); mask != 0 {
			if at := simd.Survey(offsets, mask); !t.withinLDS(w, at, immediate) {
				t.beyondLDS(w, at, immediate)
			}
		}
	}
}

func twoOffsets(in *isa.Inst, size uint64) (first, second uint32) {
	unit := uint32(size)
	if strings.Contains(in.Name, "st64") {
		unit *= 64
	}
	return uint32(in.Offset&0xff) * unit, uint32(in.Offset>>8) * unit
}

func bindTwoAddresses(in *isa.Inst, t *transfer) wave.Op {
	address := in.Address.VectorIndex()
	first, second := twoOffsets(in, t.size)
	other, both := *t, *t
	other.dst, other.data = t.dst+int(t.size/4), t.data2
	both.size *= 2
	other.chooseMover()
	both.chooseMover()
	adjacent := t.verb == load && second == first+uint32(t.size)
	overwritten := t.dst != noRegister && address >= t.dst && address < other.dst
	return func(w *wave.Wave) {
		mask := w.Exec()
		if mask == 0 {
			return
		}
		at := simd.Survey(&w.V[address], mask)
		if adjacent && both.withinLDS(w, at, first) {
			return
		}
		if overwritten {
			w.Temp[4] = *at.Lanes
			at.Lanes = &w.Temp[4]
		}
		if !t.withinLDS(w, at, first) {
			t.beyondLDS(w, at, first)
		}
		if !other.withinLDS(w, at, second) {
			other.beyondLDS(w, at, second)
		}
	}
}

// withinLDS transfers the lanes unless one of them passes the end.
func (t *transfer) withinLDS(w *wave.Wave, at simd.Offsets, immediate uint32) bool {
	if uint64(at.Highest)+uint64(immediate)+t.size > uint64(len(w.LDS)) {
		return false
	}
	if t.mover != 0 && at.Whole() {
		t.mover.Move(&w.V[t.moved], &w.LDS[at.Lowest+immediate], at)
	} else {
		t.move(w, w.LDS[at.Lowest+immediate:], at)
	}
	return true
}

// Beyond LDS a GPU reads zeros and drops stores. Tensile, which writes rocBLAS's kernels, uses this
// address to clear registers, and for the lanes that have nothing to store. Any other is more likely
// a mistake.
const tensileNowhere = 0xf00000

// beyondLDS stops the kernel, unless the addresses are that one or were only negative until the
// immediate was added.
func (t *transfer) beyondLDS(w *wave.Wave, at simd.Offsets, immediate uint32) {
	if t.verb == load && at.Lowest == tensileNowhere && at.Highest == tensileNowhere {
		t.move(w, make([]byte, t.size), at)
		return
	}
	sums, kept := &w.Temp[3], at.Mask
	for mask := at.Mask; mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		if t.verb == store && at.Lanes[lane]&^0xffff == tensileNowhere {
			kept &^= 1 << lane
			continue
		}
		sums[lane] = at.Lanes[lane] + immediate
		ldsBytes(w, lane, sums[lane], t.size, t.verb)
	}
	if kept != 0 {
		t.withinLDS(w, simd.Survey(sums, kept), 0)
	}
}
