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

// The words of a lane that is wholly unknown.
var allCopied, allComputed = word{allBits, 0}, word{allBits, allBits}

// shadow is that of a vector register, or of one dword of scratch memory in all lanes.
type shadow struct {
	lanes    uint64 // that have unknown bits
	common   word   // to those lanes, unless it is detailed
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
	switch {
	case s.lanes>>lane&1 == 0:
		return word{}
	case s.detailed:
		return word{s.detail.unknown[lane], s.detail.computed[lane]}
	}
	return s.common
}

// lanesWith returns the lanes in which some of these bits are unknown.
func (s *shadow) lanesWith(mask uint32) uint64 {
	switch {
	case mask == allBits:
		return s.lanes
	case s.detailed:
		return lanesWith(&s.detail.unknown, mask)
	}
	return s.lanes & -wave.Bit(s.common.unknown&mask != 0)
}

// computedLanes returns the lanes in which some of these bits are computed.
func (s *shadow) computedLanes(mask uint32) uint64 {
	if s.detailed {
		return lanesWith(&s.detail.computed, mask)
	}
	return s.lanes & -wave.Bit(s.common.computed&mask != 0)
}

// wholeLanes returns the lanes in which all bits are unknown.
func (s *shadow) wholeLanes() uint64 {
	if s.detailed {
		return equal(&s.detail.unknown, &everyBit)
	}
	return s.lanes & -wave.Bit(s.common.unknown == allBits)
}

// fill gives some lanes a word, and makes the others known.
func (s *shadow) fill(lanes uint64, common word, from origin) {
	s.lanes, s.common, s.detailed, s.origin = lanes&-wave.Bit(common.unknown != 0), common, false, from
}

func (s *shadow) clear() { s.lanes, s.detailed, s.origin = 0, false, origin{} }

// planes returns the shadow in detail, which is either its own or temp.
func (s *shadow) planes(temp *planes) *planes {
	if s.detailed {
		return s.detail
	}
	spread(&temp.unknown, s.common.unknown, s.lanes)
	spread(&temp.computed, s.common.computed, s.lanes)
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
	s.lanes = ^equal(unknown, &noBits)
	first := wave.FirstLane(s.lanes)
	s.common = word{unknown[first], computed[first]}
	s.detailed = s.lanes != 0 && s.lanes&^(holding(unknown, s.common.unknown)&holding(computed, s.common.computed)) != 0
}

// set changes one lane.
func (s *shadow) set(lane int, to word) {
	others := s.lanes &^ (1 << lane)
	switch {
	case s.detailed || to.unknown != 0 && others != 0 && to != s.common:
		p := s.open()
		p.unknown[lane], p.computed[lane] = to.unknown, to.computed
	case to.unknown != 0:
		s.common = to
	}
	s.lanes = others | wave.Bit(to.unknown != 0)<<lane
}

// merge copies some lanes of another shadow.
func (s *shadow) merge(from *shadow, lanes uint64) {
	kept, taken := s.lanes&^lanes, from.lanes&lanes
	switch {
	case kept|taken == 0:
		s.clear()
		return
	case kept == 0:
		s.common, s.detailed, s.origin = from.common, false, from.origin
	case taken != 0 && s.origin != from.origin:
		var chosen choice
		chosen.offer(kept, &s.origin)
		chosen.offer(taken, &from.origin)
		s.origin = chosen.origin
	}
	if s.detailed || taken != 0 && (from.detailed || from.common != s.common) {
		s.lanes = kept
		s.mergeDetail(from, lanes)
	}
	s.lanes = kept | taken
}

func (s *shadow) mergeDetail(from *shadow, lanes uint64) {
	var temp planes
	source, target := from.planes(&temp), s.open()
	target.unknown.Merge(&source.unknown, lanes)
	target.computed.Merge(&source.computed, lanes)
	s.close()
}

// add makes more bits of some lanes unknown.
func (s *shadow) add(more *shadow, temp *planes) {
	var chosen choice
	chosen.offer(more.lanes, &more.origin)
	chosen.offer(s.lanes, &s.origin)
	switch {
	case s.lanes == 0:
		s.merge(more, ^uint64(0))
	case s.lanes == more.lanes && !s.detailed && !more.detailed:
		s.common = word{s.common.unknown | more.common.unknown, s.common.computed | more.common.computed}
	default:
		source, target := more.planes(temp), s.open()
		combine(simd.Or, &target.unknown, &target.unknown, &source.unknown)
		combine(simd.Or, &target.computed, &target.computed, &source.computed)
		s.close()
	}
	s.origin = chosen.origin
}

// keepOnly makes all but some bits known, in some lanes.
func (s *shadow) keepOnly(mask uint32, lanes uint64) {
	if !s.detailed && s.lanes&^lanes == 0 {
		s.fill(s.lanes, word{s.common.unknown & mask, s.common.computed & mask}, s.origin)
		return
	}
	var kept wave.Vector
	kept.Fill(mask)
	kept.Merge(&everyBit, ^lanes)
	p := s.open()
	combine(simd.And, &p.unknown, &p.unknown, &kept)
	combine(simd.And, &p.computed, &p.computed, &kept)
	s.close()
}

// spread gives some lanes a value, and the others 0.
func spread(to *wave.Vector, value uint32, lanes uint64) {
	if to.Fill(value); value != 0 {
		to.Merge(&noBits, ^lanes)
	}
}

func holding(v *wave.Vector, value uint32) (lanes uint64) {
	var wanted wave.Vector
	wanted.Fill(value)
	return equal(v, &wanted)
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
