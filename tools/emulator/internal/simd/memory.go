package simd

import (
	"math"
	"math/bits"
	"unsafe"
)

// Offsets says where in some memory the lanes in a mask lead.
type Offsets struct {
	Lanes           *Vector
	Mask            uint64
	Lowest, Highest uint32
}

// Survey finds the range of the lanes in a mask, which must not be empty. They must not change before
// the last use of the result, though that use may load into them.
func Survey(lanes *Vector, mask uint64) Offsets {
	o := Offsets{lanes, mask, math.MaxUint32, 0}
	if o.Whole() && Available() {
		both := run(kernels[bounds], nil, unsafe.Pointer(lanes), nil, nil, mask, 0)
		return Offsets{lanes, mask, uint32(both), uint32(both >> 32)}
	}
	for ; mask != 0; mask &= mask - 1 {
		offset := lanes[bits.TrailingZeros64(mask)%Lanes]
		o.Lowest, o.Highest = min(o.Lowest, offset), max(o.Highest, offset)
	}
	return o
}

// Whole tells whether the mask is the first 16, 32, 48 or 64 lanes, and the offsets are too close to
// follow each other by wrapping around.
func (o Offsets) Whole() bool {
	return o.Mask&(o.Mask+1) == 0 && o.Mask&0x0001_0001_0001_0001*0xffff == o.Mask && o.Highest-o.Lowest < 1<<31
}

// Of is a lane's distance from the lowest offset.
func (o Offsets) Of(lane int) uint32 { return o.Lanes[lane] - o.Lowest }

// Span is the size of the memory that the lanes reach, if each takes size bytes.
func (o Offsets) Span(size uint64) uint64 { return uint64(o.Highest-o.Lowest) + size }

// Mover is a kernel that loads or stores some words in each lane.
type Mover Kernel

// NewMover returns 0 unless there are kernels and size is 4, 8 or 16 bytes. Where the lanes of a store
// overlap, the later one counts.
func NewMover(stores bool, size uint64) Mover {
	op := gatherWords
	if stores {
		op = scatterWords
	}
	if size != 4 && size != 8 && size != 16 {
		return 0
	}
	return Mover(kernels[op+Op(size/8)])
}

// Move checks nothing: the offsets must be Whole, and their Span must be there from lowest on.
func (m Mover) Move(registers *Vector, lowest *byte, o Offsets) {
	run(Kernel(m), unsafe.Pointer(registers), unsafe.Pointer(o.Lanes), unsafe.Pointer(lowest), nil, o.Mask, o.Lowest)
}

// Consecutive tells whether each lane of low is 4 more than the one before, and all of high are equal.
// It needs kernels.
func Consecutive(low, high *Vector) bool {
	return run(kernels[consecutive], nil, unsafe.Pointer(low), unsafe.Pointer(high), nil, 0, 0) != 0
}

// In is the vector that memory starts with.
func In(memory []byte) *Vector { return (*Vector)(unsafe.Pointer((*[4 * Lanes]byte)(memory))) }

// Permute gives each lane of d the word at its offset, in bytes, into another vector. It needs kernels.
func Permute(d, from, offsets *Vector) {
	run(kernels[gatherWords], unsafe.Pointer(d), unsafe.Pointer(offsets), unsafe.Pointer(from), nil, math.MaxUint64, 0)
}

// Steps returns the lanes whose offset is size more than that of the lane before.
func Steps(offsets *Vector, size uint32) (lanes uint64) {
	if k := kernels[steps]; k != 0 {
		return run(k, nil, unsafe.Pointer(offsets), nil, nil, 0, size)
	}
	for lane := 1; lane < Lanes; lane++ {
		if offsets[lane]-offsets[lane-1] == size {
			lanes |= 1 << lane
		}
	}
	return lanes
}
