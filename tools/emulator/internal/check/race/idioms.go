package race

import (
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// How many instructions on a site's purpose is looked for.
const (
	longestPoll      = 40
	longestToSwap    = 64
	longestToPeel    = 24
	longestToBarrier = 1024
	// Without optimisation an atomic or volatile load is a flat one, and all lies further apart.
	longestUnoptimised = 400
)

type located struct {
	*isa.Inst
	pc uint64
}

// following returns the instruction at an address and those after it, but for hints.
func following(code check.Code, pc uint64, count int) (all []located) {
	for len(all) < count {
		in, err := code.Decode(pc)
		if err != nil {
			break
		}
		for _, part := range in.Parts() {
			if !part.IsHint() { // RDNA has many
				all = append(all, located{part, pc})
			}
		}
		if pc += uint64(in.Size); in.Name == "s_code_end" {
			break
		}
	}
	return all
}

func (in located) target() (pc uint64, branches bool) {
	return in.BranchTarget(in.pc), in.Name == "s_branch" || strings.HasPrefix(in.Name, "s_cbranch")
}

// loopAround returns the loop that the first instruction is in, unless that is longer than a limit.
func loopAround(code check.Code, ahead []located, longest int) []located {
	for _, in := range ahead[:min(len(ahead), longest)] {
		if start, branches := in.target(); branches && start <= ahead[0].pc {
			loop := following(code, start, longest)
			return loop[:max(slices.IndexFunc(loop, func(each located) bool { return each.pc == in.pc }), 0)]
		}
	}
	return nil
}

// polls tells whether the first instruction is in a short loop that stores nothing and never changes its
// address. A compiler would have moved a plain load out of that, so it is atomic or volatile.
func polls(code check.Code, ahead []located) bool {
	loop := loopAround(code, ahead, longestPoll)
	return len(loop) > 0 && !slices.ContainsFunc(loop, func(each located) bool {
		return isStore(each.Inst) || each.Name == "s_barrier" || movesAddress(each.Inst, ahead[0].Inst)
	})
}

// mayPollUnoptimised is for an atomic or volatile load in a loop that spills even its masks of lanes.
// Its stores and addresses tell nothing.
func mayPollUnoptimised(code check.Code, ahead []located) bool {
	loop := loopAround(code, ahead, longestUnoptimised)
	spills := func(in located) bool { return in.Name == "v_writelane_b32" }
	return slices.ContainsFunc(loop, spills) && !slices.ContainsFunc(loop, func(in located) bool { return in.Name == "s_barrier" })
}

// movesAddress allows for the copies of a constant or a scalar register that compilers repeat in a loop.
func movesAddress(in, load *isa.Inst) bool {
	overlap := func(a, b *isa.Operand) bool {
		return a.Present() && b.Present() && a.Code < b.Code+isa.Code(b.Dwords) && b.Code < a.Code+isa.Code(a.Dwords)
	}
	if in.Name == "v_mov_b32" && in.Src[0].IsConstant() {
		return false
	}
	return overlap(&in.Dst, &load.Address) || overlap(&in.Dst, &load.Base) || overlap(&in.Dst, &load.ScalarOffset)
}

// isPeeled tells whether a load is the first turn of a polling loop, which compilers copy out of it.
func isPeeled(code check.Code, ahead []located) bool {
	for i := 1; i < min(len(ahead), longestToPeel); i++ {
		if in := ahead[i]; isLoad(in.Inst) || isStore(in.Inst) || isMemory(in.Inst) && in.Data[0].Present() {
			return in.Name == ahead[0].Name && polls(code, ahead[i:])
		}
	}
	return false
}

// leadsToSwap tells whether a compare-and-swap comes before any barrier or the end of the function.
func leadsToSwap(ahead []located) bool {
	end := slices.IndexFunc(ahead, func(in located) bool {
		return isCompare(in.Inst) || in.Name == "s_barrier" || in.Name == "s_endpgm" || in.Name == "s_setpc_b64"
	})
	return end >= 0 && isCompare(ahead[end].Inst)
}

// leadsToBarrier tells whether straight code leads from an instruction to a barrier. Where paths join on
// the way, as at the head of a loop, clang 21 can leave out the wait of a correct __syncthreads().
func leadsToBarrier(code check.Code, pc uint64) bool {
	ahead := following(code, pc, longestToBarrier)
	end := slices.IndexFunc(ahead, func(in located) bool {
		_, branches := in.target()
		return branches || in.Name == "s_barrier"
	})
	if end < 0 || ahead[end].Name != "s_barrier" {
		return false
	}
	// The end of a loop may come first in memory, and fall through to its head.
	for before := pc - min(pc, 8*longestToBarrier); before < pc; before += 4 {
		if in, err := code.Decode(before); err == nil && in.Name == "s_branch" {
			if target, _ := (located{in, before}).target(); target > pc && target <= ahead[end].pc {
				return false
			}
		}
	}
	return true
}
