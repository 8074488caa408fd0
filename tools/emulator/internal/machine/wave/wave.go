// Package wave holds the state of one wavefront, which instructions read and change.
package wave

import (
	"math/bits"
	"unsafe"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// MaxLanes is the width of the widest wave.
const MaxLanes = simd.Lanes

// Vector is one vector register. The lanes that a narrow wave lacks may hold anything.
type Vector = simd.Vector

// Op runs one instruction on a wave. It is made once for each instruction of a code object and runs
// on many cores at once, so it keeps its temporaries in the wave. It reports faults with Fail.
type Op func(w *Wave)

// Fields of the MODE register.
const (
	ModeRound32    = 0 // shift of 2 bits: to nearest even, up, down, to zero
	ModeRound64    = 2 // the same for f64 and f16
	ModeDenormal32 = 4 // shift of 2 bits: bit 0 allows denormal inputs, bit 1 denormal results
	ModeDenormal64 = 6 // the same for f64 and f16
	ModeDX10Clamp  = 1 << 8
	ModeIEEE       = 1 << 9
	ModeFP16Ovfl   = 1 << 23
	ModeGPRIndex   = 1 << 27
)

// The high halves of the flat addresses of LDS and scratch memory. No host address has them.
const (
	SharedAperture  = 0x10000
	PrivateAperture = 0x20000
)

// Wave is the state of a wavefront.
type Wave struct {
	V    [512]Vector // VGPRs, then accumulator registers
	Temp [33]Vector  // for use within one instruction
	S    [128]uint32 // indexed by isa.Code, so VCC, M0 and EXEC are here too
	SCC  bool
	Mode uint32
	PC   uint64 // of the next instruction, while one runs

	absent uint64 // the lanes that a narrow wave lacks

	Memory  *space.Cursor
	LDS     []byte // the workgroup's
	Scratch Scratch
	Clock   uint64 // instructions run so far
	SRAMECC bool   // the device's
}

// SetLanes makes the wave 32 or 64 lanes wide. A new wave has 64.
func (w *Wave) SetLanes(count int) { w.absent = ^uint64(0) << count }

// Lanes is the wave's width.
func (w *Wave) Lanes() int { return bits.TrailingZeros64(w.absent) }

// AllLanes is the mask of the wave without divergence.
func (w *Wave) AllLanes() uint64 { return ^w.absent }

// pair is one access, since the host is slow to load 8 bytes that it has just stored as two halves.
func (w *Wave) pair(code isa.Code) *uint64 {
	return (*uint64)(unsafe.Pointer(&w.S[min(code, isa.Exec)]))
}

// Pair reads two scalar registers.
func (w *Wave) Pair(code isa.Code) uint64 { return *w.pair(code) }

// SetPair writes two scalar registers.
func (w *Wave) SetPair(code isa.Code, value uint64) { *w.pair(code) = value }

// FillScalars sets every scalar register.
func (w *Wave) FillScalars(value uint32) { simd.Fill((*[2]Vector)(unsafe.Pointer(&w.S))[:], value) }

// Mask reads a bit for each lane from scalar registers: one of them in a narrow wave, or else two.
func (w *Wave) Mask(code isa.Code) uint64 { return w.Pair(code) &^ w.absent }

// SetMask writes what Mask reads.
func (w *Wave) SetMask(code isa.Code, mask uint64) {
	if w.absent == 0 {
		w.SetPair(code, mask)
	} else {
		w.S[code&127] = uint32(mask)
	}
}

// Exec is the mask of active lanes.
func (w *Wave) Exec() uint64 { return w.Mask(isa.Exec) }

// SetExec changes the mask of active lanes.
func (w *Wave) SetExec(mask uint64) { w.SetMask(isa.Exec, mask) }

// AllActive tells whether no lane is masked out.
func (w *Wave) AllActive() bool { return w.Pair(isa.Exec)|w.absent == ^uint64(0) }

// VCC is the vector condition code.
func (w *Wave) VCC() uint64 { return w.Mask(isa.VCC) }

// Write copies some lanes into a register.
func (w *Wave) Write(register, from *Vector, lanes uint64) {
	if lanes == w.AllLanes() {
		register.Copy(from)
	} else {
		register.Merge(from, lanes)
	}
}
