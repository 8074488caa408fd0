package isa

import (
	"encoding/binary"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// longest is the size of the longest instruction.
const longest = 12

// encoding is the bytes that an instruction starts with.
type encoding struct {
	bytes [longest + 8]byte
	// fixed is the size of its family's fields. A literal, SDWA or DPP is in the dword after those.
	fixed uint8
}

func (e encoding) bits(first, count int) uint32 {
	return uint32(binary.LittleEndian.Uint64(e.bytes[first/8:])>>(first%8)) & (1<<count - 1)
}

func (e encoding) flag(bit int) bool          { return e.bits(bit, 1) != 0 }
func (e encoding) code(first, count int) Code { return Code(e.bits(first, count)) }

func (e encoding) signed(first, count int) int32 {
	return int32(e.bits(first, count)) << (32 - count) >> (32 - count)
}

// extension is the first bit after the fixed fields.
func (e encoding) extension() int { return 8 * int(e.fixed) }

type layout struct {
	mask, match uint32
	family      Family
	shift, bits int // of the opcode
	size        uint8
}

var (
	everywhere = []layout{
		{0xff800000, 0xbe800000, SOP1, 8, 8, 4},
		{0xff800000, 0xbf000000, SOPC, 16, 7, 4},
		{0xff800000, 0xbf800000, SOPP, 16, 7, 4},
		{0xfe000000, 0x7e000000, VOP1, 9, 8, 4},
		{0xfe000000, 0x7c000000, VOPC, 17, 8, 4},
		{0xf0000000, 0xb0000000, SOPK, 23, 5, 4},
		{0xc0000000, 0x80000000, SOP2, 23, 7, 4},
		{0x80000000, 0x00000000, VOP2, 25, 6, 4},
	}
	onRDNA = slices.Concat(everywhere, []layout{
		{0xff000000, 0xcc000000, VOP3P, 16, 7, 8},
		{0xfc000000, 0xc8000000, VOPD, 22, 4, 8},
		{0xfc000000, 0xd4000000, VOP3, 16, 10, 8},
		{0xfc000000, 0xd8000000, DS, 18, 8, 8},
	})
)

// layouts lists the families by their leading bits. The first match counts.
var layouts = [...][]layout{
	gpu.GFX9: slices.Concat(everywhere, []layout{
		{0xff800000, 0xd3800000, VOP3P, 16, 7, 8},
		{0xfc00c000, 0xdc000000, FLAT, 18, 7, 8},
		{0xfc00c000, 0xdc004000, SCRATCH, 18, 7, 8},
		{0xfc00c000, 0xdc008000, GLOBAL, 18, 7, 8},
		{0xfc000000, 0xc0000000, SMEM, 18, 8, 8},
		{0xfc000000, 0xd0000000, VOP3, 16, 10, 8},
		{0xfc000000, 0xd8000000, DS, 17, 8, 8},
		{0xfc000000, 0xe0000000, MUBUF, 18, 7, 8},
		{0xfc000000, 0xe8000000, MTBUF, 15, 4, 8},
		{0xfc000000, 0xf0000000, MIMG, 18, 7, 8},
	}),
	gpu.GFX11: slices.Concat(onRDNA, []layout{
		{0xfc030000, 0xdc000000, FLAT, 18, 7, 8},
		{0xfc030000, 0xdc010000, SCRATCH, 18, 7, 8},
		{0xfc030000, 0xdc020000, GLOBAL, 18, 7, 8},
		{0xfc000000, 0xf4000000, SMEM, 18, 8, 8},
		{0xfc000000, 0xe0000000, MUBUF, 18, 8, 8},
		{0xfc000000, 0xe8000000, MTBUF, 15, 4, 8},
		{0xfc000000, 0xf0000000, MIMG, 18, 8, 8},
	}),
	gpu.GFX12: slices.Concat(onRDNA, []layout{
		{0xff000000, 0xec000000, FLAT, 14, 8, 12},
		{0xff000000, 0xed000000, SCRATCH, 14, 8, 12},
		{0xff000000, 0xee000000, GLOBAL, 14, 8, 12},
		{0xfc000000, 0xf4000000, SMEM, 13, 6, 8},
		{0xfc000000, 0xc4000000, MUBUF, 14, 8, 12},
		{0xfc000000, 0xd0000000, MIMG, 14, 8, 12},
		{0xfc000000, 0xe4000000, MIMG, 14, 8, 12},
	}),
}
