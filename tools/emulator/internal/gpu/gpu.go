// Package gpu lists the GPUs that the emulator can be, and how they differ.
package gpu

import "strings"

// Generation is a way to encode instructions.
type Generation uint8

// The generations. CDNA is GFX9, RDNA 3 is GFX11 and RDNA 4 is GFX12.
const (
	GFX9 Generation = iota
	GFX11
	GFX12
)

// GPU is one row of the table. Code asks a row for a property, and never looks at its name.
type GPU struct {
	Name  string // LLVM's processor
	Board Board

	Generation Generation
	// Opcodes is the name of the GPU whose opcodes it has.
	Opcodes string

	// NeedsROCm7: older HIP runtimes do not list it.
	NeedsROCm7 bool

	// The target features that it has, each of which a device runs with or without.
	HasSRAMECC, HasXNACK bool

	Lanes int // of a wave
	// Wide is the same GPU as a kernel with 64 lanes sees it.
	Wide         *GPU
	MaxWorkItems uint64 // of a workgroup
	LDSSize      uint64 // in bytes, the most that a workgroup can have

	// SeparateAccumulators: only MFMA and copies reach the accumulator registers, which are as many as the VGPRs.
	SeparateAccumulators bool
	// SeparateWorkItemIDs: a wave starts with x, y and z in three registers, not in one.
	SeparateWorkItemIDs bool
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
	// OCPFloats: 8-bit floats are those of the Open Compute Project, not AMD's own.
	OCPFloats bool

	// OverlapsVALU: a vector instruction may start before the last one's result can be forwarded to
	// it, so more pairs of them need wait states.
	OverlapsVALU bool
	// SeparateXDL: MFMA on inputs narrower than f32 has a unit of its own, with other timing.
	SeparateXDL bool
	// XDLDelay is the wait states, beyond its passes, until such an MFMA's result can be read.
	XDLDelay int
	// StoreDataWaits is the wait states after a store of more than 8 bytes until its data may change.
	StoreDataWaits int
	// LateTranscendentals: the vector ALU does not wait for the result of v_exp and its like.
	LateTranscendentals bool
}

// The rows that others are derived from, or that stand for a generation in tests.
var (
	GFX908 = cdna("gfx908", mi100, GPU{SeparateAccumulators: true, SeparateWorkItemIDs: true, FlatLDSBit: true, XDLDelay: 2, StoreDataWaits: 1})
	GFX90A = cdna("gfx90a", mi210, GPU{FlatLDSBit: true, FlushesHalfProducts: true, XDLDelay: 3, StoreDataWaits: 1})
	GFX942 = cdna("gfx942", mi300x, GPU{
		ArchitectedScratch: true, ScopedCaches: true, Chiplets: true, NegatesF64Matrices: true,
		OverlapsVALU: true, SeparateXDL: true, XDLDelay: 3, StoreDataWaits: 2,
	})
	GFX950 = func() *GPU {
		g := cdna("gfx950", mi355x, *GFX942)
		g.LDSSize, g.OCPFloats, g.XDLDelay, g.NeedsROCm7 = 160<<10, true, 4, true
		return g
	}()
	GFX1100 = rdna("gfx1100", rx7900, GPU{Generation: GFX11, Opcodes: "gfx1100", LateTranscendentals: true})
	GFX1151 = rdna("gfx1151", radeon8060s, GPU{Generation: GFX11, Opcodes: "gfx1151"})
	GFX1201 = rdna("gfx1201", rx9070, GPU{Generation: GFX12, Opcodes: "gfx1201", OCPFloats: true})
)

// All has every row, the default first.
var All = []*GPU{
	GFX90A, GFX942, GFX950, GFX908,
	GFX1100, rdna("gfx1101", rx7800, *GFX1100), rdna("gfx1102", rx7600, *GFX1100), rdna("gfx1103", radeon780m, *GFX1100),
	rdna("gfx1150", radeon890m, *GFX1151), GFX1151,
	rdna("gfx1200", rx9060, *GFX1201), GFX1201,
}

func cdna(name string, board Board, g GPU) *GPU {
	g.Name, g.Opcodes, g.Board, g.HasSRAMECC, g.HasXNACK = name, name, board, true, true
	g.Lanes, g.Wide, g.MaxWorkItems, g.LDSSize = 64, &g, 1024, 64<<10
	return &g
}

func rdna(name string, board Board, g GPU) *GPU {
	g.Name, g.Board, g.ArchitectedScratch = name, board, true
	g.Lanes, g.Wide, g.MaxWorkItems, g.LDSSize = 32, new(GPU), 1024, 64<<10
	*g.Wide = g
	g.Wide.Lanes = 64
	return &g
}

// IsRDNA tells a Radeon from an Instinct.
func (g *GPU) IsRDNA() bool { return g.Generation != GFX9 }

// MarksAtomicStores tells whether an atomic store is another instruction than a plain one.
func (g *GPU) MarksAtomicStores() bool { return g.ScopedCaches || g.Generation == GFX12 }

// WithLanes is the row for a kernel that has waves of some width.
func (g *GPU) WithLanes(count int) *GPU {
	if count == 64 {
		return g.Wide
	}
	return g
}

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

// Names lists the GPUs for a message.
func Names() string {
	var names []string
	for _, g := range All {
		names = append(names, g.Name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
