package unwritten

import (
	"math/bits"
	"strings"
)

// number is an integer of which some bits are unknown. Compilers compute with a field without parting
// it from its neighbours, so the known bits must be followed closely.
type number struct{ value, unknown uint64 }

func (n number) least() uint64 { return n.value &^ n.unknown }
func (n number) most() uint64  { return n.value | n.unknown }

// lowZeros counts the known zeros at the low end.
func (n number) lowZeros() int { return bits.TrailingZeros64(n.most()) }

// passes returns the bits of another number that adding this one leaves as they are. Adding a zero
// counts as computing.
func (n number) passes() uint64 {
	if n.most() == 0 {
		return 0
	}
	return 1<<n.lowZeros() - 1
}

// unknownInSum takes the name of an instruction that adds or subtracts.
func unknownInSum(name string, a, b number) uint64 {
	least, most := a.least()+b.least(), a.most()+b.most()
	if strings.Contains(name, "_subrev") {
		a, b = b, a
	}
	if strings.Contains(name, "_sub") {
		least, most = a.least()-b.most(), a.most()-b.least()
	}
	return a.unknown | b.unknown | (least ^ most)
}
