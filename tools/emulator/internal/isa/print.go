package isa

import (
	"fmt"
	"strings"
)

// listing collects the parts of an instruction's text.
type listing struct {
	mnemonic            string
	operands, modifiers []string
}

func (l *listing) operand(format string, args ...any) {
	l.operands = append(l.operands, fmt.Sprintf(format, args...))
}

// present adds those of the operands that the instruction has.
func (l *listing) present(operands ...Operand) {
	for _, o := range operands {
		if o.Present() {
			l.operand("%s", o)
		}
	}
}

func (l *listing) modifierIf(condition bool, format string, args ...any) {
	if condition {
		l.modifiers = append(l.modifiers, fmt.Sprintf(format, args...))
	}
}

// String is the instruction as llvm-objdump writes it.
func (in *Inst) String() string {
	l := &listing{mnemonic: in.form.mnemonic}
	switch {
	case in.Family <= SOPP:
		in.listScalar(l)
	case in.Family == SMEM:
		in.listSMEM(l)
	case in.Family == MFMA:
		in.listMFMA(l)
	case in.Family.IsVALU():
		in.listVector(l)
	case in.Family == DS:
		in.listDS(l)
	case in.Family == MUBUF:
		in.listMUBUF(l)
	default:
		in.listFlat(l)
	}
	head := strings.TrimSpace(l.mnemonic + " " + strings.Join(l.operands, ", "))
	return strings.Join(append([]string{head}, l.modifiers...), " ")
}

func (in *Inst) listScalar(l *listing) {
	if strings.HasPrefix(in.Name, "s_setreg") {
		l.operand("%s", in.HardwareField())
	}
	l.present(in.Dst, in.Src[0], in.Src[1])
	switch in.Name {
	case "s_setreg_b32", "s_setreg_imm32_b32":
	case "s_getreg_b32":
		l.operand("%s", in.HardwareField())
	case "s_waitcnt":
		c := in.WaitCounts()
		none := c == WaitCounts{MaxVM, maxExport, MaxLGKM}
		l.modifierIf(none || c.VM != MaxVM, "vmcnt(%d)", c.VM)
		l.modifierIf(none || c.Export != maxExport, "expcnt(%d)", c.Export)
		l.modifierIf(none || c.LGKM != MaxLGKM, "lgkmcnt(%d)", c.LGKM)
	case "s_set_gpr_idx_on", "s_set_gpr_idx_mode":
		var modes []string
		for i, name := range []string{"SRC0", "SRC1", "SRC2", "DST"} {
			if in.Imm>>i&1 != 0 {
				modes = append(modes, name)
			}
		}
		l.operand("gpr_idx(%s)", strings.Join(modes, ","))
	case "s_sendmsg", "s_sendmsghalt":
		if in.Imm == 1 {
			l.operand("sendmsg(MSG_INTERRUPT)")
		} else {
			l.operand("sendmsg(%d, %d, %d)", in.Imm&15, in.Imm>>4&7, in.Imm>>8&3)
		}
	case "s_nop", "s_sleep", "s_setprio", "s_trap", "s_sethalt", "s_setkill", "s_incperflevel", "s_decperflevel":
		if in.Imm > 64 {
			l.operand("%#x", in.Imm)
		} else {
			l.operand("%d", in.Imm)
		}
	default:
		isBranch := strings.Contains(in.Name, "branch") || in.Name == "s_call_b64"
		if isBranch && (in.Family == SOPP || in.Family == SOPK) {
			l.operand("%d", in.Imm)
		} else if in.Family == SOPK {
			l.operand("%#x", in.Imm)
		}
	}
}
