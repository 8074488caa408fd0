// Spills writes the spill report of a flash_attention_library. Only build actions run it.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/attention/disassembly"
	"github.com/rules-rocm/rules_rocm/tools/attention/kernelname"
	"github.com/rules-rocm/rules_rocm/tools/attention/spills/internal/loop"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/listing"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "spills:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 4 {
		return errors.New("usage: spills REPORT OBJDUMP MCA CODE_OBJECT [CODE_OBJECT ...]")
	}
	var rows []row
	for _, path := range args[3:] {
		found, err := rowsOf(path, args[1], args[2])
		if err != nil {
			return err
		}
		rows = append(rows, found...)
	}
	// Bazel discards the outputs of an action that fails, so a plain write leaves no partial file.
	return os.WriteFile(args[0], report(rows), 0o644)
}

func rowsOf(path, objdump, mca string) (rows []row, err error) {
	found, err := listing.Read(path)
	if err != nil {
		return nil, err
	}
	batch := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	for _, object := range found.CodeObjects {
		estimates, err := estimate(path, objdump, mca, object.Architecture)
		if err != nil { // Not every ROCm has llvm-mca, and a library is whole without the figures.
			fmt.Fprintf(os.Stderr, "warning: the spill report has no cycles for %s: %v\n", batch, err)
		}
		for _, kernel := range object.Kernels {
			rows = append(rows, row{kernel, estimates[kernel.Name], object.Architecture, batch, kernelname.Readable(kernel.Name)})
		}
	}
	return rows, nil
}

// estimate returns the figures of each kernel that has a main loop, by its symbol.
func estimate(path, objdump, mca, arch string) (map[string]loop.Estimate, error) {
	if strings.HasPrefix(arch, "gfx1") {
		return nil, nil // llvm-mca has no timing for RDNA's matrix instructions.
	}
	functions, err := disassembly.Of(objdump, path)
	var (
		symbols []string
		loops   [][]disassembly.Instruction
	)
	for _, f := range functions {
		if turn := loop.Main(f); turn != nil {
			symbols, loops = append(symbols, f.Symbol), append(loops, turn)
		}
	}
	if len(loops) == 0 {
		return nil, err
	}
	estimates, err := loop.Model(mca, arch, loops)
	bySymbol := map[string]loop.Estimate{}
	for i, e := range estimates {
		bySymbol[symbols[i]] = e
	}
	return bySymbol, err
}
