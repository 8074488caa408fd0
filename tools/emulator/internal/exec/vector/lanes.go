package vector

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// A binder prepares an instruction that a definition cannot describe.
type binder func(in *isa.Inst) wave.Op

var laneMoves = map[string]binder{
	"v_nop":     bindNothing,
	"v_clrexcp": bindNothing, // exceptions are not recorded
	"v_readfirstlane_b32": func(in *isa.Inst) wave.Op {
		return func(w *wave.Wave) { readLane(w, in, wave.FirstLane(w.Exec())) }
	},
	"v_readlane_b32": func(in *isa.Inst) wave.Op {
		return func(w *wave.Wave) { readLane(w, in, chosenLane(w, in)) }
	},
	"v_writelane_b32": func(in *isa.Inst) wave.Op {
		return func(w *wave.Wave) {
			w.Register(&in.Dst, 0)[chosenLane(w, in)] = uint32(w.Scalar(&in.Src[0]))
		}
	},
	"v_permlane16_b32":      permuteRows(0),
	"v_permlane16_var_b32":  permuteRows(0),
	"v_permlanex16_b32":     permuteRows(rowLanes),
	"v_permlanex16_var_b32": permuteRows(rowLanes),
	"v_permlane64_b32":      bindSwapHalves,
	"v_permlane16_swap_b32": swapGroups(16),
	"v_permlane32_swap_b32": swapGroups(32),
	"v_swap_b16": func(in *isa.Inst) wave.Op {
		first, second := 16*(in.OpSel>>3), 16*(in.OpSel&1)
		return func(w *wave.Wave) {
			a, b := w.Register(&in.Dst, 0), w.Register(&in.Src[0], 0)
			for mask := w.Exec(); mask != 0; mask &= mask - 1 {
				lane := wave.FirstLane(mask)
				change := (a[lane]>>first ^ b[lane]>>second) & 0xffff
				a[lane] ^= change << first
				b[lane] ^= change << second
			}
		}
	},
	"v_swap_b32": func(in *isa.Inst) wave.Op {
		return func(w *wave.Wave) {
			a, b, old := w.Register(&in.Dst, 0), w.Register(&in.Src[0], 0), &w.Temp[0]
			*old = *a
			a.Merge(b, w.Exec())
			b.Merge(old, w.Exec())
		}
	},
}

func bindNothing(*isa.Inst) wave.Op { return func(*wave.Wave) {} }

func chosenLane(w *wave.Wave, in *isa.Inst) int { return int(w.Scalar(&in.Src[1])) & (w.Lanes() - 1) }

func readLane(w *wave.Wave, in *isa.Inst, lane int) {
	w.SetScalar(&in.Dst, uint64(w.Source(&in.Src[0], 0, &w.Temp[0])[lane]))
}

// permutation is a DPP pattern.
type permutation struct {
	from                        [wave.MaxLanes]uint8
	inRange                     uint64 // lanes that have a lane to read
	enabled                     uint64 // by the row and bank masks
	boundControl, fetchInactive bool
}

// newPermutation returns nil for a reserved pattern.
func newPermutation(dpp *isa.DPP) *permutation {
	p := &permutation{boundControl: dpp.BoundControl, fetchInactive: dpp.FetchInactive}
	for lane := range wave.MaxLanes {
		from, known := dppSource(int(dpp.Control), lane)
		if dpp.ByEights {
			from = lane&^7 | int(dpp.Selects>>(lane%8*3)&7)
		} else if !known {
			return nil
		}
		if from >= 0 && from < wave.MaxLanes {
			p.from[lane] = uint8(from)
			p.inRange |= 1 << lane
		}
		p.enabled |= uint64(dpp.RowMask>>(lane/16)&(dpp.BankMask>>(lane/4%4))&1) << lane
	}
	return p
}

// dppSource is the lane that a lane reads. It lies outside the wave if there is none.
func dppSource(control, lane int) (from int, known bool) {
	row, n := lane&^15, control&15
	withinRow := func(from int) int {
		if from&^15 != row {
			return -1
		}
		return from
	}
	switch {
	case control <= 0xff: // quad_perm
		return lane&^3 | control>>(lane%4*2)&3, true
	case control>>4 == 0x10: // row_shl
		return withinRow(lane + n), true
	case control>>4 == 0x11: // row_shr
		return withinRow(lane - n), true
	case control>>4 == 0x12: // row_ror
		return row | (lane-n)&15, true
	case control == 0x130: // wave_shl
		return lane + 1, true
	case control == 0x134: // wave_rol
		return (lane + 1) & 63, true
	case control == 0x138: // wave_shr
		return lane - 1, true
	case control == 0x13c: // wave_ror
		return (lane - 1) & 63, true
	case control == 0x140: // row_mirror
		return lane ^ 15, true
	case control == 0x141: // row_half_mirror
		return lane ^ 7, true
	case control == 0x142: // row_bcast:15
		return row - 1, true
	case control == 0x143: // row_bcast:31
		return lane&32 - 1, true
	case control>>4 == 0x15: // row_newbcast, which RDNA calls row_share
		return row | n, true
	case control>>4 == 0x16: // row_xmask
		return lane ^ n, true
	}
	return 0, false
}

// valid is the mask of lanes whose source lane exists and is active.
func (p *permutation) valid(exec uint64) uint64 {
	if exec == ^uint64(0) || p.fetchInactive {
		return p.inRange
	}
	var active uint64
	for lane, from := range p.from {
		active |= exec >> from & 1 << lane
	}
	return active & p.inRange
}

// written is the mask of lanes that get a result.
func (p *permutation) written(exec uint64) uint64 {
	if p.boundControl {
		return exec & p.enabled
	}
	return exec & p.enabled & p.valid(exec)
}

// gather permutes a register. Lanes without a valid source read 0.
func (p *permutation) gather(w *wave.Wave, out, in *vector) {
	for lane, from := range &p.from {
		out[lane] = in[from%wave.MaxLanes]
	}
	out.Merge(&absent, ^p.valid(w.Exec()))
}
