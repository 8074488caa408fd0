// Package hazard finds missing wait states in CDNA machine code. The hardware does not wait for
// some results, and clang pads for that only where it knows both instructions, which it does not
// in inline assembly. The counts are those of "Manually Inserted Wait States" and "Dependency
// Resolution" in AMD's CDNA manuals.
package hazard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/attention/disassembly"
)

func isVector(in *instruction) bool { return in.Is("v_") && !in.IsMatrix() }

func isVectorMemory(in *instruction) bool {
	return in.Is("buffer_", "tbuffer_", "global_", "flat_", "scratch_")
}

func isTranscendental(in *instruction) bool {
	return in.Is("v_exp_", "v_log_", "v_rcp_", "v_rsq_", "v_sqrt_", "v_sin_", "v_cos_")
}

// need says that `states` wait states must pass before any instruction of which `by` is true.
type need struct {
	states int64
	by     func(*instruction) bool
}

// matrixStates is what the quickest 16-bit instruction of each shape needs.
func matrixStates(in *instruction, arch string) int64 {
	large, small := int64(11), int64(7)
	switch arch {
	case "gfx908":
		large, small = 18, 10
	case "gfx90a":
		large, small = 19, 11
	}
	switch {
	case strings.Contains(in.Mnemonic, "_32x32"):
		return large
	case strings.Contains(in.Mnemonic, "_16x16"):
		return small
	}
	return 4
}

func needsOf(in *instruction, arch string) (needs []need) {
	result := in.operands[0]
	switch {
	case in.IsMatrix():
		touches := func(next *instruction) bool {
			return (isVector(next) || isVectorMemory(next) || next.Is("ds_")) && result.meets(next.operands)
		}
		states := matrixStates(in, arch)
		if arch != "gfx908" {
			return []need{{states, touches}}
		}
		// There a result can be replaced three states before it can be read.
		return []need{
			{states, func(next *instruction) bool { return touches(next) && !next.Is("v_accvgpr_write") }},
			{states - 3, func(next *instruction) bool { return touches(next) && next.Is("v_accvgpr_write") }},
		}
	case result.file == 'm' && in.Is("s_") && !in.Is("s_cmp", "s_bitcmp"):
		return []need{{1, func(next *instruction) bool {
			return next.Is("global_", "scratch_", "buffer_store") && (slices.Contains(next.Words, "lds") || strings.Contains(next.Mnemonic, "_lds_"))
		}}}
	case arch == "gfx908" && in.Is("v_accvgpr_write"):
		return []need{
			{3, func(next *instruction) bool { return next.IsMatrix() && result.meets(next.operands[1:3]) }},
			{1, func(next *instruction) bool { return next.IsMatrix() && result.meets(next.operands[3:]) }},
		}
	case !isVector(in):
		return nil
	case result.file == 's':
		return []need{{5, func(next *instruction) bool { return isVectorMemory(next) && result.meets(next.operands) }}}
	}
	needs = append(needs, need{2, func(next *instruction) bool { return next.IsMatrix() && result.meets(next.operands[1:]) }})
	if isTranscendental(in) && !strings.HasPrefix(arch, "gfx90") {
		needs = append(needs, need{1, func(next *instruction) bool {
			return isVector(next) && !isTranscendental(next) && result.meets(next.operands[1:])
		}})
	}
	return needs
}

type kernel struct {
	disassembly.Function
	code []instruction
}

// tooSoon returns an instruction that breaks the need on some path from index `at`, or nil.
func (k kernel) tooSoon(at int, n need) *instruction {
	for ; n.states > 0 && at < len(k.code); at++ {
		in := &k.code[at]
		if n.by(in) {
			return in
		}
		n.states--
		if in.Mnemonic == "s_nop" {
			n.states -= in.Immediate()
		}
		if in.Is("s_branch", "s_cbranch") {
			if found := k.tooSoon(k.Target(at), n); found != nil {
				return found
			}
		}
		if in.Is("s_branch", "s_endpgm", "s_setpc") {
			break
		}
	}
	return nil
}

func (k kernel) hazards(arch string) (found []string) {
	for i := range k.code {
		for _, n := range needsOf(&k.code[i], arch) {
			if next := k.tooSoon(i+1, n); next != nil {
				found = append(found, fmt.Sprintf("`%s` at %#x is less than %d wait states after `%s`", next.Text, next.Address, n.states, k.code[i].Text))
			}
		}
	}
	return found
}

// Find returns a sentence for each hazard.
func Find(functions []disassembly.Function, arch string) (found []string) {
	for _, f := range functions {
		k := kernel{Function: f}
		for i := range f.Code {
			k.code = append(k.code, withRegisters(&f.Code[i]))
		}
		found = append(found, k.hazards(arch)...)
	}
	return found
}
