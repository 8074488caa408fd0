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

// scalarSize is the bytes of a load. Only GFX12 has loads of less than a dword.
func scalarSize(in *isa.Inst) uint64 {
	switch {
	case in.Dst.Dwords != 1 || !in.GPU.IsRDNA():
		return 4 * uint64(in.Dst.Dwords)
	case strings.HasSuffix(in.Name, "8"):
		return 1
	case strings.HasSuffix(in.Name, "16"):
		return 2
	}
	return 4
}

func aligned(address, size uint64) uint64 { return address &^ (min(size, 4) - 1) }

func scalarAddress(w *wave.Wave, in *isa.Inst, size uint64) uint64 {
	return aligned(w.Pair(in.Base.Code)+scalarOffset(w, in), size)
}

// scalarBufferRange is the part of a load from a buffer that is in range.
func scalarBufferRange(w *wave.Wave, in *isa.Inst, wanted uint64) (address, size uint64) {
	d, start := readDescriptor(w, in), scalarOffset(w, in)
	end := d.records * max(d.stride, 1)
	return aligned(d.base+start, wanted), min(wanted, aligned(end-min(start, end), wanted))
}

func isScalarWrite(in *isa.Inst) bool {
	return strings.HasPrefix(in.Name, "s_store_") || strings.HasPrefix(in.Name, "s_atomic_")
}

func bindScalar(in *isa.Inst) wave.Op {
	size := scalarSize(in)
	registers := func(w *wave.Wave) []byte {
		return unsafe.Slice((*byte)(unsafe.Pointer(&w.S[in.Dst.Code])), 4*int(in.Dst.Dwords))
	}
	var load wave.Op
	switch {
	case isScalarWrite(in):
		return bindScalarWrite(in)
	case strings.HasPrefix(in.Name, "s_load_"):
		load = func(w *wave.Wave) { copy(registers(w), scalarBytes(w, scalarAddress(w, in, size), size)) }
	case strings.HasPrefix(in.Name, "s_buffer_load_"):
		load = func(w *wave.Wave) {
			address, inside := scalarBufferRange(w, in, size)
			if clear(registers(w)); inside > 0 {
				copy(registers(w), scalarBytes(w, address, inside))
			}
		}
	}
	if load == nil || size >= 4 {
		return load
	}
	mask, sign := uint32(1)<<(8*size)-1, uint32(wave.Bit(strings.Contains(in.Name, "_load_i")))<<(8*size-1)
	return func(w *wave.Wave) {
		load(w)
		w.S[in.Dst.Code] = w.S[in.Dst.Code]&mask ^ sign - sign
	}
}
