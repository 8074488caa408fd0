// Package disassembly reads what `llvm-objdump -d` prints for a code object.
package disassembly

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// Instruction is one line of the listing.
type Instruction struct {
	Text     string
	Address  int64
	Mnemonic string
	Words    []string // What follows the mnemonic.
}

// Is tells whether the mnemonic starts with one of the prefixes.
func (in *Instruction) Is(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(in.Mnemonic, prefix) })
}

// IsMatrix tells whether it multiplies matrices.
func (in *Instruction) IsMatrix() bool { return in.Is("v_mfma", "v_smfmac", "v_wmma") }

// Immediate is the signed 16-bit operand of s_nop or a branch.
func (in *Instruction) Immediate() int64 {
	value, _ := strconv.ParseInt(strings.Join(in.Words, ""), 0, 64)
	return int64(int16(value))
}

// Function is the code under one symbol.
type Function struct {
	Symbol string
	Code   []Instruction
}

// Target returns the index of the instruction that the branch at an index leads to.
func (f Function) Target(branch int) int {
	in := &f.Code[branch]
	target, _ := slices.BinarySearchFunc(f.Code, in.Address+4+4*in.Immediate(), func(in Instruction, address int64) int {
		return cmp.Compare(in.Address, address)
	})
	return target
}

// Parse splits a listing into its functions.
func Parse(listing string) (functions []Function, err error) {
	for line := range strings.Lines(listing) {
		text, comment, _ := strings.Cut(line, "//")
		hex, _, _ := strings.Cut(strings.TrimSpace(comment), ":")
		address, err := strconv.ParseInt(hex, 16, 64)
		words := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r <= ' ' })
		if heading, isHeading := strings.CutSuffix(strings.TrimSpace(line), ">:"); isHeading {
			_, symbol, _ := strings.Cut(heading, "<")
			functions = append(functions, Function{Symbol: symbol})
		} else if err == nil && len(words) > 0 && len(functions) > 0 {
			last := &functions[len(functions)-1]
			last.Code = append(last.Code, Instruction{strings.TrimSpace(text), address, words[0], words[1:]})
		}
	}
	if len(functions) == 0 || len(functions[len(functions)-1].Code) == 0 {
		return nil, errors.New("the listing ends with no instruction")
	}
	return functions, nil
}

// Of runs llvm-objdump on a code object.
func Of(objdump, path string) ([]Function, error) {
	command := exec.Command(objdump, "-d", path)
	command.Stderr = os.Stderr
	listing, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("disassembling %s: %w", path, err)
	}
	return Parse(string(listing))
}
