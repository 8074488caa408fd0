package vector

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

var packedOps = map[string]binder{
	"v_pk_mad_i16":      packed("v_mad_i16"),
	"v_pk_mad_u16":      packed("v_mad_u16"),
	"v_pk_mul_lo_u16":   packed("v_mul_lo_u16"),
	"v_pk_add_i16":      packed("v_add_i16"),
	"v_pk_add_u16":      packed("v_add_u16"),
	"v_pk_sub_i16":      packed("v_sub_i16"),
	"v_pk_sub_u16":      packed("v_sub_u16"),
	"v_pk_lshlrev_b16":  packed("v_lshlrev_b16"),
	"v_pk_lshrrev_b16":  packed("v_lshrrev_b16"),
	"v_pk_ashrrev_i16":  packed("v_ashrrev_i16"),
	"v_pk_max_i16":      packed("v_max_i16"),
	"v_pk_max_u16":      packed("v_max_u16"),
	"v_pk_min_i16":      packed("v_min_i16"),
	"v_pk_min_u16":      packed("v_min_u16"),
	"v_pk_fma_f16":      packed("v_fma_f16"),
	"v_pk_fmac_f16":     packed("v_fmac_f16"),
	"v_pk_add_f16":      packed("v_add_f16"),
	"v_pk_mul_f16":      packed("v_mul_f16"),
	"v_pk_min_f16":      packed("v_min_f16"),
	"v_pk_max_f16":      packed("v_max_f16"),
	"v_pk_min_num_f16":  packed("v_min_num_f16"),
	"v_pk_max_num_f16":  packed("v_max_num_f16"),
	"v_pk_minimum_f16":  packed("v_minimum_f16"),
	"v_pk_maximum_f16":  packed("v_maximum_f16"),
	"v_pk_minimum3_f16": packed("v_minimum3_f16"),
	"v_pk_maximum3_f16": packed("v_maximum3_f16"),
	"v_pk_fma_f32":      packed("v_fma_f32"),
	"v_pk_mul_f32":      packed("v_mul_f32"),
	"v_pk_add_f32":      packed("v_add_f32"),
	"v_pk_mov_b32":      bindPackedMove,

	"v_fma_mix_f32":   mixed(f32, isa.Dword),
	"v_fma_mixlo_f16": mixed(f16, isa.Word0),
	"v_fma_mixhi_f16": mixed(f16, isa.Word1),

	"v_dot2_f32_f16":   halfDot(&binary16, f32Flushed),
	"v_dot2c_f32_f16":  halfDot(&binary16, f32Flushed),
	"v_dot2_f32_bf16":  halfDot(&bfloat16, f32Flushed),
	"v_dot2c_f32_bf16": halfDot(&bfloat16, f32Flushed),
	"v_dot2_f16_f16":   halfDot(&binary16, f16),
	"v_dot2_bf16_bf16": halfDot(&bfloat16, u16),
	"v_dot4_i32_iu8":   mixedDot(8),
	"v_dot8_i32_iu4":   mixedDot(4),

	"v_bitop3_b16": byTruthTable(u16),
	"v_bitop3_b32": byTruthTable(u32),
}

// halfSource reads the low or the high element of an operand.
func halfSource(o isa.Operand, k kind, high bool) source {
	switch {
	case !high:
		return newSource(o, k, isa.Dword)
	case k.bits() == 16:
		return newSource(o, k, isa.Word1)
	}
	s := newSource(o, k, isa.Dword)
	s.first = 1
	return s
}

// packed runs an opcode once for each half of the result.
func packed(name string) binder {
	return func(in *isa.Inst) wave.Op {
		if in.DPP != nil || in.SDWA != nil {
			return nil
		}
		def := definitions[name]
		low, high := newCalculation(in, def), newCalculation(in, def)
		selectLow, selectHigh := halfSelects(in)
		for i, k := range def.src {
			o := sourceOperand(in, i)
			negateHigh := o.Abs
			o.Abs = false
			low.sources[i] = halfSource(o, k, selectLow>>i&1 != 0)
			o.Neg = negateHigh
			high.sources[i] = halfSource(o, k, selectHigh>>i&1 != 0)
		}
		return bindHalves(in, &low, &high)
	}
}

func halfSelects(in *isa.Inst) (low, high uint8) {
	if in.Family != isa.VOP3P {
		return 0, 7
	}
	return in.OpSel, in.OpSelHi
}

// bindPackedMove takes one dword from each source.
func bindPackedMove(in *isa.Inst) wave.Op {
	var halves [2]calculation
	for i := range halves {
		halves[i] = newCalculation(in, definitions["v_mov_b32"])
		halves[i].sources[0] = halfSource(in.Src[i], u32, in.OpSel>>i&1 != 0)
	}
	return bindHalves(in, &halves[0], &halves[1])
}

func bindHalves(in *isa.Inst, first, second *calculation) wave.Op {
	if first.dst.bits() == 32 {
		return bindTwoDwords(in.Dst.VectorIndex(), first, second)
	}
	above := fields[isa.Word1].placing(isa.UnusedPreserve)
	return func(w *wave.Wave) {
		active, low, high := w.Exec(), &w.Temp[tempLow], &w.Temp[tempHigh]
		first.compute(w, active, low, nil)
		second.compute(w, active, high, nil)
		above.Apply(low, high, low)
		w.Write(w.Register(&in.Dst, 0), low, active)
	}
}

func bindTwoDwords(register int, first, second *calculation) wave.Op {
	general := func(w *wave.Wave) {
		active, low, high := w.Exec(), &w.Temp[tempLow], &w.Temp[tempHigh]
		first.compute(w, active, low, nil)
		second.compute(w, active, high, nil)
		w.Write(&w.V[register], low, active)
		w.Write(&w.V[register+1], high, active)
	}
	low := newDirect(first, destination{register: register, dwords: 1, part: fields[isa.Dword]})
	high := newDirect(second, destination{register: register + 1, dwords: 1, part: fields[isa.Dword]})
	if low == nil || high == nil || high.reads(register) {
		return general
	}
	runLow, runHigh := low.or(nil), high.or(nil)
	return func(w *wave.Wave) {
		if low.serves(w) {
			runLow(w)
			runHigh(w)
		} else {
			general(w)
		}
	}
}

// mixed is an f32 fused multiply-add in which op_sel_hi marks the sources that are f16. An f16 result
// is the f32 one, rounded again.
func mixed(dst kind, part isa.Select) binder {
	def := floats(f32, func(m mode, a, b, c float64) float64 { return f32.round(m, fused(f32, m, a, b, c)) }).to(dst)
	def.route.op = simd.FuseSingles
	return func(in *isa.Inst) wave.Op {
		def := def
		for i := range def.src {
			if in.OpSelHi>>i&1 != 0 {
				def.src[i] = f16
			}
		}
		x := &instruction{calculation: newCalculation(in, def), destination: newDestination(in, def)}
		x.choosePart(part, isa.UnusedPreserve)
		for i, o := range in.Src {
			x.sources[i] = halfSource(o, def.src[i], def.src[i] == f16 && in.OpSel>>i&1 != 0)
		}
		return x.bind(in)
	}
}
