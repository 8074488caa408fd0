package vector

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

const rowLanes = 16

// permuteRows lets each lane read any of its own row, or of the neighbouring one. The choices are in a
// pair of scalars, or in each lane's second source.
func permuteRows(across int) binder {
	return func(in *isa.Inst) wave.Op {
		if in.Src[2].Present() && (in.Src[1].IsVector() || in.Src[2].IsVector()) {
			return nil
		}
		fromInactive, zeroes := in.OpSel&1 != 0, in.OpSel&2 != 0
		return func(w *wave.Wave) {
			exec, values, result := w.Exec(), w.Register(&in.Src[0], 0), &w.Temp[0]
			selects := w.Source(&in.Src[1], 0, &w.Temp[1])
			if in.Src[2].Present() {
				both := uint64(selects[0]) | w.Scalar(&in.Src[2])<<32
				for lane := range selects {
					selects[lane] = uint32(both >> (lane % rowLanes * 4))
				}
			}
			written := exec
			for lane := range w.Lanes() {
				from := lane&^(rowLanes-1) ^ across | int(selects[lane]%rowLanes)
				if result[lane] = values[from]; !fromInactive && exec>>from&1 == 0 {
					result[lane] = 0
					written &^= wave.Bit(!zeroes) << lane
				}
			}
			w.Write(w.Register(&in.Dst, 0), result, written)
		}
	}
}

func bindSwapHalves(in *isa.Inst) wave.Op {
	return func(w *wave.Wave) {
		if values, result := w.Register(&in.Src[0], 0), &w.Temp[0]; w.Lanes() == wave.MaxLanes {
			copy(result[copy(result[:], values[32:]):], values[:32])
			w.Write(w.Register(&in.Dst, 0), result, w.Exec())
		}
	}
}

// swapGroups exchanges the destination's odd groups of lanes with the source's even ones.
func swapGroups(size int) binder {
	return func(in *isa.Inst) wave.Op {
		return func(w *wave.Wave) {
			first, second, newFirst, newSecond := w.Register(&in.Dst, 0), w.Register(&in.Src[0], 0), &w.Temp[0], &w.Temp[1]
			*newFirst, *newSecond = *first, *second
			var odd uint64
			for even := 0; even < wave.MaxLanes; even += 2 * size {
				copy(newFirst[even+size:][:size], second[even:])
				copy(newSecond[even:][:size], first[even+size:])
				odd |= (1<<size - 1) << (even + size)
			}
			first.Merge(newFirst, w.Exec()&odd)
			second.Merge(newSecond, w.Exec()&^odd)
		}
	}
}
