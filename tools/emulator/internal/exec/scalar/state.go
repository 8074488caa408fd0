package scalar

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

func zero(*wave.Wave) uint32 { return 0 }

var hardwareRegisters = map[string]func(w *wave.Wave) uint32{
	"MODE":         func(w *wave.Wave) uint32 { return w.Mode },
	"SH_MEM_BASES": func(*wave.Wave) uint32 { return wave.SharedAperture | wave.PrivateAperture>>16 },
	// Every wave is in the first slot of the first compute unit.
	"HW_ID":  zero,
	"HW_ID1": zero,
	"HW_ID2": zero,
	"XCC_ID": zero,
}

// bindState binds the instructions that reach hardware registers, or registers by an index.
func bindState(in *isa.Inst) wave.Op {
	field, src := in.HardwareField(), &in.Src[0]
	mask := uint32(1<<field.Width-1) << field.Offset
	setIndex := func(w *wave.Wave) { w.S[isa.M0] = w.S[isa.M0]&^0xff | uint32(w.Scalar(src))&0xff }
	setIndexed := func(w *wave.Wave) { w.S[isa.M0] = w.S[isa.M0]&^0xf000 | uint32(in.Imm&15)<<12 }
	switch in.Name {
	case "s_getreg_b32":
		if read := hardwareRegisters[field.Register]; read != nil {
			return func(w *wave.Wave) { w.S[in.Dst.Code] = read(w) & mask >> field.Offset }
		}
	case "s_setreg_b32", "s_setreg_imm32_b32":
		if field.Register == "MODE" {
			return func(w *wave.Wave) { w.Mode = w.Mode&^mask | uint32(w.Scalar(src))<<field.Offset&mask }
		}
	case "s_round_mode":
		return func(w *wave.Wave) { w.Mode = w.Mode&^(15<<wave.ModeRound32) | uint32(in.Imm&15)<<wave.ModeRound32 }
	case "s_denorm_mode":
		return func(w *wave.Wave) {
			w.Mode = w.Mode&^(15<<wave.ModeDenormal32) | uint32(in.Imm&15)<<wave.ModeDenormal32
		}
	case "s_movrels_b32", "s_movrels_b64":
		return func(w *wave.Wave) { w.SetScalar(&in.Dst, w.Scalar(relative(w, *src))) }
	case "s_movreld_b32", "s_movreld_b64":
		return func(w *wave.Wave) { w.SetScalar(relative(w, in.Dst), w.Scalar(src)) }
	case "s_set_gpr_idx_on":
		return func(w *wave.Wave) {
			setIndex(w)
			setIndexed(w)
			w.Mode |= wave.ModeGPRIndex
		}
	case "s_set_gpr_idx_off":
		return func(w *wave.Wave) { w.Mode &^= wave.ModeGPRIndex }
	case "s_set_gpr_idx_idx":
		return setIndex
	case "s_set_gpr_idx_mode":
		return setIndexed
	}
	return nil
}

// relative moves a scalar register up by M0.
func relative(w *wave.Wave, o isa.Operand) *isa.Operand {
	if uint64(o.Code)+uint64(w.S[isa.M0])+uint64(o.Dwords) > uint64(isa.Zero) {
		wave.Fail(wave.NoLane, "index %d from %s is past the last scalar register", w.S[isa.M0], o)
	}
	o.Code += isa.Code(w.S[isa.M0])
	return &o
}
