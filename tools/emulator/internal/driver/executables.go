package driver

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/streams"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/loader"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/queue"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// executable has one code object at most, which is all that the HIP runtime loads into one.
type executable struct {
	variables map[string]uint64 // defined by the runtime
	module    *loader.Module
}

func (d *Driver) executable(handle uint64) *executable {
	if d.executables[handle] == nil {
		d.executables[handle] = &executable{variables: map[string]uint64{}}
	}
	return d.executables[handle]
}

func (d *Driver) load(e *executable, a agent, code []byte) (message, error) {
	if e.module != nil {
		return message{}, fmt.Errorf("a second code object in one executable is not emulated")
	}
	object, err := codeobject.Select(code, d.devices[a.device()].target)
	if err == nil {
		e.module, err = loader.Load(d.Heap, object, a.device(), e.variables, d.checks)
	}
	if err != nil {
		return message{}, explained(invalidCodeObject, err)
	}
	d.reporter.Loaded(e.module.Image.Address, e.module.Code.Object())
	d.track(&e.module.Image.Region, streams.OnDevice)
	symbols := e.module.Symbols
	slices.SortFunc(symbols, func(a, b elf.Symbol) int { return strings.Compare(a.Name, b.Name) })
	records := make([]protocol.Symbol, len(symbols))
	var names []byte
	for i, symbol := range symbols {
		following := (len(records) - i) * binary.Size(records[i])
		r := &records[i]
		*r = protocol.Symbol{Address: symbol.Value, Size: symbol.Size, NameOffset: uint32(following + len(names)), NameLength: uint32(len(symbol.Name))}
		names = append(append(names, symbol.Name...), 0)
		if k := e.module.Kernels[symbol.Name]; k != nil {
			r.IsKernel, r.ArgumentsSize, r.ArgumentsAlignment = 1, k.ArgumentsSize, k.ArgumentsAlignment
			r.GroupSize, r.ScratchSize = k.LDSSize, k.ScratchSize
			if k.DynamicStack {
				r.DynamicStack = 1
			}
			kernel := &queue.Kernel{Kernel: report.Kernel{Name: k.Name, Object: e.module.Code.Object()}, Code: e.module.Code, Hidden: map[string]uint32{}}
			for _, argument := range k.Arguments {
				if kind, hidden := strings.CutPrefix(argument.Kind, "hidden_"); hidden {
					kernel.Hidden[kind] = argument.Offset
				}
			}
			d.Kernels.Store(symbol.Value, kernel)
		}
	}
	reply, err := encoded(records)
	reply.Words[0], reply.Payload = uint64(len(records)), append(reply.Payload, names...)
	return reply, err
}

func (d *Driver) unload(handle uint64) {
	if module := d.executable(handle).module; module != nil {
		for _, symbol := range module.Symbols {
			d.Kernels.Delete(symbol.Value)
		}
		d.reporter.Loaded(module.Image.Address, nil)
		d.Heap.Free(module.Image)
	}
	delete(d.executables, handle)
}
