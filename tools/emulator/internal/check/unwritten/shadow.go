package unwritten

import (
	"iter"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

const allBits = ^uint32(0)

// word is the shadow of 32 bits. The computed ones are among the unknown ones.
type word struct{ unknown, computed uint32 }

// planes is a word for each lane.
type planes struct{ unknown, computed wave.Vector }

// shadow is that of a vector register, or of one dword of scratch memory in all lanes.
type shadow struct {
	lanes uint64 // that have unknown bits
	// Unless it is detailed, those lanes are wholly unknown, and these wholly computed.
	computed uint64
	detailed bool
	detail   *planes
	origin
}

var noBits, everyBit = wave.Vector{}, func() (v wave.Vector) {
	for lane := range v {
		v[lane] = allBits
	}
	return v
}()

func each(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; mask != 0 && yield(wave.FirstLane(mask)); mask &= mask - 1 {
		}
	}
}

func (s *shadow) at(lane int) word {
	if s.detailed {
		return word{s.detail.unknown[lane], s.detail.computed[lane]}
	}
	return word{-uint32(s.lanes >> lane & 1), -uint32(s.computed >> lane & 1)}
}

// lanesWith returns the lanes in which some of these bits are unknown.
func (s *shadow) lanesWith(mask uint32) uint64 {
	if !s.detailed || mask == allBits {
		return s.lanes
	}
	return lanesWith(&s.detail.unknown, mask)
}

// computedLanes returns the lanes in which some of these bits are computed.
func (s *shadow) computedLanes(mask uint32) uint64 {
	if !s.detailed {
		return s.computed
	}
	return lanesWith(&s.detail.computed, mask)
}

// fill makes some lanes wholly unknown and the others known.
func (s *shadow) fill(lanes, computed uint64, from origin) {
	s.lanes, s.computed, s.detailed, s.origin = lanes, computed, false, from
}

func (s *shadow) clear() { s.fill(0, 0, origin{}) }

// planes returns the shadow in detail, which is either its own or temp.
func (s *shadow) planes(temp *planes) *planes {
	if s.detailed {
		return s.detail
	}
	spread(&temp.unknown, s.lanes)
	spread(&temp.computed, s.computed)
	return temp
}

// open returns planes to change, after which close must be called.
func (s *shadow) open() *planes {
	if s.detail == nil {
		s.detail = new(planes)
	}
	s.planes(s.detail)
	s.detailed = true
	return s.detail
}

func (s *shadow) close() {
	unknown, computed := &s.detail.unknown, &s.detail.computed
	s.lanes, s.computed = ^equal(unknown, &noBits), ^equal(computed, &noBits)
	s.detailed = s.lanes != equal(unknown, &everyBit) || s.computed != equal(computed, &everyBit)
}

// set changes one lane.
func (s *shadow) set(lane int, to word) {
	if !s.detailed && (to.unknown+1 > 1 || to.computed+1 > 1) {
		s.open()
	}
	if s.detailed {
		s.detail.unknown[lane], s.detail.computed[lane] = to.unknown, to.computed
	}
	s.lanes = s.lanes&^(1<<lane) | wave.Bit(to.unknown != 0)<<lane
	s.computed = s.computed&^(1<<lane) | wave.Bit(to.computed != 0)<<lane
}

// merge copies some lanes of another shadow.
func (s *shadow) merge(from *shadow, lanes uint64) {
	kept, taken := s.lanes&^lanes, from.lanes&lanes
	if kept == 0 {
		s.clear()
	}
	var chosen choice
	chosen.offer(kept, &s.origin)
	chosen.offer(taken, &from.origin)
	s.origin = chosen.origin
	if !s.detailed && (!from.detailed || taken == 0) {
		s.lanes, s.computed = kept|taken, s.computed&^lanes|from.computed&taken
		return
	}
	var temp planes
	source, target := from.planes(&temp), s.open()
	target.unknown.Merge(&source.unknown, lanes)
	target.computed.Merge(&source.computed, lanes)
	s.close()
}

// keepOnly makes all but some bits known, in some lanes.
func (s *shadow) keepOnly(mask uint32, lanes uint64) {
	var kept wave.Vector
	kept.Fill(mask)
	kept.Merge(&everyBit, ^lanes)
	p := s.open()
	combine(simd.And, &p.unknown, &p.unknown, &kept)
	combine(simd.And, &p.computed, &p.computed, &kept)
	s.close()
}

func spread(to *wave.Vector, lanes uint64) {
	to.Copy(&noBits)
	if lanes != 0 {
		to.Merge(&everyBit, lanes)
	}
}

func equal(a, b *wave.Vector) (lanes uint64) {
	if k := simd.Equal.Kernel(); k != 0 {
		return k.Run(nil, a, b, nil, 0, 0)
	}
	for lane := range a {
		lanes |= wave.Bit(a[lane] == b[lane]) << lane
	}
	return lanes
}

// combine is for simd.And, simd.Or and simd.Xor.
func combine(op simd.Op, d, a, b *wave.Vector) {
	if k := op.Kernel(); k != 0 {
		k.Run(d, a, b, nil, 0, 0)
		return
	}
	for lane := range d {
		switch op {
		case simd.And:
			d[lane] = a[lane] & b[lane]
		case simd.Or:
			d[lane] = a[lane] | b[lane]
		default:
			d[lane] = a[lane] ^ b[lane]
		}
	}
}

func lanesWith(v *wave.Vector, mask uint32) uint64 {
	var masked wave.Vector
	masked.Fill(mask)
	combine(simd.And, &masked, &masked, v)
	return ^equal(&masked, &noBits)
}
