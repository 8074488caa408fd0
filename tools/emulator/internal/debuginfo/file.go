// Package debuginfo finds the source of machine code, in code objects and in the host's programs.
// What a file lacks or has damaged is left out of the answers. Nothing here is safe for concurrent use.
package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"slices"
	"sort"
)

// Line is a place in a source file. Its Number is 0 if that is not known.
type Line struct {
	File   string
	Number int
}

// Frame is a function that was running.
type Frame struct {
	Function string
	Line
	// Near says that the instruction has no line of its own, and that this is a neighbour's.
	Near bool
	// Offset is from the start of the function, for a frame with no File.
	Offset uint64
	// Binary is the host's file that holds the code.
	Binary string
}

// File is an ELF file.
type File struct {
	elf     *elf.File
	symbols []elf.Symbol // by address
	dwarf   *dwarf.Data
	units   []*unit

	byIdentity map[identity]*elf.Symbol
}

// NewFile reads the symbols and the list of compilation units.
func NewFile(contents *elf.File) *File {
	f := &File{elf: contents}
	symbols, err := contents.Symbols()
	if err != nil {
		symbols, _ = contents.DynamicSymbols()
	}
	f.symbols = slices.DeleteFunc(symbols, func(s elf.Symbol) bool {
		kind := elf.ST_TYPE(s.Info)
		return s.Size == 0 || s.Section == elf.SHN_UNDEF || kind != elf.STT_FUNC && kind != elf.STT_OBJECT
	})
	slices.SortStableFunc(f.symbols, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	if f.dwarf, err = contents.DWARF(); err != nil {
		return f
	}
	for reader := f.dwarf.Reader(); ; reader.SkipChildren() {
		entry, _ := reader.Next()
		if entry == nil {
			return f
		}
		f.units = append(f.units, &unit{data: f.dwarf, entry: entry, ranges: rangesOf(f.dwarf, entry)})
	}
}

// HasLines tells whether any of the file was compiled with line tables.
func (f *File) HasLines() bool { return len(f.units) > 0 }

// Symbol returns the function or variable that holds an address, or nil.
func (f *File) Symbol(address uint64) *elf.Symbol {
	i := sort.Search(len(f.symbols), func(i int) bool { return f.symbols[i].Value > address }) - 1
	if i < 0 || address-f.symbols[i].Value >= f.symbols[i].Size {
		return nil
	}
	return &f.symbols[i]
}

// Frames returns the function that holds an instruction, after those that are inlined there.
func (f *File) Frames(pc uint64) []Frame {
	var frames []Frame
	if u := f.unitAt(pc); u != nil {
		frames = u.frames(pc)
	}
	if frames == nil {
		frames = []Frame{{Offset: pc}}
	}
	if symbol := f.Symbol(pc); symbol != nil {
		outermost := &frames[len(frames)-1]
		outermost.Function, outermost.Offset = NameOf(symbol.Name).Qualified, pc-symbol.Value
	}
	return frames
}

func (f *File) unitAt(pc uint64) *unit {
	for _, u := range f.units {
		if u.ranges.hold(pc) {
			return u.read()
		}
	}
	return nil
}

type ranges [][2]uint64

// rangesOf leaves out the code that the linker has dropped, which it gives the address 0 or 1.
func rangesOf(data *dwarf.Data, entry *dwarf.Entry) ranges {
	all, _ := data.Ranges(entry)
	return slices.DeleteFunc(all, func(r [2]uint64) bool { return r[0] <= 1 })
}

func (r ranges) hold(pc uint64) bool {
	return slices.ContainsFunc(r, func(r [2]uint64) bool { return r[0] <= pc && pc < r[1] })
}
