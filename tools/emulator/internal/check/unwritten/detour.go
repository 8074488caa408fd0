package unwritten

import (
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// longestDetour bounds the instructions that are searched.
const longestDetour = 4096

// detour is the code that only some lanes run after a change of EXEC, if it changes nothing but
// registers. Compilers choose freely between that and a select, and sinf or a binary search branch on
// values that are then discarded. So unknown bits may decide it, and leave its results unknown.
type detour struct {
	ends    []uint64   // where the lanes join again
	vectors []isa.Code // that it may write
	masks   []isa.Code // the lane masks that it may write, which are its boolean results
}

// detourAfter returns nil if the code has other effects, or is not laid out as compilers do.
func detourAfter(code check.Code, start *check.Site) *detour {
	d, seen := new(detour), map[uint64]bool{}
	isLoop := strings.HasPrefix(start.Inst.Name, "s_andn2_b")
	// inner has the scalar registers that were written on the way. A mask that is restored from one of
	// those ends only a branch within the detour.
	var follow func(pc uint64, inner [isa.Zero]bool) bool
	follow = func(pc uint64, inner [isa.Zero]bool) bool {
		for !seen[pc] {
			in, err := code.Decode(pc)
			if seen[pc] = true; err != nil || len(seen) > longestDetour || hasEffect(in, isLoop) {
				return false
			}
			saved := savedMask(in)
			outer := saved != nil && !inner[saved.Code] || isLoop && in.Dst.Present() && in.Dst.Code == start.Inst.Src[1].Code
			if in.Name == "s_endpgm" || outer && in.Dst.Code == isa.Exec && strings.HasPrefix(in.Name, "s_or_b") {
				d.ends = append(d.ends, pc)
				break
			}
			for _, part := range in.Parts() {
				d.add(part)
			}
			for _, result := range [...]*isa.Operand{&in.Dst, &in.SDst} {
				if result.Present() && result.IsScalarRegister() {
					inner[result.Code] = !outer
				}
			}
			target := in.BranchTarget(pc)
			switch pc += uint64(in.Size); {
			case in.Name == "s_branch":
				pc = target
			case strings.HasPrefix(in.Name, "s_cbranch_") && !follow(target, inner):
				return false
			}
		}
		return true
	}
	if !follow(start.PC+uint64(start.Inst.Size), [isa.Zero]bool{}) {
		return nil
	}
	return d
}

// hasEffect also counts a loop's loads from device memory, since it may be waiting for another wave,
// or run out of bounds.
func hasEffect(in *isa.Inst, inLoop bool) bool {
	if in.IsHint() {
		return false
	}
	if in.Family == isa.SMEM || in.Family >= isa.DS {
		writes := !in.Dst.Present() || in.Data[0].Present() && !isShuffle(in)
		return writes || inLoop && in.Family != isa.DS
	}
	return hasAny(in.Name, "s_barrier", "s_trap", "s_sendmsg", "s_sleep", "s_setpc", "s_swappc", "s_call", "s_set_gpr_idx")
}

// savedMask returns the lanes that an instruction restores, or turns to for an else, or else nil.
func savedMask(in *isa.Inst) *isa.Operand {
	first, second := &in.Src[0], &in.Src[1]
	switch {
	case hasAny(in.Name, "s_or_saveexec", "s_andn2_saveexec"):
	case !hasAny(in.Name, "s_or_b", "s_xor_b"):
		return nil
	case first.Code == isa.Exec:
		first = second
	case second.Code != isa.Exec:
		return nil
	}
	if !first.IsScalarRegister() {
		return nil
	}
	return first
}

func (d *detour) add(in *isa.Inst) {
	usesExec := in.Src[0].Code == isa.Exec || in.Src[1].Code == isa.Exec
	switch {
	case in.Dst.IsVector() && in.Name != "v_writelane_b32":
		for code := range codesOf(&in.Dst) {
			if !slices.Contains(d.vectors, code) {
				d.vectors = append(d.vectors, code)
			}
		}
	case in.Family == isa.SOP2 && usesExec && in.Dst.Code != isa.Exec && !in.Dst.IsNull() && !slices.Contains(d.masks, in.Dst.Code):
		d.masks = append(d.masks, in.Dst.Code)
	}
}

// doubt is a detour that a wave is on, and the lanes for which unknown bits decided that.
type doubt struct {
	*detour
	choice
}

// branch takes lanes whose bits of EXEC are about to become unknown. It tells whether it has put the
// question off, and otherwise reports them.
func (o *observer) branch(lanes uint64, from origin, find func() *detour) bool {
	for i := range o.doubts {
		lanes &^= o.doubts[i].lanes
	}
	if lanes == 0 {
		return true
	}
	d := find()
	if d == nil {
		o.report(decidesBranch, lanes, from)
		return false
	}
	if len(o.doubts) == 0 || o.doubts[len(o.doubts)-1].detour != d {
		o.doubts = append(o.doubts, doubt{detour: d})
	}
	from = from.usedAt(o.site)
	o.doubts[len(o.doubts)-1].offer(lanes, &from)
	return true
}

// rejoin comes before each instruction of a wave that has doubts.
func (o *observer) rejoin() {
	for i := len(o.doubts) - 1; i >= 0; i-- {
		d := &o.doubts[i]
		if !slices.Contains(d.ends, o.site.PC) {
			continue
		}
		result := &o.results[0]
		result.fill(d.lanes, allComputed, d.origin)
		for _, code := range d.vectors {
			o.setVector(code, result, d.lanes)
		}
		for _, code := range d.masks {
			mask := d.choice
			o.offerMask(&mask, code, o.w.AllLanes())
			o.setMask(code, mask.lanes, mask.origin)
		}
		if saved := savedMask(o.site.Inst); saved != nil {
			o.forgetOperand(saved, 0)
		}
		o.doubts = slices.Delete(o.doubts, i, i+1)
	}
}
