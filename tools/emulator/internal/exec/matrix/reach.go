package matrix

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// Reach says which elements of D depend on the elements that a lane holds of A, and of B.
type Reach struct {
	// Of has, for A and B and for each lane, a mask of lanes for each register of D.
	Of [2][wave.MaxLanes][]uint64
	// Group is how many neighbouring lanes hold the same stretch of the depth.
	Group int
}

// ReachOf takes an instruction that Bind has accepted.
func ReachOf(in *isa.Inst) *Reach {
	s, _ := shapeOf(in)
	r := &Reach{Group: s.size * s.blocks}
	for lane := range wave.MaxLanes {
		r.Of[0][lane], r.Of[1][lane] = make([]uint64, in.Dst.Dwords), make([]uint64, in.Dst.Dwords)
	}
	for i := range s.blocks * s.size * s.size {
		block, row, column := i/(s.size*s.size), i/s.size%s.size, i%s.size
		item, lane := s.outputAt(block, row, column)
		bits := bitsOf(s.output)
		for k := range s.depth {
			for side, index := range [2]int{row, column} {
				_, holder := s.factorAt(in, side, s.partOf(block, row), index, k)
				for dword := item * bits / 32; dword*32 < (item+1)*bits; dword++ {
					r.Of[side][holder][dword] |= 1 << lane
				}
			}
		}
	}
	return r
}
