package hazard

import (
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// Prepare marks the instructions after which some path breaks a rule. Correct code has none, and then
// costs nothing to run.
func (*Check) Prepare(b *check.Block) {
	windows := make([]window, 0, 16)
	for _, site := range b.Sites {
		in := describe(site.Inst)
		windows = open(pass(windows, in, mark), in, site)
	}
	last := b.Sites[len(b.Sites)-1]
	lookAhead(b.Code, windows, last.Inst, last.PC)
}

func mark(b breach) { b.site.Marked |= slot.Bit() }

// lookAhead follows every path from an instruction until the windows have closed.
func lookAhead(code check.Code, windows []window, after *isa.Inst, pc uint64) {
	if len(windows) == 0 || endsPath(after) {
		return
	}
	follow := func(windows []window, pc uint64) {
		if in, err := code.Decode(pc); err == nil {
			for _, part := range in.Parts() {
				windows = pass(windows, describe(part), mark)
			}
			lookAhead(code, windows, in, pc)
		}
	}
	next, target := pc+uint64(after.Size), after.BranchTarget(pc)
	switch {
	case after.Name == "s_branch":
		next = target
	case strings.HasPrefix(after.Name, "s_cbranch_") && after.Family == isa.SOPP && target != next:
		follow(slices.Clone(windows), target)
	}
	follow(windows, next)
}

// endsPath holds for calls and returns too: LLVM counts no wait states across them.
func endsPath(in *isa.Inst) bool {
	switch in.Name {
	case "s_endpgm", "s_setpc_b64", "s_swappc_b64", "s_call_b64":
		return true
	}
	return false
}
