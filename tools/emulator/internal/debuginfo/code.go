package debuginfo

import (
	"bytes"
	"debug/elf"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// Code is a code object.
type Code struct {
	*File
	object *codeobject.CodeObject
	calls  map[*elf.Symbol][]call
}

// call is where a function takes the address of another.
type call struct {
	pc     uint64
	callee *elf.Symbol
}

// NewCode reads a linked code object.
func NewCode(image []byte) (*Code, error) {
	object, err := codeobject.Parse(image)
	if err != nil {
		return nil, err
	}
	contents, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	return &Code{File: NewFile(contents), object: object, calls: map[*elf.Symbol][]call{}}, nil
}

// Callers returns the places from which a kernel may call the function that holds an instruction.
func (c *Code) Callers(kernel string, pc uint64) (sites []uint64) {
	callee := c.Symbol(pc)
	for _, function := range c.reachedFrom(kernel) {
		for _, call := range c.callsIn(function) {
			if call.callee == callee && function != callee {
				sites = append(sites, call.pc)
			}
		}
	}
	return sites
}

// reachedFrom returns a kernel, and then the functions that it may call.
func (c *Code) reachedFrom(kernel string) []*elf.Symbol {
	index := slices.IndexFunc(c.symbols, func(s elf.Symbol) bool { return s.Name == kernel })
	if index < 0 {
		return nil
	}
	reached := []*elf.Symbol{&c.symbols[index]}
	for i := 0; i < len(reached); i++ {
		for _, call := range c.callsIn(reached[i]) {
			if !slices.Contains(reached, call.callee) {
				reached = append(reached, call.callee)
			}
		}
	}
	return reached
}

// callsIn looks for how LLVM forms an address: s_getpc_b64, and then an addition of a literal.
func (c *Code) callsIn(function *elf.Symbol) []call {
	calls, known := c.calls[function]
	processor := gpu.Find(c.object.Target.Processor)
	if known || processor == nil || int(function.Section) >= len(c.elf.Sections) {
		return calls
	}
	section := c.elf.Sections[function.Section]
	start := function.Value - section.Addr + section.Offset
	if size := uint64(len(c.object.Image)); start > size || function.Size > size-start {
		return nil
	}
	var base uint64
	for code, pc := c.object.Image[start:][:function.Size], function.Value; len(code) > 0; {
		in, err := isa.Decode(processor, code)
		if err != nil {
			break
		}
		switch {
		case in.Name == "s_getpc_b64":
			base = pc + uint64(in.Size)
		case in.Name == "s_add_u32" && base != 0:
			target := base + uint64(int32(in.Src[1].Value))
			if callee := c.Symbol(target); callee != nil && callee.Value == target && elf.ST_TYPE(callee.Info) == elf.STT_FUNC {
				calls = append(calls, call{pc, callee})
			}
			base = 0
		}
		code, pc = code[in.Size:], pc+uint64(in.Size)
	}
	c.calls[function] = calls
	return calls
}
