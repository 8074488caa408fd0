package unwritten

import (
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/memory"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// trial runs an instruction on the bench with all unknown bits set, and again with them cleared.
// The bits in which the results differ are unknown. That is exact if no bit of the result can fall
// when a source's rises, and needs no knowledge of DPP, SDWA or what the opcode moves where.
type trial struct {
	run      wave.Op
	data     []isa.Code // the results come last, since a part of them may stay
	results  []isa.Code
	steering []isa.Code
	// steers has the bits of each steering register that count, unless it is a lane mask.
	steers   []input
	selector isa.Code
	// A shift by other than whole bytes is arithmetic, as in x * 2. So is a change of sign.
	distance *isa.Operand
	shifted  []isa.Code
	signed   []isa.Code
	counts   bool
	replaces bool   // all of its results in each active lane
	kept     uint32 // the bits of the result that stay, whatever steers it
}

func bindTrial(in *isa.Inst, traits traits) func(*observer) {
	t := &trial{run: vector.Bind(in), selector: isa.Zero, counts: traits.flow == counts}
	for i := range in.Src {
		o := &in.Src[i]
		codes := slices.Collect(codesOf(o))
		if traits.distance>>i&1 != 0 {
			t.distance = o
		}
		if traits.steers>>i&1 == 0 {
			if t.data = append(t.data, codes...); traits.exempt>>i&1 == 0 {
				t.shifted = append(t.shifted, codes...)
			}
			if o.Neg || o.Abs {
				t.signed = append(t.signed, codes...)
			}
			continue
		}
		t.steering = append(t.steering, codes...)
		switch {
		case isLaneMask(in, i):
			t.selector = o.Code
		case strings.HasPrefix(in.Name, "v_permlane"): // op_sel is for other things
			t.steers = append(t.steers, input{code: dwordOf(o, 0), mask: allBits})
		case traits.distance != 0:
			t.steers = append(t.steers, inputOf(in, i, 6))
		default:
			t.steers = append(t.steers, inputOf(in, i, 32))
		}
	}
	t.results = slices.Collect(codesOf(&in.Dst))
	if strings.Contains(in.Name, "_swap_b") {
		t.results = append(t.results, in.Src[0].Code)
	}
	t.data = append(t.data, t.results...)
	if !strings.HasPrefix(in.Name, "v_permlane") {
		_, t.kept = elementsOf(in)
	}
	t.replaces = in.DPP == nil && !in.ReadsDst && in.OpSel&8 == 0 && !in.Dst.IsHalf() && !hasAny(in.Name, "v_writelane_", "v_permlane", "v_bitop3_b16") &&
		(in.SDWA == nil || in.SDWA.DstUnused != isa.UnusedPreserve)
	return t.apply
}

func isShuffle(in *isa.Inst) bool {
	return in.Name == "ds_swizzle_b32" || strings.Contains(in.Name, "permute_")
}

func bindShuffle(in *isa.Inst) func(*observer) {
	t := &trial{run: memory.Bind(in), selector: isa.Zero, results: []isa.Code{in.Dst.Code}, replaces: true}
	if in.Data[0].Present() {
		t.data, t.steering = []isa.Code{in.Data[0].Code, in.Dst.Code}, []isa.Code{in.Address.Code}
		t.steers = []input{{code: in.Address.Code, mask: 0xff}}
	} else {
		t.data = []isa.Code{in.Address.Code, in.Dst.Code}
	}
	return t.apply
}

func (t *trial) apply(o *observer) {
	exec := o.w.Exec()
	var steered, moved choice
	o.offerMask(&steered, t.selector, exec)
	for _, in := range t.steers {
		steered.offer(o.lanesOf(in.code, in.mask<<in.shift)&exec, o.originOf(in.code))
	}
	sources := t.data[:len(t.data)-len(t.results)]
	for _, code := range sources {
		moved.offer(o.lanesOf(code, allBits), o.originOf(code))
	}
	computing := t.signed
	if t.distance != nil && moved.lanes != 0 && lanesWith(o.w.Source(t.distance, 0, &o.bench.Temp[0]), 7)&exec != 0 {
		computing = t.shifted
	}
	if moved.lanes|steered.lanes == 0 && t.replaces {
		for _, code := range t.results {
			o.forget(code, exec)
		}
		return
	}
	anyComputed, anyCopied := false, false
	for _, code := range t.data {
		if slices.Contains(computing, code) && o.lanesOf(code, allBits) != 0 {
			anyComputed, moved.origin = true, moved.usedAt(o.site)
		}
		s := o.shadowOf(code, &o.results[2])
		anyComputed = anyComputed || s.computedLanes(allBits) != 0
		anyCopied = anyCopied || s.lanes != 0 && (s.detailed || s.common.computed != s.common.unknown)
	}

	o.bench.SetLanes(o.w.Lanes())
	o.bench.Mode = o.w.Mode
	o.bench.SetExec(exec)
	var found [2]*planes
	for i := range t.results {
		o.results[i].clear()
		found[i] = o.results[i].open()
	}
	t.vary(o, found, func(p *planes) *wave.Vector { return &p.unknown }, nil)
	if anyComputed && anyCopied {
		t.vary(o, found, func(p *planes) *wave.Vector { return &p.computed }, computing)
	}
	for i, code := range t.results {
		result := &o.results[i]
		if !anyCopied {
			found[i].computed.Copy(&found[i].unknown)
		}
		combine(simd.And, &found[i].computed, &found[i].computed, &found[i].unknown)
		result.close()
		if result.origin = moved.origin; moved.load == nil {
			result.origin = *o.originOf(code)
		}
		if t.counts {
			o.results[2].fill(result.lanes, allComputed, moved.usedAt(o.site))
			result.merge(&o.results[2], exec)
		}
		if steered.lanes == 0 {
			continue
		}
		if o.results[2].fill(steered.lanes, word{^t.kept, ^t.kept}, steered.usedAt(o.site)); t.kept == 0 {
			result.merge(&o.results[2], steered.lanes)
		} else {
			result.add(&o.results[2], &o.temp)
		}
	}
	for i, code := range t.results {
		if result := &o.results[i]; code >= isa.VGPR0 {
			o.setVector(code, result, exec)
		} else {
			o.setScalar(code, result.at(wave.FirstLane(result.lanes)), result.origin)
		}
	}
}

// vary finds one plane of the results from the same plane of the data. Of the registers in whole,
// it varies all unknown bits.
func (t *trial) vary(o *observer, found [2]*planes, plane func(*planes) *wave.Vector, whole []isa.Code) {
	w, bench := o.w, o.bench
	for _, set := range [...]bool{true, false} {
		for _, code := range t.data {
			varied := &noBits
			if s := o.shadowOf(code, &o.results[2]); s.lanes != 0 {
				p := s.planes(&o.temp)
				if varied = plane(p); slices.Contains(whole, code) {
					varied = &p.unknown
				}
			}
			switch {
			case code >= isa.VGPR0:
				register := &bench.V[code-isa.VGPR0]
				if combine(simd.Or, register, &w.V[code-isa.VGPR0], varied); !set {
					combine(simd.Xor, register, register, varied)
				}
			case code == isa.SCC:
				bench.SCC = w.SCC
			case set:
				bench.S[code] = w.S[code] | varied[0]
			default:
				bench.S[code] = w.S[code] &^ varied[0]
			}
		}
		for _, code := range t.steering {
			switch {
			case slices.Contains(t.data, code):
			case code >= isa.VGPR0:
				bench.V[code-isa.VGPR0].Copy(&w.V[code-isa.VGPR0])
			case code < isa.Zero:
				bench.S[code] = w.S[code]
			}
		}
		t.run(bench)
		for i, code := range t.results {
			result := &bench.Temp[0]
			if code >= isa.VGPR0 {
				result = &bench.V[code-isa.VGPR0]
			} else {
				result.Fill(bench.S[code])
			}
			combine(simd.Xor, plane(found[i]), plane(found[i]), result)
		}
	}
}
