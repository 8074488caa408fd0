package unwritten

import (
	"regexp"
	"strings"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// flow is how unknown bits pass from an instruction's sources to its result.
type flow uint8

const (
	// mixes is the safe default: any unknown bit that it reads leaves the result unknown.
	mixes flow = iota
	// carries leaves the bits below the lowest unknown one known.
	carries
	// sums leaves all bits known that no unknown carry reaches.
	sums
	// multiplies is like carries, and a factor that is a known zero gives a known product.
	multiplies
	// flips computes each bit from the same bit of its sources.
	flips
	// counts never gives the same result for the least and the greatest source unless it does for all.
	counts
	// moves copies bits, or replaces them by known ones.
	moves
)

// traits is what the table says of an opcode.
type traits struct {
	flow flow
	// These have a bit for each source. Those that steer say which bits go where. Among them, a
	// distance shifts the other sources that are not exempt.
	steers, distance, exempt uint8
}

// table names opcodes without their v_ or s_, by regular expressions. The first match counts.
var table = []struct {
	names string
	traits
}{
	{`movk?_.*|accvgpr_.*|pk_mov_b32|pack_.*|sext_.*|swap_b\d+|readfirstlane_b32|permlane(64|\d+_swap)_b32|bitop3_.*|cvt_u32_u16|cvt_i32_i16`, traits{flow: moves}},
	{`(and|or|or3|and_or|andn[12]|orn[12])(_saveexec|_wrexec)?_b\d+|cselect_.*|cmovk?_.*|bitreplicate_.*`, traits{flow: moves}},
	{`bfi_b32|bitset[01]_.*`, traits{flow: moves, steers: 1}},
	{`(read|write)lane_b32`, traits{flow: moves, steers: 2}},
	{`perm_b32|alignbyte_b32|cndmask_b\d+`, traits{flow: moves, steers: 4}},
	{`permlanex?16(_var)?_b32`, traits{flow: moves, steers: 6}},
	{`(lshl|lshr|ashr)rev_.*`, traits{flow: moves, steers: 1, distance: 1}},
	{`(lshl|lshr|ashr)_[bi]\d+`, traits{flow: moves, steers: 2, distance: 2}},
	{`lshl_or_b32`, traits{flow: moves, steers: 2, distance: 2, exempt: 4}},
	{`bfe_.*`, traits{flow: moves, steers: 6, distance: 2}},
	{`alignbit_b32`, traits{flow: moves, steers: 4, distance: 4}},
	{`(xor3?|xnor|not|nand|nor)(_saveexec)?_b\d+`, traits{flow: flips}},
	{`bitcmp[01]_.*`, traits{flow: counts, steers: 2}},
	{`m?bcnt.*|ff[01]_.*|ffbl_b32|ffbh_u32|flbit_i32_b.*`, traits{flow: counts}},
	{`(pk_)?(mul|mulk|mul_lo|mad|mad_legacy)(_[iu]\d+)+`, traits{flow: multiplies}},
	{`(pk_)?(addk?|sub|subrev)_[iu]\d+`, traits{flow: sums}},
	{`(pk_)?(add[c3]?|subb?(rev)?|lshl\d?_add|add_lshl|xad)(_co)?_[iu]\d+`, traits{flow: carries}},
}

var patterns = func() (compiled []*regexp.Regexp) {
	for _, row := range table {
		compiled = append(compiled, regexp.MustCompile("^[sv]_("+row.names+")$"))
	}
	return compiled
}()

func traitsOf(in *isa.Inst) traits {
	for i, pattern := range patterns {
		if pattern.MatchString(in.Name) {
			return table[i].traits
		}
	}
	return traits{}
}

// rule carries the shadow through an instruction, before that runs.
type rule struct {
	// registers has all that it reads or writes. While those are known it has nothing to do.
	registers registerSet
	apply     func(o *observer) // nil for what Access sees to
}

func newRule(code check.Code, s *check.Site, bench *wave.Wave) *rule {
	r, in := new(rule), s.Inst
	for _, o := range in.Operands() {
		r.registers = r.registers.with(o.Code, registersIn(o))
	}
	switch {
	case in.Family == isa.SOPP:
		r.registers, r.apply = bindBranch(in)
	case vector.IsUniform(in):
		r.registers, r.apply = r.registers.with(isa.SCC, 1), bindUniform(in)
	case in.Family < isa.SOPP:
		r.registers, r.apply = r.registers.with(isa.SCC, 1), bindScalar(code, s, bench)
		if strings.HasPrefix(in.Name, "s_movrel") {
			r.registers = r.registers.with(0, uint8(isa.Zero))
		}
	case in.Family == isa.MFMA:
		r.apply = bindMatrix(in)
	case in.Family.IsVALU():
		r.apply = bindVector(code, s)
	case in.Family == isa.DS && isShuffle(in):
		r.apply = bindShuffle(in)
	case strings.HasPrefix(in.Name, "s_mem"): // it reads a clock
		r.apply = func(o *observer) { o.forgetOperand(&in.Dst, 0) }
	}
	return r
}

func bindVector(code check.Code, s *check.Site) func(*observer) {
	in, t := s.Inst, traitsOf(s.Inst)
	if t.flow == counts && in.SDWA != nil {
		t.flow = mixes
	}
	if t.flow != moves && t.flow != counts {
		return bindArithmetic(in, t.flow, sync.OnceValue(func() *detour { return detourAfter(code, s) }))
	}
	general := bindTrial(in, t)
	if quick := bindWholeMove(in, general); quick != nil {
		return quick
	}
	return general
}
