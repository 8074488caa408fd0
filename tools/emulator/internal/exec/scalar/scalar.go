// Package scalar runs the scalar ALU's instructions and the branches.
package scalar

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// Bind returns the code of an instruction, or nil if it is not emulated. Instructions that wait or
// end the wave are the dispatcher's.
func Bind(in *isa.Inst) wave.Op {
	if vector.IsUniform(in) {
		return vector.Bind(in)
	}
	for _, bind := range []func(*isa.Inst) wave.Op{bindConditions, bindArithmetic, bindLogic, bindCompare, bindControl, bindState} {
		if op := bind(in); op != nil {
			return op
		}
	}
	return nil
}

// split parts "s_and_b32" into "and" and "b32".
func split(name string) (operation, dataType string) {
	at := strings.LastIndexByte(name, '_')
	return name[min(len("s_"), at):at], name[at+1:]
}

// immediate is the 16-bit field of a SOPK instruction as a source.
func immediate(in *isa.Inst) source {
	value := uint32(in.Imm)
	if !strings.HasSuffix(in.Name, "_u32") {
		value = uint32(int16(in.Imm))
	}
	return source{constant: uint64(value)}
}

// signed widens a 32-bit value with its sign.
func signed(value uint64) int64 { return int64(int32(value)) }
