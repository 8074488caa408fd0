package isa

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// dualOpcodes has the opcodes of VOPD. The first of a pair can only be one of those below 16.
var dualOpcodes = map[uint16]string{
	0: "fmac_f32 dst:v1:read src0:v1 src1:v1", 1: "fmaak_f32 dst:v1 src0:v1 src1:v1 literal:s1", 2: "fmamk_f32 dst:v1 src0:v1 literal:s1 src1:v1",
	3: "mul_f32", 4: "add_f32", 5: "sub_f32", 6: "subrev_f32", 7: "mul_dx9_zero_f32",
	8: "mov_b32 dst:v1 src0:v1", 9: "cndmask_b32 dst:v1 src0:v1 src1:v1 vccin:s1", 10: "max_f32", 11: "min_f32",
	12: "dot2acc_f32_f16 dst:v1:read src0:v1:f16x2 src1:v1", 13: "dot2acc_f32_bf16 dst:v1:read src0:v1:bf16x2 src1:v1",
	16: "add_nc_u32", 17: "lshlrev_b32", 18: "and_b32",
}

func addDualForms(g *gpu.GPU, all map[formKey]*form) {
	for opcode, row := range dualOpcodes {
		if g.Generation == gpu.GFX12 {
			row = strings.NewReplacer("max_", "max_num_", "min_", "min_num_").Replace(row)
		}
		if !strings.Contains(row, " ") {
			row += " dst:v1 src0:v1 src1:v1"
		}
		f := parseForm(g, strings.Fields("v_"+row))
		f.mnemonic = "v_dual_" + f.mnemonic[len("v_"):]
		all[formKey{VOPD, opcode}] = f
	}
}

func (in *Inst) decodeDual(e encoding) (known bool) {
	in.Name, in.pair = "v_dual", new([2]Inst)
	opcodes, first := [2]uint32{e.bits(22, 4), e.bits(17, 5)}, e.code(56, 8)
	destinations := [2]Code{first, e.code(49, 7)<<1 | ^first&1} // in different banks
	for i := range in.pair {
		half := &in.pair[i]
		*half = Inst{GPU: in.GPU, Family: VOPD, Opcode: uint16(opcodes[i]), whole: in}
		if !half.findForm() {
			return false
		}
		half.setOperands(e, destinations[i], [3]Code{e.code(32*i, 9), VGPR0 + e.code(32*i+9, 8)})
		half.renumberScalars()
		in.Size, half.Size = max(in.Size, half.Size), 0
	}
	return true
}

// Parts returns what runs for an instruction, in order: itself, or what stands for a pair that issues
// together. Of those, only the last has a size.
func (in *Inst) Parts() []*Inst {
	if in.pair == nil {
		return []*Inst{in}
	}
	x, y := in.pair[0], in.pair[1]
	parts := []*Inst{&x, &y}
	switch {
	case y.reads(x.Dst.Code) && x.reads(y.Dst.Code):
		// RDNA has no accumulator registers, so one of them can keep the old value.
		keep := &Inst{GPU: in.GPU, Family: VOPD, Opcode: 8, whole: in, Dst: register(AGPR0, 1), Src: [3]Operand{x.Dst}}
		keep.findForm()
		for i := range y.Src {
			if y.Src[i].Code == x.Dst.Code {
				y.Src[i].Code = AGPR0
			}
		}
		parts = []*Inst{keep, &x, &y}
	case y.reads(x.Dst.Code):
		parts = []*Inst{&y, &x}
	}
	parts[len(parts)-1].Size = in.Size
	return parts
}

func (in *Inst) reads(register Code) bool {
	return in.Src[0].Code == register || in.Src[1].Code == register || in.Src[2].Code == register
}
