// Package loader loads code objects into device memory.
package loader

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/heap"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/launch"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

const (
	relocationAbsolute64 = 3  // R_AMDGPU_ABS64
	relocationRelative64 = 13 // R_AMDGPU_RELATIVE64
)

// Module is a loaded code object.
type Module struct {
	// Image holds its code and variables.
	Image *heap.Block
	Code  *launch.Code
	// Symbols have addresses for values.
	Symbols []elf.Symbol
	// Kernels are found by the name of their descriptor's symbol.
	Kernels map[string]*codeobject.Kernel
}

// image is a code object on its way into device memory.
type image struct {
	address uint64
	data    []byte
	outside map[string]uint64
}

// Load places and relocates a code object for one device. outside holds the addresses of the
// variables that it may leave undefined.
func Load(memory *heap.Heap, object *codeobject.CodeObject, device int, outside map[string]uint64, checks []check.Check) (*Module, error) {
	file, err := elf.NewFile(bytes.NewReader(object.Image))
	if err != nil {
		return nil, err
	}
	if file.Type != elf.ET_DYN {
		return nil, fmt.Errorf("the code object is not linked")
	}
	if object.Version < 4 {
		return nil, fmt.Errorf("code-object version %d is not emulated; compile for version 4 or later", object.Version)
	}
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return nil, err
	}
	var size uint64
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			size = max(size, segment.Vaddr+segment.Memsz)
		}
	}
	// Scalar loads of a constant may be widened to the end of its cache line.
	block, err := memory.OnDevice(device, max(size+63, 64)&^63, "a code object")
	if err != nil {
		return nil, err
	}
	block.Allow(^uint32(0)) // the runtime never asks for access to a peer's variables
	block.MarkWritten(block.Address, block.Size)
	loaded := image{block.Address, block.Storage.Bytes(0, block.Size), outside}
	if err := loaded.fill(file, symbols); err != nil {
		memory.Free(block)
		return nil, err
	}
	module := &Module{Image: block, Code: launch.NewCode(object.Target.Processor, loaded.address, loaded.data, &report.Object{File: object.Image}, checks), Kernels: map[string]*codeobject.Kernel{}}
	for i, kernel := range object.Kernels {
		module.Kernels[kernel.Symbol] = &object.Kernels[i]
	}
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF && elf.ST_TYPE(symbol.Info) == elf.STT_OBJECT {
			symbol.Value += block.Address
			module.Symbols = append(module.Symbols, symbol)
		}
	}
	return module, nil
}

func (image *image) fill(file *elf.File, symbols []elf.Symbol) error {
	clear(image.data)
	for _, segment := range file.Progs {
		if segment.Type != elf.PT_LOAD {
			continue
		}
		if size := uint64(len(image.data)); segment.Vaddr > size || segment.Filesz > size-segment.Vaddr {
			return fmt.Errorf("a segment lies outside the code object")
		}
		if _, err := io.ReadFull(segment.Open(), image.data[segment.Vaddr:][:segment.Filesz]); err != nil {
			return err
		}
	}
	section := file.Section(".rela.dyn")
	if section == nil {
		return nil
	}
	data, err := section.Data()
	if err != nil {
		return err
	}
	relocations := make([]elf.Rela64, len(data)/binary.Size(elf.Rela64{}))
	if _, err := binary.Decode(data, binary.LittleEndian, relocations); err != nil {
		return err
	}
	for _, relocation := range relocations {
		if err := image.relocate(relocation, symbols); err != nil {
			return err
		}
	}
	return nil
}

func (image *image) relocate(relocation elf.Rela64, symbols []elf.Symbol) error {
	value := image.address + uint64(relocation.Addend)
	switch kind, index := elf.R_TYPE64(relocation.Info), int(elf.R_SYM64(relocation.Info)); {
	case kind == relocationAbsolute64 && index >= 1 && index <= len(symbols):
		symbol := symbols[index-1]
		if symbol.Section != elf.SHN_UNDEF {
			value += symbol.Value
		} else if address, defined := image.outside[symbol.Name]; defined {
			value = address + uint64(relocation.Addend)
		} else {
			return fmt.Errorf("device symbol %s is undefined", symbol.Name)
		}
	case kind != relocationRelative64:
		return fmt.Errorf("relocation type %d is not emulated", kind)
	}
	if relocation.Off > uint64(len(image.data))-8 {
		return fmt.Errorf("a relocation lies outside the code object")
	}
	binary.LittleEndian.PutUint64(image.data[relocation.Off:], value)
	return nil
}
