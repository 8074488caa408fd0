package memory

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// bindScalarWrite binds a store or an atomic as a vector one, for which it borrows lane 0 of the first
// vector registers.
func bindScalarWrite(in *isa.Inst) wave.Op {
	borrowed := *in
	borrowed.Dst.Code, borrowed.Data[0].Code = isa.VGPR0, isa.VGPR0
	t := newTransfer(&borrowed)
	if t == nil {
		return nil
	}
	verb := "scalar " + t.verb
	return func(w *wave.Wave) {
		var saved [4]uint32
		for i, word := range w.S[in.Data[0].Code:][:in.Data[0].Dwords] {
			saved[i], w.V[i][0] = w.V[i][0], word
		}
		if address := scalarAddress(w, in, t.size); !t.inProgram(w, address, &atStart, 1) {
			t.moveLane(w, deviceBytes(w, wave.NoLane, address, t.size, verb), 0)
		}
		for i := range isa.Code(in.Dst.Dwords) {
			w.S[in.Dst.Code+i] = w.V[i][0]
		}
		for i := range in.Data[0].Dwords {
			w.V[i][0] = saved[i]
		}
	}
}
