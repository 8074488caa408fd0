// Package hazard finds missing wait states in CDNA machine code. The hardware does not wait for
// some results, and clang pads for that only where it knows both instructions, which it does not
// in inline assembly. The counts are those of "Manually Inserted Wait States" and "Dependency
// Resolution" in AMD's CDNA manuals.
package hazard

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

func isMatrix(in *instruction) bool { return in.is("v_mfma", "v_smfmac") }
func isVector(in *instruction) bool { return in.is("v_") && !isMatrix(in) }

func isVectorMemory(in *instruction) bool {
	return in.is("buffer_", "tbuffer_", "global_", "flat_", "scratch_")
}

func isTranscendental(in *instruction) bool {
	return in.is("v_exp_", "v_log_", "v_rcp_", "v_rsq_", "v_sqrt_", "v_sin_", "v_cos_")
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
	case strings.Contains(in.mnemonic, "_32x32"):
		return large
	case strings.Contains(in.mnemonic, "_16x16"):
		return small
	}
	return 4
}

func needsOf(in *instruction, arch string) (needs []need) {
	result := in.operands[0]
	switch {
	case isMatrix(in):
		return []need{{matrixStates(in, arch), func(next *instruction) bool {
			return (isVector(next) || isVectorMemory(next) || next.is("ds_")) && result.meets(next.operands)
		}}}
	case result.file == 'm' && in.is("s_") && !in.is("s_cmp", "s_bitcmp"):
		return []need{{1, func(next *instruction) bool {
			return next.is("global_", "scratch_", "buffer_store") && (slices.Contains(next.words, "lds") || strings.Contains(next.mnemonic, "_lds_"))
		}}}
	case !isVector(in):
		return nil
	case result.file == 's':
		return []need{{5, func(next *instruction) bool { return isVectorMemory(next) && result.meets(next.operands) }}}
	}
	needs = append(needs, need{2, func(next *instruction) bool { return isMatrix(next) && result.meets(next.operands[1:]) }})
	if isTranscendental(in) && !strings.HasPrefix(arch, "gfx90") {
		needs = append(needs, need{1, func(next *instruction) bool {
			return isVector(next) && !isTranscendental(next) && result.meets(next.operands[1:])
		}})
	}
	return needs
}

type kernel []instruction

// tooSoon returns an instruction that breaks the need on some path from index `at`, or nil.
func (k kernel) tooSoon(at int, n need) *instruction {
	for ; n.states > 0 && at < len(k); at++ {
		in := &k[at]
		if n.by(in) {
			return in
		}
		n.states--
		if in.mnemonic == "s_nop" {
			n.states -= in.immediate()
		}
		if in.is("s_branch", "s_cbranch") {
			target, _ := slices.BinarySearchFunc(k, in.address+4+4*in.immediate(), func(in instruction, address int64) int {
				return cmp.Compare(in.address, address)
			})
			if found := k.tooSoon(target, n); found != nil {
				return found
			}
		}
		if in.is("s_branch", "s_endpgm", "s_setpc") {
			break
		}
	}
	return nil
}

func (k kernel) hazards(arch string) (found []string) {
	for i := range k {
		for _, n := range needsOf(&k[i], arch) {
			if next := k.tooSoon(i+1, n); next != nil {
				found = append(found, fmt.Sprintf("`%s` at %#x is less than %d wait states after `%s`", next.text, next.address, n.states, k[i].text))
			}
		}
	}
	return found
}

// Find returns a sentence for each hazard in what `llvm-objdump -d` printed.
func Find(listing io.Reader, arch string) (found []string, err error) {
	var current kernel
	lines := bufio.NewScanner(listing)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		if in, ok := parseInstruction(lines.Text()); ok {
			current = append(current, in)
		} else if strings.HasSuffix(lines.Text(), ">:") {
			found, current = append(found, current.hazards(arch)...), current[:0]
		}
	}
	if lines.Err() == nil && len(current) == 0 {
		return nil, fmt.Errorf("the listing ends with no instruction")
	}
	return append(found, current.hazards(arch)...), lines.Err()
}
