package unwritten

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// scalar is the shadow of a scalar register, or of SCC.
type scalar struct {
	word
	origin
}

// state is the shadow of a wave.
type state struct {
	scratch []shadow // for each dword that the wave has reached
	doubts  []doubt
	unknown [isa.CodeCount / 64]uint64 // the registers that have unknown bits
	count   int                        // of those
	scalars [isa.VGPR0]scalar          // by code, so constants are known
	vectors [isa.CodeCount - isa.VGPR0]shadow
}

// registerSet holds the words of a bit set that are not zero.
type registerSet []registerGroup

type registerGroup struct {
	index   int
	members uint64
}

func (set registerSet) with(first isa.Code, count uint8) registerSet {
	for code := first; code < min(first+isa.Code(count), isa.CodeCount); code++ {
		i := 0
		for i < len(set) && set[i].index != int(code/64) {
			i++
		}
		if i == len(set) {
			set = append(set, registerGroup{index: int(code / 64)})
		}
		set[i].members |= 1 << (code % 64)
	}
	return set
}

func (s *state) meets(set registerSet) bool {
	for _, group := range set {
		if s.unknown[group.index]&group.members != 0 {
			return true
		}
	}
	return false
}

func (s *state) reset() {
	for index := 0; s.count > 0; index++ {
		for bit := range each(s.unknown[index]) {
			s.forget(isa.Code(64*index+bit), ^uint64(0))
		}
	}
	s.scratch, s.doubts = s.scratch[:0], s.doubts[:0]
}

func (s *state) note(code isa.Code, unknown bool) {
	if s.isUnknown(code) != unknown {
		s.unknown[code/64] ^= 1 << (code % 64)
		s.count += 2*int(wave.Bit(unknown)) - 1
	}
}

func (s *state) isUnknown(code isa.Code) bool { return s.unknown[code/64]>>(code%64)&1 != 0 }

func (s *state) vector(code isa.Code) *shadow { return &s.vectors[code-isa.VGPR0] }

func (s *state) setVector(code isa.Code, from *shadow, lanes uint64) {
	s.vector(code).merge(from, lanes)
	s.note(code, s.vector(code).lanes != 0)
}

func (s *state) setScalar(code isa.Code, to word, from origin) {
	s.scalars[code] = scalar{to, from}
	s.note(code, to.unknown != 0)
}

// known must not change.
var known shadow

// forget makes a scalar register known, or some lanes of a vector register.
func (s *state) forget(code isa.Code, lanes uint64) {
	if code < isa.VGPR0 {
		s.setScalar(code, word{}, origin{})
	} else if s.vector(code).lanes&lanes != 0 {
		s.setVector(code, &known, lanes)
	}
}

func (s *state) forgetOperand(o *isa.Operand, lanes uint64) {
	for code := range codesOf(o) {
		s.forget(code, lanes)
	}
}

// codesOf yields an operand's registers. A constant has none.
func codesOf(o *isa.Operand) func(yield func(isa.Code) bool) {
	return func(yield func(isa.Code) bool) {
		for i := range isa.Code(registersIn(o)) {
			if !yield(o.Code + i) {
				return
			}
		}
	}
}

func registersIn(o *isa.Operand) uint8 {
	switch {
	case o.IsVector() || o.IsScalarRegister():
		return o.Dwords
	case o.Code == isa.SCC:
		return 1
	}
	return 0
}

// dwordOf is the code whose shadow is that of one dword of an operand.
func dwordOf(o *isa.Operand, dword int) isa.Code {
	if dword < int(registersIn(o)) {
		return o.Code + isa.Code(dword)
	}
	return isa.Zero
}

// wordOf takes a register of either kind.
func (s *state) wordOf(code isa.Code, lane int) word {
	if code < isa.VGPR0 {
		return s.scalars[code].word
	}
	return s.vector(code).at(lane)
}

func (s *state) originOf(code isa.Code) *origin {
	if code < isa.VGPR0 {
		return &s.scalars[code].origin
	}
	return &s.vector(code).origin
}

// lanesOf returns the lanes in which some of these bits of a register of either kind are unknown.
func (s *state) lanesOf(code isa.Code, mask uint32) uint64 {
	if code < isa.VGPR0 {
		return -wave.Bit(s.scalars[code].unknown&mask != 0)
	}
	return s.vector(code).lanesWith(mask)
}

// offerOperand offers the lanes, among some, in which an operand has unknown bits.
func (s *state) offerOperand(c *choice, o *isa.Operand, lanes uint64) {
	for code := range codesOf(o) {
		c.offer(s.lanesOf(code, allBits)&lanes, s.originOf(code))
	}
}

// shadowOf returns the shadow of a register of either kind, for which it may use temp.
func (s *state) shadowOf(code isa.Code, temp *shadow) *shadow {
	if code >= isa.VGPR0 {
		return s.vector(code)
	}
	from := &s.scalars[code]
	temp.fill(^uint64(0), from.word, from.origin)
	return temp
}

// offerMask offers the lanes, among some, whose bits of a lane mask in scalar registers are unknown.
func (o *observer) offerMask(c *choice, code isa.Code, lanes uint64) {
	if code >= isa.Zero || !o.isUnknown(code) && !o.isUnknown(code+1) {
		return
	}
	for i := range o.w.Lanes() / 32 {
		from := &o.scalars[code+isa.Code(i)]
		c.offer(uint64(from.unknown)<<(32*i)&lanes, &from.origin)
	}
}

// setMask gives a lane mask computed bits.
func (o *observer) setMask(code isa.Code, lanes uint64, from origin) {
	for i := range o.w.Lanes() / 32 {
		part := uint32(lanes >> (32 * i))
		o.setScalar((code+isa.Code(i))%isa.Zero, word{part, part}, from)
	}
}
