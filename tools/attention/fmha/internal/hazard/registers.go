package hazard

import (
	"strconv"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/attention/disassembly"
)

// registers is a run of one file's registers: 'v', 'a', 's', or 'm' for M0. The zero value is none.
type registers struct {
	file        byte
	first, last int
}

func (r registers) meets(others []registers) bool {
	for _, other := range others {
		if r.file != 0 && r.file == other.file && r.first <= other.last && other.first <= r.last {
			return true
		}
	}
	return false
}

func parseRegisters(operand string) registers {
	operand = strings.Trim(operand, "-|")
	switch operand {
	case "m0":
		return registers{file: 'm'}
	case "vcc":
		return registers{'s', 106, 107}
	}
	if len(operand) < 2 || !strings.Contains("vas", operand[:1]) {
		return registers{}
	}
	from, to, isRun := strings.Cut(strings.Trim(operand[1:], "[]"), ":")
	first, err := strconv.Atoi(from)
	if err != nil {
		return registers{}
	}
	last := first
	if isRun {
		last, _ = strconv.Atoi(to)
	}
	return registers{operand[0], first, last}
}

// instruction has the registers of each word after its mnemonic, and of at least two.
type instruction struct {
	*disassembly.Instruction
	operands []registers
}

func withRegisters(in *disassembly.Instruction) instruction {
	operands := make([]registers, max(len(in.Words), 2))
	for i, word := range in.Words {
		operands[i] = parseRegisters(word)
	}
	return instruction{in, operands}
}
