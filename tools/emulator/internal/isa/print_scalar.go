package isa

import (
	"fmt"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

func (in *Inst) listScalar(l *listing) {
	if strings.HasPrefix(in.Name, "s_setreg") {
		l.operand("%s", in.HardwareField())
	}
	l.present(in.Dst)
	in.listSources(l)
	switch in.form.mnemonic {
	case "s_setreg_b32", "s_setreg_imm32_b32":
	case "s_getreg_b32":
		l.operand("%s", in.HardwareField())
	case "s_waitcnt":
		vm, export, lgkm := in.sharedCounts()
		mostVM, mostLGKM := Capacity(in.GPU, Loads), Capacity(in.GPU, LDSAccesses)
		none := vm == mostVM && export == 7 && lgkm == mostLGKM
		l.modifierIf(none || vm != mostVM, "vmcnt(%d)", vm)
		l.modifierIf(none || export != 7, "expcnt(%d)", export)
		l.modifierIf(none || lgkm != mostLGKM, "lgkmcnt(%d)", lgkm)
	case "s_set_gpr_idx_on", "s_set_gpr_idx_mode":
		var modes []string
		for i, name := range []string{"SRC0", "SRC1", "SRC2", "DST"} {
			if in.Imm>>i&1 != 0 {
				modes = append(modes, name)
			}
		}
		l.operand("gpr_idx(%s)", strings.Join(modes, ","))
	case "s_sendmsg", "s_sendmsghalt", "s_sendmsg_rtn_b32", "s_sendmsg_rtn_b64":
		l.operand("sendmsg(%s)", in.messageText())
	case "s_delay_alu":
		l.operand("%s", delayText(in.Imm))
	case "s_waitcnt_depctr", "s_wait_alu":
		in.listDependencies(l)
	case "s_barrier_wait", "s_nop", "s_sleep", "s_setprio", "s_trap", "s_sethalt", "s_setkill", "s_incperflevel", "s_decperflevel", "s_denorm_mode":
		l.operand("%s", smallNumber(in.Imm))
	case "s_clause", "s_round_mode", "s_set_inst_prefetch_distance", "s_ttracedata_imm", "s_wait_event":
		l.operand("%#x", in.Imm)
	case "s_wait_idle":
	default:
		isBranch := strings.Contains(in.Name, "branch") || in.Name == "s_call_b64" || strings.HasPrefix(in.Name, "s_subvector")
		if isBranch && (in.Family == SOPP || in.Family == SOPK) {
			l.operand("%d", in.Imm)
		} else if in.Family == SOPK || in.IsWait() {
			l.operand("%#x", in.Imm)
		}
	}
}

func smallNumber(value uint16) string {
	if value > 64 {
		return fmt.Sprintf("%#x", value)
	}
	return fmt.Sprint(value)
}

// The messages that the emulator answers.
const (
	Interrupt   = 1
	GetDoorbell = 128
	GetRealTime = 131
)

var messageNames = map[uint16]string{3: "MSG_DEALLOC_VGPRS", GetDoorbell: "MSG_RTN_GET_DOORBELL", GetRealTime: "MSG_RTN_GET_REALTIME"}

func (in *Inst) messageText() string {
	switch {
	case in.Imm == Interrupt:
		return "MSG_INTERRUPT"
	case in.GPU.Generation == gpu.GFX9:
		return fmt.Sprintf("%d, %d, %d", in.Imm&15, in.Imm>>4&7, in.Imm>>8&3)
	case messageNames[in.Imm] != "":
		return messageNames[in.Imm]
	}
	return fmt.Sprintf("%d, 0, 0", in.Imm&255)
}

func delayText(bits uint16) string {
	dependency := func(id uint16) string {
		switch {
		case id <= 4:
			return fmt.Sprint("VALU_DEP_", id)
		case id <= 7:
			return fmt.Sprint("TRANS32_DEP_", id-4)
		case id == 8:
			return "FMA_ACCUM_CYCLE_1"
		}
		return fmt.Sprint("SALU_CYCLE_", id-8)
	}
	var parts []string
	if first := bits & 15; first != 0 {
		parts = append(parts, "instid0("+dependency(first)+")")
	}
	if skip := bits >> 4 & 7; skip == 1 {
		parts = append(parts, "instskip(NEXT)")
	} else if skip > 1 {
		parts = append(parts, fmt.Sprintf("instskip(SKIP_%d)", skip-1))
	}
	if second := bits >> 7 & 15; second != 0 {
		parts = append(parts, "instid1("+dependency(second)+")")
	}
	if parts == nil {
		return "0"
	}
	return strings.Join(parts, " | ")
}

var dependencyCounters = []struct {
	name        string
	shift, most uint16
}{{"hold_cnt", 7, 1}, {"sa_sdst", 0, 1}, {"va_vdst", 12, 15}, {"va_sdst", 9, 7}, {"va_ssrc", 8, 1}, {"va_vcc", 1, 1}, {"vm_vsrc", 2, 7}}

func (in *Inst) listDependencies(l *listing) {
	const unused = 0x60
	if in.Imm&unused != 0 {
		l.operand("%#x", in.Imm)
		return
	}
	for _, c := range dependencyCounters {
		count := in.Imm >> c.shift & c.most
		l.modifierIf(count != c.most || in.Imm|unused == 0xffff, "depctr_%s(%d)", c.name, count)
	}
}
