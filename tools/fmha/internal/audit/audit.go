// Package audit checks that an attention library loads on any Linux with glibc 2.28 and no ROCm,
// and shows nothing but its C ABI.
package audit

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"
)

const (
	exportPrefix     = "rfa_"
	newestGlibcMinor = 28
)

var glibcLibraries = []string{"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2"}

// Faults returns one sentence for each broken promise of the shared library at path.
func Faults(path string) ([]string, error) {
	library, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	defer library.Close()
	needed, err := library.ImportedLibraries()
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	symbols, err := library.DynamicSymbols()
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	faults := slices.Concat(importFaults(symbols), exportFaults(symbols))
	for _, name := range needed {
		if !slices.Contains(glibcLibraries, name) {
			faults = append(faults, fmt.Sprintf("it needs %s, which is no part of glibc", name))
		}
	}
	// Without a PT_GNU_STACK header the loader assumes an executable stack.
	if !slices.ContainsFunc(library.Progs, func(p *elf.Prog) bool {
		return p.Type == elf.PT_GNU_STACK && p.Flags&elf.PF_X == 0
	}) {
		faults = append(faults, "it asks for an executable stack")
	}
	return faults, nil
}

func importFaults(symbols []elf.Symbol) (faults []string) {
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF {
			continue
		}
		if symbol.Version == "" {
			// The C runtime's start files test weak symbols such as __gmon_start__ before use.
			if elf.ST_BIND(symbol.Info) != elf.STB_WEAK {
				faults = append(faults, "it leaves "+symbol.Name+" undefined")
			}
			continue
		}
		var minor int
		if _, err := fmt.Sscanf(symbol.Version, "GLIBC_2.%d", &minor); err != nil || minor > newestGlibcMinor {
			faults = append(faults, fmt.Sprintf("it needs %s@%s, which glibc 2.%d lacks",
				symbol.Name, symbol.Version, newestGlibcMinor))
		}
	}
	return faults
}

func exportFaults(symbols []elf.Symbol) (faults []string) {
	exportsABI := false
	for _, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF || elf.ST_BIND(symbol.Info) == elf.STB_LOCAL {
			continue
		}
		if strings.HasPrefix(symbol.Name, exportPrefix) {
			exportsABI = true
		} else {
			faults = append(faults, "it exports "+symbol.Name+", which is no part of the C ABI")
		}
	}
	if !exportsABI {
		faults = append(faults, "it exports no "+exportPrefix+" function")
	}
	return faults
}
