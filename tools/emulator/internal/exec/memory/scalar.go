package memory

import (
	"strings"
	"unsafe"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// scalarBytes allows for compilers, which widen an aligned scalar load to a dword or to a power of
// two, and ignore the bytes that they add.
func scalarBytes(w *wave.Wave, address, size uint64) []byte {
	if data := readable(w, address, size); data != nil {
		return data
	}
	for meant := size - 1; address%size == 0 && (meant > size/2 || size == 4 && meant > 0); meant-- {
		if data := readable(w, address, meant); data != nil {
			padded := bytesOf(&w.Temp[0])[:size]
			space.Poison(padded[copy(padded, data):])
			return padded
		}
	}
	return deviceBytes(w, wave.NoLane, address, size, "scalar load")
}

func scalarOffset(w *wave.Wave, in *isa.Inst) uint64 {
	if in.ScalarOffset.Present() {
		return uint64(in.Offset) + uint64(w.S[in.ScalarOffset.Code])
	}
	return uint64(in.Offset)
}

func scalarAddress(w *wave.Wave, in *isa.Inst) uint64 {
	return (w.Pair(in.Base.Code) + scalarOffset(w, in)) &^ 3
}

// scalarBufferRange is the part of a load from a buffer that is in range.
func scalarBufferRange(w *wave.Wave, in *isa.Inst) (address, size uint64) {
	d, start := readDescriptor(w, &in.Base), scalarOffset(w, in)
	end := d.records * max(d.stride, 1)
	return (d.base + start) &^ 3, 4 * min(uint64(in.Dst.Dwords), (end-min(start, end))/4)
}

func isScalarWrite(in *isa.Inst) bool {
	return strings.HasPrefix(in.Name, "s_store_") || strings.HasPrefix(in.Name, "s_atomic_")
}

func bindScalar(in *isa.Inst) wave.Op {
	dwords := uint64(in.Dst.Dwords)
	registers := func(w *wave.Wave) []byte {
		return unsafe.Slice((*byte)(unsafe.Pointer(&w.S[in.Dst.Code])), 4*dwords)
	}
	switch {
	case isScalarWrite(in):
		return bindScalarWrite(in)
	case strings.HasPrefix(in.Name, "s_load_"):
		return func(w *wave.Wave) { copy(registers(w), scalarBytes(w, scalarAddress(w, in), 4*dwords)) }
	case strings.HasPrefix(in.Name, "s_buffer_load_"):
		return func(w *wave.Wave) {
			address, size := scalarBufferRange(w, in)
			if clear(registers(w)); size > 0 {
				copy(registers(w), scalarBytes(w, address, size))
			}
		}
	}
	return nil
}
