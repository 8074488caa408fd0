package isa

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

var errTruncated = errors.New("the code ends inside an instruction")

// Decode decodes the instruction that code starts with.
func Decode(g *gpu.GPU, code []byte) (*Inst, error) {
	var e encoding
	available := copy(e.bytes[:longest], code)
	index := slices.IndexFunc(layouts[g.Generation], func(l layout) bool { return e.bits(0, 32)&l.mask == l.match })
	if index < 0 {
		return nil, fmt.Errorf("unknown %s instruction: no family, bytes % x", g, e.bytes[:4])
	}
	layout := layouts[g.Generation][index]
	e.fixed = layout.size
	in := &Inst{GPU: g, Family: layout.family, Size: layout.size, Opcode: uint16(e.bits(layout.shift, layout.bits))}
	if !in.decodeFields(e) {
		return nil, fmt.Errorf("unknown %s instruction: family %s, opcode %d, bytes % x", g, in.Family, in.Opcode, e.bytes[:in.Size])
	}
	if int(in.Size) > available {
		return nil, errTruncated
	}
	for _, part := range in.Parts() {
		for _, o := range part.Operands() {
			if !o.exists() || o == &part.Base && !o.IsScalarRegister() {
				return nil, fmt.Errorf("%s has an operand that does not exist: code %d, bytes % x", part.Mnemonic(), o.Code, e.bytes[:in.Size])
			}
		}
	}
	return in, nil
}

func (in *Inst) findForm() bool {
	if in.form = formsOf(in.GPU)[formKey{in.Family, in.Opcode}]; in.form != nil {
		in.Name, in.ReadsDst = in.form.name, in.form.slot("dst").fact == "read"
	}
	return in.form != nil
}

func (in *Inst) decodeFields(e encoding) (known bool) {
	if in.Family == VOPD {
		return in.decodeDual(e)
	}
	if !in.findForm() {
		return false
	}
	switch rdna := in.GPU.IsRDNA(); {
	case in.Family <= SOPP:
		in.decodeScalar(e)
	case in.Family == SMEM && rdna:
		in.decodeRDNASMEM(e)
	case in.Family == SMEM:
		in.decodeSMEM(e)
	case in.Family <= VOPC:
		in.decodeShortVector(e)
	case in.Family == VOP3:
		in.decodeVOP3(e)
	case strings.Contains(in.Name, "mfma") && in.form.dwords("dst") != 0:
		in.decodeMFMA(e)
	case strings.Contains(in.Name, "wmma"):
		in.decodeWMMA(e)
	case in.Family == VOP3P:
		in.decodeVOP3P(e)
	case in.Family == DS:
		in.decodeDS(e)
	case in.Family == MUBUF && rdna:
		in.decodeRDNABuffer(e)
	case in.Family == MUBUF:
		in.decodeMUBUF(e)
	case rdna:
		in.decodeRDNAFlat(e)
	default:
		in.decodeFlat(e)
	}
	if in.GPU.IsRDNA() {
		in.renumberScalars()
		in.selectHalves()
	}
	return true
}

// setSource fills Src[index]; a literal makes the instruction longer.
func (in *Inst) setSource(index int, code Code, s slot, e encoding) {
	if s.dwords == 0 {
		return
	}
	o := Operand{Code: code, Dwords: s.dwords, Type: in.form.sourceType(s)}
	if o.IsConstant() {
		o.Value = ConstantValue(code, o.Type, e.bits(e.extension(), 32))
	}
	if code == Literal {
		in.Size = e.fixed + 4
	}
	if s.class == 'h' && o.IsVector() {
		o.spelling = lowHalf
	}
	in.Src[index] = o
}

func (in *Inst) decodeScalar(e encoding) {
	in.setOperands(e, e.code(16, 7), [3]Code{e.code(0, 8), e.code(8, 8)})
	switch {
	case in.Name == "s_set_gpr_idx_on":
		in.Imm = uint16(e.bits(8, 8))
	case strings.HasPrefix(in.Name, "s_sendmsg_rtn"):
		in.Imm = uint16(e.bits(0, 8))
	case in.Family == SOPK || in.Family == SOPP:
		in.Imm = uint16(e.bits(0, 16))
	}
	switch {
	case in.Name == "s_setreg_imm32_b32":
		in.setSource(0, Literal, slot{dwords: 1}, e)
	case in.Name == "s_setreg_b32" || strings.HasPrefix(in.Name, "s_cmpk") || in.IsWait():
		in.Src[0], in.Dst = in.Dst, Operand{}
	}
}

func register(code Code, dwords uint8) Operand {
	if dwords == 0 {
		return Operand{}
	}
	return Operand{Code: code, Dwords: dwords}
}

// vectorFile is the first register of the file that an ACC bit chooses.
func vectorFile(accumulator bool) Code {
	if accumulator {
		return AGPR0
	}
	return VGPR0
}

// Operands lists the operands that are present.
func (in *Inst) Operands() []*Operand {
	all := []*Operand{&in.Dst, &in.SDst, &in.Src[0], &in.Src[1], &in.Src[2],
		&in.Address, &in.Data[0], &in.Data[1], &in.Base, &in.ScalarOffset}
	present := all[:0]
	for _, o := range all {
		if o.Present() {
			present = append(present, o)
		}
	}
	return present
}

// exists tells whether all of the operand's registers do.
func (o *Operand) exists() bool {
	switch {
	case o.IsVector():
		return int(o.Code%256)+int(o.Dwords) <= 256
	case o.IsScalarRegister():
		return o.Code+Code(o.Dwords) <= Zero
	}
	return o.IsConstant() || specialNames[o.Code] != ""
}
