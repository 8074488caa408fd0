package unwritten

import (
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// arithmetic is the rule of a vector instruction whose unknown results are computed ones.
type arithmetic struct {
	in       *isa.Inst
	flow     flow
	elements []element
	kept     uint32
	// factors is the width of the integers that the first two sources multiply, or 0.
	factors    int
	shifts     bool // its first source, by the second
	comparison *comparison
	detour     func() *detour // after it, if it sets EXEC
	permute    wave.Op        // moves v0 to v1 as the instruction's DPP does
}

func bindArithmetic(in *isa.Inst, f flow, after func() *detour) func(*observer) {
	if !in.Dst.Present() && !in.SDst.Present() {
		return nil
	}
	a := &arithmetic{in: in, flow: f, detour: after}
	a.elements, a.kept = elementsOf(in)
	if in.Clamp {
		a.flow = mixes
	}
	for i := range a.elements {
		if e := &a.elements[i]; a.flow != mixes && in.Dst.Dwords == 2 && e.dword == 0 {
			e.inputs = slices.DeleteFunc(slices.Clone(e.inputs), func(from input) bool { return from.dword > 0 })
		}
	}
	if in.DPP != nil {
		move := isa.Inst{GPU: in.GPU, Family: isa.VOP1, Name: "v_mov_b32", DPP: in.DPP}
		move.Src[0], move.Dst = isa.Operand{Code: isa.VGPR0, Dwords: 1}, isa.Operand{Code: isa.VGPR0 + 1, Dwords: 1}
		if a.permute = vector.Bind(&move); a.flow == sums {
			a.flow = carries
		}
		return a.apply
	}
	_, width := widthsOf(in.Name)
	if f == multiplies || strings.HasPrefix(in.Name, "v_mul_hi_") || strings.HasPrefix(in.Name, "v_dot") && !strings.Contains(in.Name, "f") {
		a.factors = width
	}
	a.shifts, a.comparison = in.Name == "v_lshl_add_u32", comparisonOf(in)
	return a.apply
}

// route is where DPP takes the first source from: 1 more than a lane's number, or 0 for a zero.
type route = wave.Vector

var laneNumbers = func() (r route) {
	for lane := range r {
		r[lane] = uint32(lane + 1)
	}
	return r
}()

// operands is an instruction's view of its inputs.
type operands struct {
	*observer
	route *route
}

func (v operands) lanesOf(from input) (lanes uint64) {
	unmoved := v.state.lanesOf(from.code, from.mask<<from.shift)
	if v.route == nil || from.source != 0 || unmoved == 0 {
		return unmoved
	}
	for lane, source := range v.route {
		lanes |= unmoved >> (source - 1) & 1 << lane
	}
	return lanes
}

func (v operands) unknownOf(from input, lane int) uint32 {
	if v.route != nil && from.source == 0 {
		if lane = int(v.route[lane]) - 1; lane < 0 {
			return 0
		}
	}
	return v.wordOf(from.code, lane).unknown >> from.shift & from.mask
}

func (v operands) valueOf(from input, lane int) uint32 {
	o := sourceOf(v.site.Inst, from.source)
	if o.IsVector() {
		return v.w.Register(o, from.dword)[lane] >> from.shift & from.mask
	}
	return uint32(v.w.Scalar(o)>>(32*from.dword)) >> from.shift & from.mask
}

func (v operands) numberOf(from input, lane int) number {
	return number{uint64(v.valueOf(from, lane)), uint64(v.unknownOf(from, lane))}
}

func (v operands) copiedOf(from input, lane int) uint32 {
	w := v.wordOf(from.code, lane)
	return w.unknown &^ w.computed >> from.shift & from.mask
}

// isWhole tells whether each lane of an input is either known or wholly unknown.
func (v operands) isWhole(from input) bool {
	s := v.shadowOf(from.code, &v.results[2])
	return !s.detailed && s.common.unknown>>from.shift&from.mask == from.mask
}

func (a *arithmetic) apply(o *observer) {
	in, active, v := a.in, o.w.Exec(), operands{observer: o}
	if a.permute != nil {
		o.bench.SetLanes(o.w.Lanes())
		o.bench.SetExec(active)
		o.bench.V[0], o.bench.V[1] = laneNumbers, everyBit
		a.permute(o.bench)
		v.route = &o.bench.V[1]
		active &^= equal(v.route, &everyBit)
	}
	var carried, flags choice
	if isLaneMask(in, 2) && in.Src[2].Present() {
		o.offerMask(&carried, in.Src[2].Code, active)
	}
	for i := range max(in.Dst.Dwords, 1) {
		o.results[i].clear()
	}
	if a.kept != 0 && o.vector(in.Dst.Code).lanes&active != 0 {
		result := &o.results[0]
		result.merge(o.vector(in.Dst.Code), active)
		result.keepOnly(a.kept, active)
	}
	for i := range a.elements {
		e, found, whole := &a.elements[i], carried, a.factors == 0 && !a.shifts
		for _, from := range e.inputs {
			if lanes := v.lanesOf(from) & active; lanes != 0 {
				found.offer(lanes, o.originOf(from.code))
				whole = whole && (a.flow == mixes || v.isWhole(from))
			}
		}
		if found.lanes == 0 {
			continue
		}
		if a.comparison != nil {
			found.lanes = a.comparison.undecidedLanes(v, e.inputs, found.lanes)
		}
		if flags.offer(found.lanes, &found.origin); in.Dst.Present() {
			a.compute(v, e, found, carried.lanes, whole)
		}
	}
	for i := range isa.Code(in.Dst.Dwords) {
		o.setVector(in.Dst.Code+i, &o.results[i], active)
	}
	if strings.HasPrefix(in.Name, "v_cmpx_") && flags.lanes != 0 {
		o.branch(flags.lanes, flags.origin, a.detour)
		flags.lanes = 0
	}
	if in.SDst.Present() && !in.SDst.IsNull() {
		o.setMask(in.SDst.Code, flags.lanes, flags.usedAt(o.site))
	}
}

// compute adds an element to the results.
func (a *arithmetic) compute(v operands, e *element, found choice, carried uint64, whole bool) {
	result, added := &v.results[e.dword], &v.results[2]
	if result.lanes == 0 {
		added = result
	}
	field := e.mask << e.shift
	added.fill(found.lanes, word{field, field}, found.usedAt(v.site))
	if !whole {
		for lane := range each(found.lanes) {
			unknown, copied := a.unknownIn(v, e, lane, uint32(carried>>lane&1))
			unknown = unknown << e.shift & field
			added.set(lane, word{unknown, unknown &^ (copied << e.shift)})
		}
		if added.detailed {
			added.close()
		}
	}
	if added != result {
		result.add(added, &v.temp)
	}
}

// unknownIn returns the unknown bits of a lane's element, and those among them that are only copied.
func (a *arithmetic) unknownIn(v operands, e *element, lane int, carry uint32) (unknown, copied uint32) {
	if a.flow == sums {
		x, y := v.numberOf(e.inputs[0], lane), v.numberOf(e.inputs[1], lane)
		if !strings.Contains(a.in.Name, "_sub") {
			copied = v.copiedOf(e.inputs[0], lane)&uint32(y.passes()) | v.copiedOf(e.inputs[1], lane)&uint32(x.passes())
		}
		return uint32(unknownInSum(a.in.Name, x, y)), copied
	}
	for i, from := range e.inputs {
		bits := v.unknownOf(from, lane)
		if bits == 0 {
			continue
		}
		shift := 0
		switch {
		case a.factors != 0 && from.source < 2:
			other := v.numberOf(e.inputs[1-i], lane)
			if bits &= nonzeroParts(uint32(other.most()), a.factors); a.flow == multiplies {
				shift = other.lowZeros()
			}
		case a.shifts && from.source == 0:
			shift = int(v.valueOf(e.inputs[1], lane) % 32)
		}
		if bits != 0 && from.dword < e.dword {
			return allBits, 0
		}
		unknown |= bits << shift
	}
	return a.flow.spread(unknown | carry), 0
}

// spread returns the unknown bits of a result, given those of all sources.
func (f flow) spread(unknown uint32) uint32 {
	switch {
	case f == flips || unknown == 0:
		return unknown
	case f == mixes:
		return allBits
	}
	return unknown | -unknown
}

// nonzeroParts sets all bits of each part of a word that is not zero.
func nonzeroParts(value uint32, width int) (parts uint32) {
	for mask := ones(width); mask != 0; mask <<= width {
		if value&mask != 0 {
			parts |= mask
		}
	}
	return parts
}
