package unwritten

import (
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/matrix"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// mostResults is the most registers that D has.
const mostResults = 32

// shape holds all that decides an MFMA's layout.
type shape struct {
	gpu              *gpu.GPU
	name             string
	cbsz, abid, blgp uint8
}

var reaches sync.Map // of *matrix.Reach by shape

// product remembers where unknown lanes of A and B led last, since a kernel's next MFMA mostly has
// the same.
type product struct {
	reach *matrix.Reach
	lanes [2]uint64
	masks [2][mostResults]uint64
}

func (p *product) find(reach *matrix.Reach, lanes [2]uint64) {
	if p.reach == reach && p.lanes == lanes {
		return
	}
	*p = product{reach: reach, lanes: lanes}
	for side, mask := range lanes {
		for lane := range each(mask) {
			for dword, reached := range reach.Of[side][lane] {
				p.masks[side][dword] |= reached
			}
		}
	}
}

// bindMatrix leaves the rows and columns known that no unknown element goes into.
func bindMatrix(in *isa.Inst) func(*observer) {
	key := shape{in.GPU, in.Name, in.CBSZ, in.ABID, in.BLGP}
	cached, found := reaches.Load(key)
	if !found {
		cached, _ = reaches.LoadOrStore(key, matrix.ReachOf(in))
	}
	reach, ofIntegers := cached.(*matrix.Reach), hasAny(in.Name, "i8", "iu8")
	bits, _ := widthsOf(in.Name)
	width := (bits + 31) / 32 // of an element of D
	return func(o *observer) {
		var factors [2]choice
		for side := range factors {
			for dword := range int(in.Src[side].Dwords) {
				from := o.vector(in.Src[side].Code + isa.Code(dword))
				unknown := from.lanes
				if ofIntegers && unknown != 0 {
					unknown = o.withoutZeroFactors(from, in.Src[1-side].Code+isa.Code(dword), reach.Group)
				}
				factors[side].offer(unknown, &from.origin)
			}
		}
		p := &o.product
		p.find(reach, [2]uint64{factors[0].lanes, factors[1].lanes})
		count := int(in.Dst.Dwords)
		for i := 0; i < count; i += width {
			first := i
			if in.Dst.Code > in.Src[2].Code { // C may overlap D
				first = count - width - i
			}
			var sum choice
			for dword := first; dword < first+width; dword++ {
				addend := dwordOf(&in.Src[2], dword)
				sum.offer(o.lanesOf(addend, allBits), o.originOf(addend))
			}
			for side := range factors {
				if reached := p.masks[side][first]; reached&^sum.lanes != 0 {
					sum.add(reached, factors[side].trail)
				}
			}
			for dword := first; dword < first+width; dword++ {
				o.vector(in.Dst.Code+isa.Code(dword)).fill(sum.lanes, allComputed, sum.usedAt(o.site))
				o.note(in.Dst.Code+isa.Code(dword), sum.lanes != 0)
			}
		}
	}
}

// withoutZeroFactors returns the lanes with an unknown byte that meets something other than zeros.
func (o *observer) withoutZeroFactors(s *shadow, other isa.Code, group int) (lanes uint64) {
	for first := 0; first < o.w.Lanes(); first += group {
		var met uint32
		for lane := first; lane < first+group; lane++ {
			met |= o.w.V[other-isa.VGPR0][lane] | o.wordOf(other, lane).unknown
		}
		lanes |= s.lanesWith(nonzeroParts(met, 8)) & ((1<<group - 1) << first)
	}
	return lanes
}
