// Package isa decodes and prints the instructions of CDNA and of RDNA 3 and 4. It knows their
// encodings and operands, and nothing of what they compute.
package isa

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// Family is an encoding, with opcode numbers of its own.
type Family uint8

// The families, named as in AMD's ISA documents. MFMA is the matrix part of VOP3P, RDNA's WMMA included.
const (
	SOP1 Family = iota
	SOP2
	SOPK
	SOPC
	SOPP
	SMEM
	VOP1
	VOP2
	VOPC
	VOP3
	VOPD
	VOP3P
	MFMA
	DS
	MUBUF
	MTBUF
	MIMG
	FLAT
	SCRATCH
	GLOBAL
	familyCount
)

var familyNames = [familyCount]string{
	"SOP1", "SOP2", "SOPK", "SOPC", "SOPP", "SMEM", "VOP1", "VOP2", "VOPC", "VOP3", "VOPD", "VOP3P", "MFMA",
	"DS", "MUBUF", "MTBUF", "MIMG", "FLAT", "SCRATCH", "GLOBAL",
}

func (f Family) String() string { return familyNames[f] }

// IsVALU tells whether the family runs on the vector ALU, the matrix unit aside.
func (f Family) IsVALU() bool { return f >= VOP1 && f <= VOP3P }

// Inst is a decoded instruction. Fields that its family lacks are zero.
type Inst struct {
	GPU    *gpu.GPU
	Family Family
	Opcode uint16
	Size   uint8 // in bytes
	// Name is LLVM's mnemonic without _e32, _e64, _sdwa or _dpp, so it is the same in all encodings.
	// Where RDNA has only renamed an ALU or LDS instruction, it is the name on GFX9.
	Name string

	// Dst is the result: a vector register, or a scalar one for scalar instructions, v_readlane and
	// v_readfirstlane. SDst is the lane mask that a comparison, carry or v_div_scale writes.
	Dst, SDst Operand
	// ReadsDst says that an ALU instruction adds to its destination, or keeps a part of it.
	ReadsDst bool
	// Src holds ALU sources in the assembler's order. So it includes the VCC that a 32-bit encoding
	// implies (Src[2] of v_cndmask and v_addc) and the constant of v_madmk and v_madak, but not the
	// destination that v_mac and v_fmac also read, nor the VCC of v_div_fmas.
	Src [3]Operand

	Clamp bool
	OMod  uint8 // 1: times 2; 2: times 4; 3: halved
	// Bit i is for Src[i]. Outside VOP3P, bit 3 of OpSel is for Dst. In VOP3P, neg_lo and neg_hi are the
	// sources' Neg and Abs.
	OpSel, OpSelHi uint8
	SDWA           *SDWA
	DPP            *DPP

	Imm uint16 // SOPK and SOPP; the truth table of v_bitop3; the message of s_sendmsg_rtn

	CBSZ, ABID, BLGP uint8 // MFMA

	Access // memory families

	form  *form
	pair  *[2]Inst // of VOPD
	whole *Inst    // of one of those
}

// Mnemonic is what the GPU's assembly calls the instruction.
func (in *Inst) Mnemonic() string {
	if in.form == nil {
		return in.Name
	}
	return in.form.bareMnemonic()
}

// Select names a part of a register.
type Select uint8

// The parts that SDWA selects.
const (
	Byte0 Select = iota
	Byte1
	Byte2
	Byte3
	Word0
	Word1
	Dword
)

// What SDWA does with the bits of the destination that it does not select.
const (
	UnusedPad = iota
	UnusedSext
	UnusedPreserve
)

// SDWA holds the fields of sub-dword addressing.
type SDWA struct {
	DstSel    Select
	DstUnused uint8
	SrcSel    [2]Select
}

// DPP holds the fields that permute the lanes of Src[0].
type DPP struct {
	Control           uint16
	RowMask, BankMask uint8
	BoundControl      bool
	// FetchInactive lets a lane read one that is masked out.
	FetchInactive bool
	// ByEights says that Selects, not Control, has the pattern: 3 bits for each lane of a group.
	ByEights bool
	Selects  uint32
}

// Access holds the fields of memory instructions. A load's destination is Inst.Dst.
type Access struct {
	Address      Operand // vector address, offset or index
	Base         Operand // scalar base address or buffer descriptor
	ScalarOffset Operand
	Data         [2]Operand
	Offset       int32 // DS with two addresses: offset0 in the low byte, offset1 above it
	HasOffset    bool  // SMEM: Offset is present
	// On gfx942, GLC is sc0, SLC is nt and SCC is sc1.
	// On GFX12, GLC only says that an atomic returns.
	OffEn, IdxEn, GLC, SLC, SCC, DLC, LDS, GDS bool
	// Only GFX12 has these.
	Scope Scope
	Hint  uint8
}

// Scope is the waves among which an access is coherent.
type Scope uint8

// The scopes.
const (
	ComputeUnit Scope = iota
	ShaderEngine
	Device
	System
)

// IsCacheControl tells whether a memory instruction only writes back or invalidates a cache.
func (in *Inst) IsCacheControl() bool {
	if in.Family == SMEM {
		return strings.HasPrefix(in.Name, "s_dcache_") || in.Name == "s_gl1_inv"
	}
	return in.Family == MUBUF && !in.Base.Present() || in.Name == "global_inv" || strings.HasPrefix(in.Name, "global_wb")
}
