package isa

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

//go:embed opcodes.txt
var opcodeTable string

// slot is an operand of an opcode.
type slot struct {
	field string // such as "dst", "src0" or "vccin"
	// class is 's', 'v', 'a' or 'h', for half a VGPR. A source that may be scalar or not is one of the last three.
	class  byte
	dwords uint8
	fact   string // a source's type, or "read" for a destination
}

// form is what an opcode looks like.
type form struct {
	mnemonic string // with _e32 or _e64 where LLVM prints it
	name     string
	slots    []slot // in the assembler's order
	long     *form  // the same opcode in VOP3, if it is there
}

// slot returns one of no dwords for a field that the opcode lacks.
func (f *form) slot(field string) slot {
	for _, s := range f.slots {
		if s.field == field {
			return s
		}
	}
	return slot{}
}

func (f *form) dwords(field string) uint8 { return f.slot(field).dwords }

func (f *form) bareMnemonic() string {
	return strings.TrimSuffix(strings.TrimSuffix(f.mnemonic, "_e32"), "_e64")
}

type formKey struct {
	family Family
	opcode uint16
}

var typeNames = map[string]Type{
	"b32": B32, "i16": I16, "f16": F16, "f16x2": PackedF16, "bf16": BF16, "bf16x2": PackedBF16, "i64": I64, "f64": F64,
}

func parseForm(g *gpu.GPU, words []string) *form {
	f := &form{mnemonic: words[0]}
	if f.name = f.bareMnemonic(); g.IsRDNA() {
		f.name = oldName(f.name)
	}
	for _, word := range words[1:] {
		field, rest, _ := strings.Cut(word, ":")
		shape, fact, _ := strings.Cut(rest, ":")
		size, wide, differs := strings.Cut(shape[1:], "/")
		if differs && g.Lanes == 64 {
			size = wide
		}
		dwords, _ := strconv.Atoi(size)
		f.slots = append(f.slots, slot{field, shape[0], uint8(dwords), fact})
	}
	return f
}

var formTables sync.Map // by *gpu.GPU

func formsOf(g *gpu.GPU) map[formKey]*form {
	known, found := formTables.Load(g)
	if !found {
		known, _ = formTables.LoadOrStore(g, readForms(g))
	}
	return known.(map[formKey]*form)
}

func readForms(g *gpu.GPU) map[formKey]*form {
	all, long := map[formKey]*form{}, map[string]*form{}
	for row := range strings.Lines(opcodeTable) {
		owners, rest, _ := strings.Cut(row, " ")
		if !slices.Contains(strings.Split(owners, ","), strings.TrimPrefix(g.Opcodes, "gfx")) {
			continue
		}
		words := strings.Fields(rest)
		family := Family(slices.Index(familyNames[:], words[0]))
		opcode, _ := strconv.Atoi(words[1])
		f := parseForm(g, words[2:])
		if all[formKey{family, uint16(opcode)}] = f; family == VOP3 {
			long[f.name] = f
		}
	}
	for _, f := range all {
		f.long = long[f.name]
	}
	if g.Lanes == 32 {
		addDualForms(g, all)
	}
	return all
}

func (f *form) sourceType(s slot) Type {
	switch {
	case s.field == "literal":
		s = f.slot("src0")
	case s.fact == "" && f.long != nil: // SDWA allows a constant where the short encoding does not
		s.fact = f.long.slot(s.field).fact
	}
	switch {
	case s.fact == "" && s.dwords == 2:
		return I64
	case s.fact == "" && s.class == 'h':
		return I16
	}
	return typeNames[s.fact]
}
