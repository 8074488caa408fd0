package access

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/wave"
)

func bindScalar(in *isa.Inst) wave.Op {
	offset := func(w *wave.Wave) uint64 {
		if in.ScalarOffset.Present() {
			return uint64(in.Offset) + w.Scalar(&in.ScalarOffset)
		}
		return uint64(in.Offset)
	}
	dwords := uint64(in.Dst.Dwords)
	fill := func(w *wave.Wave, address, count uint64) {
		registers := w.S[in.Dst.Code:][:dwords]
		clear(registers)
		if count == 0 {
			return
		}
		data := deviceBytes(w, wave.NoLane, address&^3, 4*count, "scalar load")
		for i := range count {
			registers[i] = le.Uint32(data[4*i:])
		}
	}
	switch {
	case strings.HasPrefix(in.Name, "s_load_"):
		return func(w *wave.Wave) { fill(w, w.Scalar(&in.Base)+offset(w), dwords) }
	case strings.HasPrefix(in.Name, "s_buffer_load_"):
		return func(w *wave.Wave) {
			d, start := readDescriptor(w, &in.Base), offset(w)
			size := d.records * max(d.stride, 1)
			fill(w, d.base+start, min(dwords, (size-min(start, size))/4))
		}
	case in.Name == "s_memtime" || in.Name == "s_memrealtime":
		return func(w *wave.Wave) { w.SetScalar(&in.Dst, w.Clock) }
	}
	return nil
}
