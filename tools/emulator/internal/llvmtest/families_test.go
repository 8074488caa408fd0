package llvmtest

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// field is a register field of an encoding. A probe puts another register in each field, so the
// listing shows which fields an opcode has, in what order and how wide.
type field struct {
	role  string
	shift int
}

var registerOf = map[string]int{"dst": 32, "src0": 16, "src1": 48, "src2": 64, "address": 16, "data0": 48, "data1": 64, "base": 80}

type family struct {
	name         string
	bits         uint64
	shift, count int // of the opcode
	fields       []field
	goesWith     map[string]uint64 // bits that a field needs, such as to name a VGPR
}

// probe encodes an opcode with a subset of the fields, since unused fields may have to be zero.
func (f *family) probe(opcode, subset int) uint64 {
	if f.bits == gfx9VOP3 && opcode >= 598 && opcode <= 611 {
		subset |= 2 // without its first source, a wide conversion of gfx950 crashes LLVM
	}
	bits := f.bits | uint64(opcode)<<f.shift
	for i, field := range f.fields {
		if subset>>i&1 != 0 {
			// A shift of -1 is a field that counts pairs of registers.
			bits |= uint64(registerOf[field.role])/2<<(field.shift+1) | f.goesWith[field.role]
		}
	}
	return bits
}

const null, gfx9VOP3 = 124, 0xd0000000

var (
	threeSources = []field{{"dst", 0}, {"src0", 32}, {"src1", 41}, {"src2", 50}}
	inVGPRs      = map[string]uint64{"src0": 1 << 40, "src1": 1 << 49, "src2": 1 << 58, "exec": 126}
	flatFields   = []field{{"data0", 40}, {"dst", 56}}
	gfx12Fields  = []field{{"data0", 55}, {"dst", 32}}
	scalarLoad   = []field{{"dst", 6}, {"base", -1}}
	ldsFields    = []field{{"address", 32}, {"data0", 40}, {"data1", 48}, {"dst", 56}, {"gds", 0}}

	everywhere = []family{
		{"SOP1", 0xbe800000, 8, 256, []field{{"dst", 16}, {"src0", 0}}, nil},
		{"SOP2", 0x80000000, 23, 96, []field{{"dst", 16}, {"src0", 0}, {"src1", 8}}, nil},
		{"SOPK", 0xb0000000, 23, 29, []field{{"dst", 16}}, nil},
		{"SOPC", 0xbf000000, 16, 128, []field{{"src0", 0}, {"src1", 8}}, nil},
		{"SOPP", 0xbf800000, 16, 128, nil, nil},
		{"VOP1", 0x7e000000, 9, 256, []field{{"dst", 17}, {"src0", 0}}, map[string]uint64{"src0": 256}},
		{"VOP2", 0x00000100, 25, 62, []field{{"dst", 17}, {"src0", 0}, {"src1", 9}}, nil},
		{"VOPC", 0x7c000100, 17, 256, []field{{"src0", 0}, {"src1", 9}}, nil},
	}
	onRDNA = slices.Concat(everywhere, []family{
		{"VOP3", 0xd4000000, 16, 1024, append([]field{{"exec", 0}}, threeSources...), inVGPRs},
		{"VOP3P", 0xcc000000 | 1<<14 | 3<<59, 16, 128, threeSources, inVGPRs},
		{"DS", 0xd8000000, 18, 256, ldsFields, map[string]uint64{"gds": 1 << 17}},
	})
	families = [...][]family{
		gpu.GFX9: slices.Concat(everywhere, []family{
			{"SMEM", 0xc0000000, 18, 256, scalarLoad, map[string]uint64{"base": 1 << 17}},
			{"VOP3", gfx9VOP3, 16, 896, threeSources, inVGPRs},
			{"VOP3P", 0xd3800000, 16, 128, threeSources, inVGPRs},
			{"DS", 0xd8000000, 17, 256, ldsFields, map[string]uint64{"gds": 1 << 16}},
			{"MUBUF", 0xe0000000, 18, 128, []field{{"data0", 40}}, nil},
			{"FLAT", 0xdc000000, 18, 128, flatFields, nil},
			{"SCRATCH", 0xdc004000, 18, 128, flatFields, nil},
			{"GLOBAL", 0xdc008000, 18, 128, flatFields, nil},
		}),
		gpu.GFX11: slices.Concat(onRDNA, []family{
			{"SMEM", 0xf4000000, 18, 256, scalarLoad, map[string]uint64{"base": null << 57}},
			{"MUBUF", 0xe0000000, 18, 256, []field{{"data0", 40}}, nil},
			{"FLAT", 0xdc000000 | null<<48, 18, 128, flatFields, nil},
			{"SCRATCH", 0xdc010000, 18, 128, flatFields, nil},
			{"GLOBAL", 0xdc020000, 18, 128, flatFields, nil},
		}),
		gpu.GFX12: slices.Concat(onRDNA, []family{
			{"SMEM", 0xf4000000, 13, 64, scalarLoad, map[string]uint64{"base": null << 57}},
			{"MUBUF", 0xc4000000 | 1<<55, 14, 128, []field{{"data0", 32}}, nil},
			{"FLAT", 0xec000000 | null, 14, 256, gfx12Fields, nil},
			{"SCRATCH", 0xed000000, 14, 256, gfx12Fields, nil},
			{"GLOBAL", 0xee000000, 14, 256, append([]field{{"off", 0}}, gfx12Fields...), map[string]uint64{"off": null}},
		}),
	}
)
