package vector

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// IsUniform tells whether an instruction computes one float in scalar registers, as RDNA 3.5 and 4 can.
func IsUniform(in *isa.Inst) bool {
	isFloat := strings.Contains(in.Name, "_f16") || strings.Contains(in.Name, "_f32")
	return isFloat && in.Family <= isa.SOPC || strings.HasPrefix(in.Name, "v_s_")
}

// bindUniform computes a lane of the vector opcode of the same name.
func bindUniform(in *isa.Inst) wave.Op {
	name, high := strings.CutPrefix(strings.TrimPrefix(in.Name, "v_"), "s_cvt_hi_")
	part := isa.Dword
	if high {
		name, part = "cvt_"+name, isa.Word1
	}
	def, found := definitions["v_"+strings.TrimPrefix(name, "s_")]
	if !found || in.Src[0].IsVector() {
		return nil
	}
	c := newCalculation(in, def)
	for i := range c.sources {
		c.sources[i] = newSource(sourceOperand(in, i), def.src[i], part)
	}
	return func(w *wave.Wave) {
		result := &w.Temp[tempLow]
		if flags := c.computeByLane(w, 1, result, nil); def.dst == laneMask {
			w.SCC = flags != 0
		} else {
			w.SetScalar(&in.Dst, uint64(result[0]))
		}
	}
}
