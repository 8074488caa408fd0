package isa

import "strings"

// Values of the first source that announce another dword.
const (
	dpp8Follows             Code = 233
	dpp8FromInactiveFollows Code = 234
	sdwaFollows             Code = 249
	dppFollows              Code = 250
)

// firstNonCompare is the VOP3 opcode that follows the comparisons.
const firstNonCompare = 256

// setOperands fills an ALU instruction's operands from the codes in the fields dst, src0, src1 and src2.
func (in *Inst) setOperands(e encoding, dst Code, sources [3]Code) {
	next := 0
	for _, s := range in.form.slots {
		var code Code
		switch s.field {
		case "dst":
			if s.class != 's' {
				dst += vectorFile(s.class == 'a')
			}
			if in.Dst = register(dst, s.dwords); s.class == 'h' {
				in.Dst.spelling = lowHalf
			}
			continue
		case "sdst":
			in.SDst = register(e.code(8, 7), s.dwords)
			continue
		case "vccout":
			in.SDst = register(VCC, s.dwords)
			continue
		case "vccin":
			code = VCC
		case "literal":
			code = Literal
		default:
			code = sources[s.field[len("src")]-'0']
			if s.class == 'a' && (code >= VGPR0 || in.Family != MFMA) {
				code = AGPR0 + code%256
			}
		}
		in.setSource(next, code, s, e)
		next++
	}
	if in.GPU.IsRDNA() && strings.HasPrefix(in.Name, "v_cmpx_") {
		in.SDst = Operand{Code: Exec, Dwords: uint8(in.GPU.Lanes / 32), spelling: implied}
	}
}

// decodeDPP returns the first source, which is in the next dword if a field announces DPP.
func (in *Inst) decodeDPP(e encoding, field Code) Code {
	at, rdna := e.extension(), in.GPU.IsRDNA()
	switch {
	case field == dppFollows && (rdna || e.fixed == 4):
		in.DPP = &DPP{
			Control: uint16(e.bits(at+8, 9)), RowMask: uint8(e.bits(at+28, 4)), BankMask: uint8(e.bits(at+24, 4)),
			BoundControl: e.flag(at + 19), FetchInactive: rdna && e.flag(at+18),
		}
	case rdna && (field == dpp8Follows || field == dpp8FromInactiveFollows):
		in.DPP = &DPP{ByEights: true, Selects: e.bits(at+8, 24), RowMask: 15, BankMask: 15, BoundControl: true, FetchInactive: field != dpp8Follows}
	default:
		return field
	}
	in.Size = e.fixed + 4
	return VGPR0 + e.code(at, 8)
}

func (in *Inst) decodeShortVector(e encoding) {
	sources := [3]Code{in.decodeDPP(e, e.code(0, 9)), VGPR0 + e.code(9, 8)}
	hasSDWA := sources[0] == sdwaFollows && !in.GPU.IsRDNA()
	if hasSDWA {
		in.Size, sources[0] = 8, VGPR0+e.code(32, 8)
		for i := range 2 {
			if e.flag(55 + 8*i) {
				sources[i] -= VGPR0
			}
		}
	}
	in.setOperands(e, e.code(17, 8), sources)
	if hasSDWA {
		in.decodeSDWA(e)
	}
	for i := 0; i < 2 && in.DPP != nil && !in.DPP.ByEights; i++ {
		in.Src[i].Neg, in.Src[i].Abs = e.flag(52+2*i), e.flag(53+2*i)
	}
}

func (in *Inst) decodeSDWA(e encoding) {
	in.SDWA = &SDWA{DstSel: Dword}
	for i := range 2 {
		first, o := 48+8*i, &in.Src[i]
		in.SDWA.SrcSel[i] = min(Select(e.bits(first, 3)), Dword)
		o.Sext, o.Neg, o.Abs = e.flag(first+3), e.flag(first+4), e.flag(first+5)
	}
	if in.Family != VOPC {
		in.SDWA.DstSel = min(Select(e.bits(40, 3)), Dword)
		in.SDWA.DstUnused = min(uint8(e.bits(43, 2)), UnusedPreserve)
		in.Clamp, in.OMod = e.flag(45), uint8(e.bits(46, 2))
	} else if e.flag(47) {
		in.SDst.Code = e.code(40, 7)
	}
}

func (in *Inst) longSources(e encoding) [3]Code {
	return [3]Code{in.decodeDPP(e, e.code(32, 9)), e.code(41, 9), e.code(50, 9)}
}

func (in *Inst) decodeVOP3(e encoding) {
	in.setOperands(e, e.code(0, 8), in.longSources(e))
	in.Clamp, in.OMod = e.flag(15), uint8(e.bits(59, 2))
	hasAbs := in.form.dwords("sdst") == 0 // the two share their bits
	for i := range in.Src {
		in.Src[i].Neg, in.Src[i].Abs = e.flag(61+i), hasAbs && e.flag(8+i)
	}
	if hasAbs {
		in.OpSel = uint8(e.bits(11, 4))
	}
	if in.Opcode < firstNonCompare && in.Dst.Present() {
		in.SDst, in.Dst = in.Dst, Operand{}
	}
	if strings.HasPrefix(in.Name, "v_bitop3_") { // its truth table takes the place of the modifiers
		in.Imm, in.OMod = uint16(e.bits(61, 3)|e.bits(8, 3)<<3|e.bits(59, 2)<<6), 0
		for i := range in.Src {
			in.Src[i].Neg, in.Src[i].Abs = false, false
		}
	}
}

func (in *Inst) decodeVOP3P(e encoding) {
	in.setOperands(e, e.code(0, 8), in.longSources(e))
	in.Clamp = e.flag(15)
	in.OpSel, in.OpSelHi = uint8(e.bits(11, 3)), uint8(e.bits(59, 2)|e.bits(14, 1)<<2)
	for i := range in.Src {
		in.Src[i].Neg, in.Src[i].Abs = e.flag(61+i), e.flag(8+i)
	}
}

func (in *Inst) decodeMFMA(e encoding) {
	in.Family = MFMA
	sources := in.longSources(e)
	for i, accumulatorBit := range [3]int{59, 60, 15} {
		if sources[i] >= VGPR0 && e.flag(accumulatorBit) {
			sources[i] += AGPR0 - VGPR0
		}
	}
	in.setOperands(e, e.code(0, 8), sources)
	in.Dst.Code = vectorFile(e.flag(15) || in.GPU.SeparateAccumulators) + e.code(0, 8)
	in.CBSZ, in.ABID, in.BLGP = uint8(e.bits(8, 3)), uint8(e.bits(11, 4)), uint8(e.bits(61, 3))
}

// HasByteSelect tells whether op_sel holds the number of a byte, as in GFX12's conversions of 8-bit floats.
func (in *Inst) HasByteSelect() bool {
	return in.GPU.IsRDNA() && (in.Name == "v_cvt_f32_fp8" || in.Name == "v_cvt_f32_bf8" || strings.HasPrefix(in.Name, "v_cvt_sr_"))
}

// ByteSelect is that number.
func (in *Inst) ByteSelect() Select {
	if strings.HasPrefix(in.Name, "v_cvt_sr_") {
		return Select(in.OpSel >> 2)
	}
	return Select(in.OpSel&1<<1 | in.OpSel>>1&1)
}
