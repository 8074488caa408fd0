package scalar

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

var branchConditions = map[string]func(w *wave.Wave) bool{
	"s_branch":         func(*wave.Wave) bool { return true },
	"s_cbranch_scc0":   func(w *wave.Wave) bool { return !w.SCC },
	"s_cbranch_scc1":   func(w *wave.Wave) bool { return w.SCC },
	"s_cbranch_vccz":   func(w *wave.Wave) bool { return w.VCC() == 0 },
	"s_cbranch_vccnz":  func(w *wave.Wave) bool { return w.VCC() != 0 },
	"s_cbranch_execz":  func(w *wave.Wave) bool { return w.Exec() == 0 },
	"s_cbranch_execnz": func(w *wave.Wave) bool { return w.Exec() != 0 },
}

// debugTrap is the trap that hardware ignores when no debugger is attached.
const debugTrap = 3

func bindControl(in *isa.Inst) wave.Op {
	distance := uint64(4 * int64(int16(in.Imm)))
	if taken := branchConditions[in.Name]; taken != nil {
		return func(w *wave.Wave) {
			if taken(w) {
				w.PC += distance
			}
		}
	}
	if in.IsHint() {
		return func(*wave.Wave) {}
	}
	switch in.Name {
	case "s_sethalt", "s_code_end":
		return func(*wave.Wave) { wave.Fail(wave.NoLane, "the wave has halted, or has run past the end of the code") }
	case "s_getpc_b64":
		return func(w *wave.Wave) { w.SetScalar(&in.Dst, w.PC) }
	case "s_setpc_b64":
		return func(w *wave.Wave) { w.PC = w.Scalar(&in.Src[0]) }
	case "s_swappc_b64":
		return func(w *wave.Wave) {
			target := w.Scalar(&in.Src[0])
			w.SetScalar(&in.Dst, w.PC)
			w.PC = target
		}
	case "s_call_b64":
		return func(w *wave.Wave) {
			w.SetScalar(&in.Dst, w.PC)
			w.PC += distance
		}
	case "s_trap":
		return func(w *wave.Wave) {
			if in.Imm != debugTrap {
				wave.Fail(wave.FirstLane(w.Exec()), "the kernel trapped, as abort, __builtin_trap and a failed assert do")
			}
		}
	}
	return nil
}
