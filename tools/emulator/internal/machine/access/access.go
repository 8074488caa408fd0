// Package access describes which bytes an instruction is about to reach.
package access

import (
	"math/bits"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// Kind is what an access does.
type Kind uint8

// The kinds. An Update is an atomic read-modify-write.
const (
	Load Kind = iota
	Store
	Update
)

// Space is a kind of memory.
type Space uint8

// The spaces. Device is all that has a 64-bit address. Each lane has its own Scratch, from address 0.
const (
	Device Space = iota
	LDS
	Scratch
)

// NoRegister stands for a register that an access lacks.
const NoRegister = isa.CodeCount

// Shape is what all lanes of an access have in common. A load straight to LDS is a Load and then a
// Store, and neither has a register.
type Shape struct {
	Kind Kind
	// Scalar says that the wave makes it as a whole. It then has lane 0 alone.
	Scalar bool
	// Coherent says that it has a bit that may make it pass the caches.
	Coherent bool
	// To and From are the first registers that it loads and stores.
	To, From isa.Code
	// Shift is 16 where it uses the high half of a register.
	Shift uint8
	Size  uint64 // bytes for each lane
}

// Access is the part of an instruction's work that lies in one space, and in one region. Lanes that
// are out of range are in none.
type Access struct {
	Shape
	Space  Space
	Region *space.Region // nil outside Device
	// A lane's address is Base plus its offset.
	Base uint64
	// Its lanes may be a register, so they hold only until the instruction runs.
	simd.Offsets

	// IsRow says that it is known to be one run.
	IsRow bool

	runs   []Run
	copied simd.Vector
}

// Address is where a lane's bytes start.
func (a *Access) Address(lane int) uint64 { return a.Base + uint64(a.Lanes[lane]) }

// Bounds returns the lowest address and the end of the highest lane.
func (a *Access) Bounds() (start, end uint64) {
	return a.Base + uint64(a.Lowest), a.Base + uint64(a.Highest) + a.Size
}

// Run is the bytes of neighbouring lanes that lie end to end.
type Run struct {
	Address uint64
	Size    uint32
	Lane    uint8 // the first
}

// Runs covers all bytes of the access. A lane with the address of the one before it may be left out.
func (a *Access) Runs() []Run {
	if len(a.runs) > 0 {
		return a.runs
	}
	if a.IsRow {
		lane := bits.TrailingZeros64(a.Mask)
		a.runs = append(a.runs, Run{a.Address(lane), a.Highest - a.Lowest + uint32(a.Size), uint8(lane)})
		return a.runs
	}
	paired := a.Mask & (a.Mask << 1)
	follows := simd.Steps(a.Lanes, uint32(a.Size)) & paired
	if a.Highest-a.Lowest >= 1<<31 { // a sum may have wrapped
		follows = 0
	}
	var repeats uint64
	if paired&^follows != 0 {
		repeats = simd.Steps(a.Lanes, 0) & paired
	}
	for starts := a.Mask &^ follows; starts != 0; starts &= starts - 1 {
		lane := bits.TrailingZeros64(starts)
		count := 1 + bits.TrailingZeros64(^(follows >> lane >> 1))
		if count > 1 || repeats>>lane&1 == 0 {
			a.runs = append(a.runs, Run{a.Address(lane), uint32(count) * uint32(a.Size), uint8(lane)})
		}
	}
	return a.runs
}

// List is the accesses of one instruction. It reuses its memory.
type List struct {
	All []*Access
}

// Reset empties the list.
func (l *List) Reset() { l.All = l.All[:0] }

// Add appends an access, and returns it.
func (l *List) Add(shape *Shape, in Space, region *space.Region, base uint64, at simd.Offsets) *Access {
	count := len(l.All)
	if count == cap(l.All) {
		l.All = append(l.All, nil)
	}
	if l.All = l.All[:count+1]; l.All[count] == nil {
		l.All[count] = new(Access)
	}
	a := l.All[count]
	a.Shape, a.Space, a.Region, a.Base, a.runs = *shape, in, region, base, a.runs[:0]
	a.Lanes, a.Mask, a.Lowest, a.Highest = at.Lanes, at.Mask, at.Lowest, at.Highest
	a.IsRow = at.Lowest == at.Highest
	return a
}

// Detach copies the offsets of the accesses from an index on, so that their vector can be used again.
func (l *List) Detach(first int) {
	for _, a := range l.All[first:] {
		a.copied.Copy(a.Lanes)
		a.Lanes = &a.copied
	}
}
