package simd

import "unsafe"

// Op names a kernel. Unless its comment says otherwise, it computes d from a, b and c in every lane,
// and d may be one of those. A long or a double is two consecutive vectors, the low halves first.
type Op uint8

// The ops, in the order in which the headers define them.
const (
	None Op = iota

	// words.h
	Move
	Broadcast // the mask's low word
	Add
	Subtract
	Multiply
	And
	Or
	Xor
	Min
	Max
	MinUnsigned
	MaxUnsigned
	ShiftLeft // a by the low 5 bits of b, as in all shifts of words
	ShiftRight
	ShiftRightSigned
	AddThree
	OrThree
	AndOr
	XorAdd
	ShiftAdd
	ShiftOr
	AddShift
	MultiplyAdd
	MultiplyAdd24
	MultiplyAddUnsigned24
	PackHalves   // b above a, which has 16 bits
	DotBytes     // adds the products of signed bytes to c
	Extract      // c bits of a, from bit b
	Insert       // b where a has ones, and c elsewhere
	ShiftJoined  // a above b, to the right by c
	PermuteBytes // as v_perm_b32
	Select       // b in the lanes of the mask, and a in the others

	// flags.h: these return a bit for each lane.
	Equal
	Greater
	GreaterUnsigned
	EqualLongs
	GreaterLongs
	GreaterUnsignedLongs
	AddCarryOut
	AddWithCarry // the mask holds the carries
	SubtractWithBorrow

	// longs.h
	MoveLong
	ShiftLongLeft // a by the low 6 bits of the word b
	ShiftLongRight
	ShiftLongRightSigned
	ShiftAddLongs // by the low 3 bits of the word b
	MultiplyHigh
	MultiplyHighUnsigned
	MultiplyAddLong // the words a and b, and the long c; returns bit 64
	MultiplyAddUnsignedLong
	AddDoubles
	MultiplyDoubles
	FuseDoubles

	// singles.h: these round to nearest. Of several NaNs, the first is the result.
	AddSingles
	SubtractSingles
	MultiplySingles
	FuseSingles
	MultiplyAddSingles // rounds the product, and flushes it as an input
	FuseHalves         // singles that hold halves, to a single that rounds to the right half
	MinSingles         // as in IEEE mode
	MaxSingles
	MinThreeSingles
	MaxThreeSingles
	Reciprocal
	SquareRoot
	ReciprocalRoot
	Exp2
	Ldexp
	DotPairs // adds the products of two pairs of widened halves to c, and rounds once
	RoundToEven
	Floor
	Ceil
	Trunc
	IntegerToSingle
	UnsignedToSingle
	SingleToInteger
	SingleToUnsigned
	HalfToSingle
	SingleToHalf
	EqualSingles
	GreaterSingles
	AtLeastSingles
	DifferentSingles // false beside a NaN
	OrderedSingles

	// division.h: these serve operands of ordinary size, and return the other lanes.
	ScaleForDivision
	FixQuotient

	// The rest have functions of their own, which say what they take. registers.h:
	fill
	reshape

	// memory.h
	consecutive
	steps
	bounds
	gatherWords
	gatherPairs
	gatherQuads
	scatterWords
	scatterPairs
	scatterQuads

	// matrix.h
	widenF16
	widenBF16
	addProducts

	opCount
)

// Kernel is the address of an op's code.
type Kernel uintptr

// Kernel returns 0 for None, and at the plain level.
func (op Op) Kernel() Kernel { return kernels[op] }

// Flush says which denormal singles count as zero.
type Flush uint32

// The bits of Flush.
const (
	FlushInputs Flush = 1 << iota
	FlushResults
)

// Run runs a kernel, which ignores the arguments that it has no use for.
func (k Kernel) Run(d, a, b, c *Vector, mask uint64, flush Flush) (flags uint64) {
	return run(k, unsafe.Pointer(d), unsafe.Pointer(a), unsafe.Pointer(b), unsafe.Pointer(c), mask, uint32(flush))
}
