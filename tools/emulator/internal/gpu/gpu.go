// Package gpu lists the GPUs that the emulator can be, and how they differ.
package gpu

import "strings"

// GPU is one row of the table. Code asks a row for a property, and never looks at its name.
type GPU struct {
	Name    string // LLVM's processor
	Product string
	Board   Board

	// The target features that it has, each of which a device runs with or without.
	HasSRAMECC, HasXNACK bool

	Lanes        int    // of a wave
	MaxWorkItems uint64 // of a workgroup
	LDSSize      uint64 // in bytes, the most that a workgroup can have

	// ArchitectedScratch: the hardware gives each wave its scratch memory, and a scratch
	// instruction has a bit that says whether it has a vector address.
	ArchitectedScratch bool
	// ScopedCaches: a memory instruction's cache bits are sc0, nt and sc1, not glc, slc and scc.
	ScopedCaches bool
	// FlatLDSBit: a bit, not the opcode, makes a global or scratch load write to LDS.
	FlatLDSBit bool
	// Chiplets: a hardware register, XCC_ID, says on which die a wave runs.
	Chiplets bool
	// FlushesHalfProducts: MFMA and dot products take denormal f16 and bf16 inputs as zero, in any mode.
	FlushesHalfProducts bool
	// NegatesF64Matrices: the BLGP field of an f64 MFMA holds the signs of A, B and C.
	NegatesF64Matrices bool

	// OverlapsVALU: a vector instruction may start before the last one's result can be forwarded to
	// it, so more pairs of them need wait states.
	OverlapsVALU bool
	// SeparateXDL: MFMA on inputs narrower than f32 has a unit of its own, with other timing.
	SeparateXDL bool
	// StoreDataWaits is the wait states after a store of more than 8 bytes until its data may change.
	StoreDataWaits int
}

// The rows.
var (
	GFX90A = &GPU{
		Name: "gfx90a", Product: "AMD Instinct MI210", Board: mi210,
		HasSRAMECC: true, HasXNACK: true,
		Lanes: 64, MaxWorkItems: 1024, LDSSize: 64 << 10,
		FlatLDSBit: true, FlushesHalfProducts: true,
		StoreDataWaits: 1,
	}
	GFX942 = &GPU{
		Name: "gfx942", Product: "AMD Instinct MI300X", Board: mi300x,
		HasSRAMECC: true, HasXNACK: true,
		Lanes: 64, MaxWorkItems: 1024, LDSSize: 64 << 10,
		ArchitectedScratch: true, ScopedCaches: true, Chiplets: true, NegatesF64Matrices: true,
		OverlapsVALU: true, SeparateXDL: true, StoreDataWaits: 2,
	}
)

// All has every row, the default first.
var All = []*GPU{GFX90A, GFX942}

func (g *GPU) String() string { return g.Name }

// Find returns the GPU of a name such as "gfx90a", or nil.
func Find(name string) *GPU {
	for _, g := range All {
		if g.Name == name {
			return g
		}
	}
	return nil
}

// Names lists the GPUs for a message: "gfx90a or gfx942".
func Names() string {
	var names []string
	for _, g := range All {
		names = append(names, g.Name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
