package check

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

const slots = 8

// Slot is a check's index into Notes.
type Slot int

var slotsTaken Slot

// NewSlot is for the initialisers of packages' variables.
func NewSlot() Slot {
	if slotsTaken++; slotsTaken > slots {
		panic("there are more checks than slots")
	}
	return slotsTaken - 1
}

// Bit is the check's bit in Wave.Traced.
func (s Slot) Bit() uint8 { return 1 << s }

// Code is a loaded code object.
type Code interface {
	// Decode takes an address in the code object.
	Decode(pc uint64) (*isa.Inst, error)
	Object() *report.Object
}

// Site is an instruction in a block. One that is in several blocks has a site in each.
type Site struct {
	Inst  *isa.Inst
	PC    uint64 // in the code object
	Notes [slots]any
	// Marked has the bit of each check that wants Step here in all waves, and Guarded that of each
	// which does in a wave that it has Armed. Prepare sets them.
	Marked, Guarded uint8
}

// Block is instructions that a wave always runs from the first to the last.
type Block struct {
	Code  Code
	Sites []*Site
}
