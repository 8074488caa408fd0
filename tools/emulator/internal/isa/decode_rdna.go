package isa

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// RDNA's numbers for two scalar operands.
const (
	rdnaNull Code = 124
	rdnaM0   Code = 125
)

// renumberScalars gives RDNA's scalar operands the codes that they have on GFX9.
func (in *Inst) renumberScalars() {
	for _, o := range in.Operands() {
		switch {
		case o.Code == rdnaNull && (o == &in.Dst || o == &in.SDst):
			o.Code, o.spelling = discarded, asNull
		case o.Code == rdnaNull:
			o.Code, o.spelling = Zero, asNull
		case o.Code == rdnaM0:
			o.Code = M0
		case o.Code >= FlatScratch && o.Code < VCC:
			o.spelling = byNumber
		}
	}
}

// optional is a scalar register that null leaves out.
func optional(code Code, dwords uint8) Operand {
	if code == rdnaNull {
		return Operand{}
	}
	return register(code, dwords)
}

// setPolicy takes the fields of GFX12, where an atomic's hint says whether it returns.
func (in *Inst) setPolicy(scope, hint uint32) {
	in.Scope, in.Hint = Scope(scope), uint8(hint)
	in.GLC = hint&1 != 0 && strings.Contains(in.Name, "_atomic_")
}

func (in *Inst) decodeRDNASMEM(e encoding) {
	in.Dst, in.Base = register(e.code(6, 7), in.form.dwords("dst")), register(2*e.code(0, 6), in.form.dwords("base"))
	if !in.Base.Present() && !strings.Contains(in.Name, "prefetch") {
		return
	}
	if in.GPU.Generation == gpu.GFX11 {
		in.DLC, in.GLC, in.Offset = e.flag(13), e.flag(14), e.signed(32, 21)
	} else {
		in.setPolicy(e.bits(21, 2), e.bits(23, 2))
		in.Offset, in.Imm = e.signed(32, 24), uint16(e.bits(6, 7)) // how much a prefetch takes
	}
	in.ScalarOffset = optional(e.code(57, 7), 1)
	in.HasOffset = in.Offset != 0 || !in.ScalarOffset.Present()
}

func (in *Inst) decodeRDNABuffer(e encoding) {
	dwords := in.form.dwords("data0")
	if dwords == 0 {
		return // it acts on a cache
	}
	if in.GPU.Generation == gpu.GFX11 {
		in.Offset, in.SLC, in.DLC, in.GLC, in.OffEn, in.IdxEn = int32(e.bits(0, 12)), e.flag(12), e.flag(13), e.flag(14), e.flag(54), e.flag(55)
		in.setBufferOperands(register(VGPR0+e.code(40, 8), dwords), e.code(32, 8), 4*e.code(48, 5), e.code(56, 8))
		return
	}
	in.setPolicy(e.bits(50, 2), e.bits(52, 3))
	in.Offset, in.OffEn, in.IdxEn = e.signed(72, 24), e.flag(62), e.flag(63)
	in.setBufferOperands(register(VGPR0+e.code(32, 8), dwords), e.code(64, 8), e.code(41, 7), e.code(0, 7))
}

func (in *Inst) decodeRDNAFlat(e encoding) {
	var f flatFields
	if in.GPU.Generation == gpu.GFX11 {
		in.DLC, in.GLC, in.SLC, in.Offset = e.flag(13), e.flag(14), e.flag(15), e.signed(0, 13)
		f = flatFields{VGPR0 + e.code(56, 8), VGPR0 + e.code(40, 8), e.code(32, 8), e.code(48, 7), false, e.flag(55)}
	} else {
		in.setPolicy(e.bits(50, 2), e.bits(52, 3))
		in.Offset = e.signed(72, 24)
		f = flatFields{VGPR0 + e.code(32, 8), VGPR0 + e.code(55, 8), e.code(64, 8), e.code(0, 7), false, e.flag(49)}
	}
	if f.hasBase = f.base != rdnaNull; len(in.form.slots) > 0 { // otherwise it acts on a cache
		in.setFlatOperands(f)
	}
	if strings.Contains(in.Name, "_addtid_") {
		in.Address = Operand{}
	}
}

// selectHalves finds which half of its register each 16-bit operand is. A short encoding has that in
// the top bit of the register's number, and VOP3 in op_sel.
func (in *Inst) selectHalves() {
	for i, o := range [...]*Operand{&in.Src[0], &in.Src[1], &in.Src[2], &in.Dst} {
		if o.spelling != lowHalf {
			continue
		}
		if in.Family != VOP3 && o.Code >= VGPR0+128 {
			o.Code -= 128
			in.OpSel |= 1 << i
		}
		if in.OpSel>>i&1 != 0 {
			o.spelling = highHalf
		}
	}
	if in.ReadsDst && in.Dst.spelling == highHalf && !in.Src[2].Present() {
		in.OpSel |= 1 << 2 // the addend
	}
}

func (in *Inst) decodeWMMA(e encoding) {
	in.decodeVOP3P(e)
	if c := &in.Src[2]; c.IsConstant() && in.GPU.Generation == gpu.GFX11 {
		result := strings.Split(in.Name, "_")[2]
		c.Type = typeNames[result]
		c.Value = ConstantValue(c.Code, c.Type, 0)
	}
	in.Family = MFMA
}
