package unwritten

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

func (o *observer) move(to, from isa.Code) {
	if to != from {
		o.setVector(to, o.shadowOf(from, &o.results[0]), o.w.Exec())
	}
}

// bindWholeMove is a quick way for the commonest moves, and returns nil for the others.
func bindWholeMove(in *isa.Inst, general func(*observer)) func(*observer) {
	if in.DPP != nil || in.SDWA != nil || in.Src[0].Neg || in.Src[0].Abs || in.Src[1].Neg || in.Src[1].Abs {
		return nil
	}
	dst, first, second := in.Dst.Code, dwordOf(&in.Src[0], 0), dwordOf(&in.Src[1], 0)
	switch {
	case in.Name == "v_mov_b32" || strings.HasPrefix(in.Name, "v_accvgpr_"):
		return func(o *observer) { o.move(dst, first) }
	case in.Name == "v_cndmask_b32":
		return func(o *observer) {
			exec, chosen, result := o.w.Exec(), o.w.Scalar(&in.Src[2]), &o.results[0]
			var steered choice
			o.offerMask(&steered, in.Src[2].Code, exec)
			if steered.lanes == 0 && (chosen&exec == 0 || exec&^chosen == 0) {
				if chosen&exec == 0 {
					o.move(dst, first)
				} else {
					o.move(dst, second)
				}
				return
			}
			result.clear()
			result.merge(o.shadowOf(first, &o.results[1]), exec&^chosen&^steered.lanes)
			result.merge(o.shadowOf(second, &o.results[1]), exec&chosen&^steered.lanes)
			if steered.lanes != 0 {
				// It does not matter which of two equal values is chosen.
				same := equal(o.w.Source(&in.Src[0], 0, &o.bench.Temp[0]), o.w.Source(&in.Src[1], 0, &o.bench.Temp[1]))
				lanes := steered.lanes &^ (same &^ o.lanesOf(first, allBits) &^ o.lanesOf(second, allBits))
				o.results[1].fill(lanes, allComputed, steered.usedAt(o.site))
				result.merge(&o.results[1], lanes)
			}
			o.setVector(dst, result, exec)
		}
	case in.Name == "v_readlane_b32" || in.Name == "v_writelane_b32":
		return func(o *observer) {
			switch lane := int(o.w.Scalar(&in.Src[1])) & (o.w.Lanes() - 1); {
			case o.lanesOf(second, allBits) != 0:
				general(o)
			case dst < isa.VGPR0:
				o.setScalar(dst, o.wordOf(first, lane), origin{trail: o.originOf(first).of(lane)})
			default:
				o.setVector(dst, o.shadowOf(first, &o.results[0]), 1<<lane)
			}
		}
	}
	return nil
}
