package isa

import (
	"fmt"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// BranchTarget is where a branch at an address leads.
func (in *Inst) BranchTarget(pc uint64) uint64 {
	return pc + uint64(in.Size) + uint64(4*int64(int16(in.Imm)))
}

// HardwareField is a range of bits in a hardware register.
type HardwareField struct {
	Register      string // such as "MODE"; a number if it has no name
	Offset, Width uint16
}

var hardwareRegisters = map[uint16]string{
	1: "MODE", 2: "STATUS", 3: "TRAPSTS", 4: "HW_ID", 5: "GPR_ALLOC", 6: "LDS_ALLOC", 7: "IB_STS",
	15: "SH_MEM_BASES", 16: "TBA_LO", 17: "TBA_HI", 18: "TMA_LO", 19: "TMA_HI",
}

var rdnaRegisters = map[uint16]string{
	1: "MODE", 2: "STATUS", 5: "GPR_ALLOC", 6: "LDS_ALLOC", 7: "IB_STS", 15: "SH_MEM_BASES", 23: "HW_ID1", 24: "HW_ID2",
	29: "SHADER_CYCLES", 30: "SHADER_CYCLES_HI",
}

// HardwareField is the operand of s_getreg and s_setreg.
func (in *Inst) HardwareField() HardwareField {
	id := in.Imm & 63
	name, named := hardwareRegisters[id]
	if in.GPU.IsRDNA() {
		name, named = rdnaRegisters[id]
	}
	if id == 29 && in.GPU.Generation == gpu.GFX12 {
		name = "SHADER_CYCLES_LO"
	} else if id == 20 && in.GPU.Chiplets {
		name = "XCC_ID"
	} else if !named {
		name = fmt.Sprint(id)
	}
	return HardwareField{name, in.Imm >> 6 & 31, in.Imm>>11 + 1}
}

func (f HardwareField) String() string {
	name := f.Register
	if name[0] > '9' {
		name = "HW_REG_" + name
	}
	if f.Offset == 0 && f.Width == 32 {
		return fmt.Sprintf("hwreg(%s)", name)
	}
	return fmt.Sprintf("hwreg(%s, %d, %d)", name, f.Offset, f.Width)
}
