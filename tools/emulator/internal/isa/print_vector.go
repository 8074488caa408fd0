package isa

import (
	"fmt"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

var (
	selectNames = [...]string{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"}
	unusedNames = [...]string{"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"}
	omodNames   = [...]string{"", "mul:2", "mul:4", "div:2"}
)

// bitList writes the low bits of a mask as "[1,0,0]".
func bitList(mask uint8, count int) string {
	digits := make([]string, count)
	for i := range digits {
		digits[i] = fmt.Sprint(mask >> i & 1)
	}
	return "[" + strings.Join(digits, ",") + "]"
}

func (in *Inst) listVector(l *listing) {
	l.present(in.Dst, in.SDst)
	in.listSources(l)
	count := 0
	var neg, abs uint8
	for i, o := range in.Src {
		if o.Neg {
			neg |= 1 << i
		}
		if o.Abs {
			abs |= 1 << i
		}
		if o.Present() {
			count++
		}
	}
	used := uint8(1)<<count - 1
	l.modifierIf(in.Imm > 10, "bitop3:%#x", in.Imm)
	l.modifierIf(in.Imm > 0 && in.Imm <= 10, "bitop3:%d", in.Imm)
	switch {
	case in.Family >= VOP3P:
		isMix, usualHi := strings.Contains(in.Name, "_mix"), used
		if isMix {
			usualHi = 0
		}
		l.modifierIf(in.OpSel&used != 0, "op_sel:%s", bitList(in.OpSel, count))
		l.modifierIf(in.OpSelHi&used != usualHi, "op_sel_hi:%s", bitList(in.OpSelHi, count))
		l.modifierIf(!isMix && neg != 0, "neg_lo:%s", bitList(neg, count))
		l.modifierIf(!isMix && abs != 0, "neg_hi:%s", bitList(abs, count))
	case in.Family != VOP3, in.Name == "v_cndmask_b16":
	case strings.HasSuffix(in.Name, "_swap_b32"):
		l.modifierIf(in.OpSel&2 != 0, "bound_ctrl:1")
		l.modifierIf(in.OpSel&1 != 0, "fi:1")
	case strings.HasPrefix(in.Name, "v_permlane"):
		l.modifierIf(in.OpSel != 0, "op_sel:%s", bitList(in.OpSel, 2))
	case in.HasByteSelect():
		l.modifierIf(in.ByteSelect() != 0, "byte_sel:%d", in.ByteSelect())
	case !in.Dst.Present():
		l.modifierIf(in.OpSel != 0, "op_sel:%s", bitList(in.OpSel, count))
	default:
		if in.Name == "v_fmac_f16" && in.GPU.Generation >= gpu.GFX11 {
			count++ // the addend has a place, which stays 0
		}
		l.modifierIf(in.OpSel != 0, "op_sel:%s", bitList(in.OpSel&used|in.OpSel>>3<<count, count+1))
	}
	l.modifierIf(in.Clamp, "clamp")
	l.modifierIf(in.OMod != 0, "%s", omodNames[in.OMod])
	if s := in.SDWA; s != nil {
		l.mnemonic = in.Name + "_sdwa"
		fromFP8 := strings.HasSuffix(in.Name, "_fp8") || strings.HasSuffix(in.Name, "_bf8")
		l.modifierIf(in.Family != VOPC && !fromFP8, "dst_sel:%s dst_unused:%s", selectNames[s.DstSel], unusedNames[s.DstUnused])
		for i := range min(count, 2) {
			l.modifierIf(true, "src%d_sel:%s", i, selectNames[s.SrcSel[i]])
		}
	}
	if in.DPP != nil {
		in.listDPP(l)
	}
}

func (in *Inst) listDPP(l *listing) {
	d := in.DPP
	if l.mnemonic = in.Mnemonic(); in.Family >= VOP3 {
		l.mnemonic += "_e64"
	}
	if in.Family != VOPC || !in.GPU.IsRDNA() {
		l.mnemonic += "_dpp"
	}
	if d.ByEights {
		lanes := make([]string, 8)
		for i := range lanes {
			lanes[i] = fmt.Sprint(d.Selects >> (3 * i) & 7)
		}
		l.modifierIf(true, "dpp8:[%s]", strings.Join(lanes, ","))
	} else {
		control := dppControlText(d.Control)
		if in.GPU.IsRDNA() {
			control = strings.Replace(control, "newbcast", "share", 1)
		}
		l.modifierIf(true, "%s row_mask:%#x bank_mask:%#x", control, d.RowMask, d.BankMask)
		l.modifierIf(d.BoundControl, "bound_ctrl:1")
	}
	l.modifierIf(d.FetchInactive, "fi:1")
}

var (
	dppRowControls   = map[uint16]string{0x10: "row_shl", 0x11: "row_shr", 0x12: "row_ror", 0x15: "row_newbcast", 0x16: "row_xmask"}
	dppFixedControls = map[uint16]string{
		0x130: "wave_shl:1", 0x134: "wave_rol:1", 0x138: "wave_shr:1", 0x13c: "wave_ror:1",
		0x140: "row_mirror", 0x141: "row_half_mirror", 0x142: "row_bcast:15", 0x143: "row_bcast:31",
	}
)

func dppControlText(c uint16) string {
	switch {
	case c <= 0xff:
		return fmt.Sprintf("quad_perm:[%d,%d,%d,%d]", c&3, c>>2&3, c>>4&3, c>>6)
	case dppRowControls[c>>4] != "":
		return fmt.Sprintf("%s:%d", dppRowControls[c>>4], c&15)
	case dppFixedControls[c] != "":
		return dppFixedControls[c]
	}
	return fmt.Sprintf("dpp_ctrl:%#x", c)
}

// NegatesByBLGP tells whether an MFMA's BLGP field holds the signs of A, B and C instead.
func (in *Inst) NegatesByBLGP() bool {
	return in.GPU.NegatesF64Matrices && strings.HasSuffix(in.Name, "f64")
}

func (in *Inst) listMFMA(l *listing) {
	l.present(in.Dst, in.Src[0], in.Src[1], in.Src[2])
	l.modifierIf(in.CBSZ != 0, "cbsz:%d", in.CBSZ)
	l.modifierIf(in.ABID != 0, "abid:%d", in.ABID)
	l.modifierIf(in.BLGP != 0 && !in.NegatesByBLGP(), "blgp:%d", in.BLGP)
	l.modifierIf(in.BLGP != 0 && in.NegatesByBLGP(), "neg:%s", bitList(in.BLGP, 3))
}
