package unwritten

import (
	"strings"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	exec "github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/scalar"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

func bindBranch(in *isa.Inst) (registerSet, func(*observer)) {
	switch {
	case strings.HasPrefix(in.Name, "s_cbranch_scc"):
		return registerSet{}.with(isa.SCC, 1), func(o *observer) {
			o.report(decidesBranch, 0, *o.originOf(isa.SCC))
			o.forget(isa.SCC, 0)
		}
	case strings.HasPrefix(in.Name, "s_cbranch_vcc"):
		return registerSet{}.with(isa.VCC, 2), func(o *observer) {
			var c choice
			if o.offerMask(&c, isa.VCC, o.w.AllLanes()); c.lanes != 0 && o.w.VCC()&^c.lanes == 0 {
				o.report(decidesBranch, c.lanes, c.origin)
				o.setMask(isa.VCC, 0, origin{})
			}
		}
	}
	return nil, nil
}

// long is the shadow of a scalar operand.
type long struct {
	unknown, computed uint64
	origin
}

func (s *state) longOf(o *isa.Operand) (l long) {
	for i := range int(registersIn(o)) {
		if from := &s.scalars[int(o.Code)+i]; from.unknown != 0 {
			l.unknown |= uint64(from.unknown) << (32 * i)
			l.computed |= uint64(from.computed) << (32 * i)
			if l.load == nil {
				l.origin = from.origin
			}
		}
	}
	return l
}

func (s *state) setLong(o *isa.Operand, l long) {
	for i := range int(registersIn(o)) {
		s.setScalar(o.Code+isa.Code(i), word{uint32(l.unknown >> (32 * i)), uint32(l.computed & l.unknown >> (32 * i))}, l.origin)
	}
}

// bindUniform is the rule of arithmetic on a float in scalar registers.
func bindUniform(in *isa.Inst) func(*observer) {
	resultWidth, sourceWidth := widthsOf(in.Name)
	result, read, written := &in.Dst, uint64(ones(sourceWidth)), uint64(ones(resultWidth))
	if !result.Present() {
		result, written = &sccOperand, 1
	} else if strings.Contains(in.Name, "_pkrtz_") {
		written = uint64(allBits)
	} else if strings.Contains(in.Name, "_hi_") {
		read <<= 16
	}
	return func(o *observer) {
		var c choice
		for i := range in.Src {
			from := o.longOf(sourceOf(in, i))
			c.offer(wave.Bit(from.unknown&read != 0), &from.origin)
		}
		o.setLong(result, long{written & -c.lanes, written, c.usedAt(o.site)})
	}
}

// scalarRule is the rule of an instruction of the scalar ALU.
type scalarRule struct {
	traits
	in         *isa.Inst
	run        wave.Op
	sources    [2]*isa.Operand
	comparison *comparison
	detour     func() *detour

	readsSCC, setsSCC, setsExec bool
}

var sccOperand = isa.Operand{Code: isa.SCC, Dwords: 1}

func bindScalar(code check.Code, s *check.Site, bench *wave.Wave) func(*observer) {
	in, name := s.Inst, s.Inst.Name
	switch {
	case strings.HasPrefix(name, "s_movrel"):
		return func(o *observer) {
			from, to := in.Src[0], in.Dst
			if strings.HasPrefix(name, "s_movrels") {
				from.Code += isa.Code(o.w.S[isa.M0])
			} else {
				to.Code += isa.Code(o.w.S[isa.M0])
			}
			if o.w.S[isa.M0] < uint32(isa.Zero) && max(from.Code, to.Code) < isa.VGPR0-1 {
				o.setLong(&to, o.longOf(&from))
			}
		}
	case strings.HasSuffix(name, "pc_b64") || strings.HasPrefix(name, "s_set_gpr_idx"):
		return func(o *observer) {
			if target := o.longOf(&in.Src[0]); uint8(target.unknown) != 0 {
				o.report(decidesAddress, 0, target.origin)
			}
			o.forgetOperand(&in.Dst, 0)
		}
	}
	r := &scalarRule{traits: traitsOf(in), in: in, run: exec.Bind(in), sources: [2]*isa.Operand{&in.Src[0], &in.Src[1]}, comparison: comparisonOf(in)}
	if r.run == nil { // it waits, signals or reads a clock
		return func(o *observer) { o.forgetOperand(&in.Dst, 0) }
	}
	r.detour = sync.OnceValue(func() *detour { return detourAfter(code, s) })
	if in.ReadsDst {
		r.sources[1] = &in.Dst
	}
	r.setsExec = strings.Contains(name, "exec_")
	for _, prefix := range []string{"s_addc_", "s_subb_", "s_cselect_", "s_cmov"} {
		r.readsSCC = r.readsSCC || strings.HasPrefix(name, prefix)
	}
	for _, before := range []bool{false, true} {
		clear(bench.S[:])
		bench.SCC = before
		r.run(bench)
		r.setsSCC = r.setsSCC || bench.SCC != before
	}
	r.setsSCC = r.setsSCC || r.readsSCC && r.flow == carries
	return r.apply
}

func (r *scalarRule) apply(o *observer) {
	sources := [2]long{o.longOf(r.sources[0]), o.longOf(r.sources[1])}
	var c choice
	var steered bool
	for i, from := range sources {
		c.offer(wave.Bit(from.unknown != 0), &from.origin)
		steered = steered || r.steers>>i&1 != 0 && uint8(from.unknown) != 0
	}
	if r.readsSCC && o.scalars[isa.SCC].unknown != 0 {
		c.offer(1, o.originOf(isa.SCC))
		steered = true
	}
	var result, mask, scc uint64 // the unknown bits of the destination, EXEC and SCC
	computed, either := ^uint64(0), sources[0].unknown|sources[1].unknown
	switch {
	case c.lanes == 0:
	case r.comparison != nil:
		scc = wave.Bit(r.comparison.undecided(r.numberOf(o, 0, sources[0]), r.numberOf(o, 1, sources[1])))
	case steered && r.flow == moves && r.readsSCC && either == 0:
		result = r.numberOf(o, 0, long{}).value ^ r.numberOf(o, 1, long{}).value
	case steered || r.flow == mixes:
		result, mask, scc = ^uint64(0), ^uint64(0), 1
	case r.flow == sums:
		a, b := r.numberOf(o, 0, sources[0]), r.numberOf(o, 1, sources[1])
		if result, scc = unknownInSum(r.in.Name, a, b), 1; !strings.HasPrefix(r.in.Name, "s_sub") {
			computed = ^(a.unknown&^sources[0].computed&b.passes() | b.unknown&^sources[1].computed&a.passes())
		}
	case r.flow == multiplies:
		a, b := r.numberOf(o, 0, sources[0]), r.numberOf(o, 1, sources[1])
		lowest := a.unknown<<b.lowZeros() | b.unknown<<a.lowZeros()
		result = lowest | -lowest
	case r.flow == carries:
		result, scc = either|-either, 1
	default:
		result, mask, scc = r.vary(o, sources[0].unknown, sources[1].unknown)
		if r.flow == counts && result != 0 {
			result = ^uint64(0)
		}
		if r.flow == moves && (r.distance == 0 || o.w.Scalar(r.sources[1])%8 == 0) {
			computed, _, _ = r.vary(o, sources[0].computed, sources[1].computed)
		}
	}
	if computed&result != 0 || scc != 0 && !r.in.Dst.Present() {
		c.origin = c.usedAt(o.site)
	}
	if r.in.Dst.Present() && r.in.Dst.Code == isa.Exec {
		mask = result
	} else if !r.setsExec {
		mask = 0
	}
	if mask &= o.w.AllLanes(); mask != 0 {
		if !o.branch(mask, c.origin, r.detour) {
			o.forgetOperand(r.sources[0], 0)
			o.forgetOperand(r.sources[1], 0)
		}
		result, scc = 0, 0
	}
	if r.in.Dst.Code&^1 != isa.Exec && !r.in.Dst.IsNull() {
		o.setLong(&r.in.Dst, long{result, computed, c.origin})
	}
	if r.setsSCC {
		o.setLong(&sccOperand, long{scc, scc, c.origin})
	}
}

func (r *scalarRule) numberOf(o *observer, i int, l long) number {
	source := r.sources[i]
	switch {
	case source.Present():
		return number{o.w.Scalar(source), l.unknown}
	case strings.HasSuffix(r.in.Name, "_u32"):
		return number{value: uint64(r.in.Imm)}
	}
	return number{value: uint64(uint32(int16(r.in.Imm)))}
}

// vary runs the instruction with some bits of each source set or cleared, in all four ways, and
// returns the bits that changed in the destination, in EXEC and in SCC.
func (r *scalarRule) vary(o *observer, first, second uint64) (result, mask, scc uint64) {
	if first|second == 0 {
		return 0, 0, 0
	}
	bench := o.bench
	bench.SetLanes(o.w.Lanes())
	var base [3]uint64
	for way := range 4 {
		bench.SCC = o.w.SCC
		bench.SetExec(o.w.Exec())
		for i, varied := range [2]uint64{first, second} {
			if source := r.sources[i]; source.Present() && source.IsScalarRegister() {
				bench.SetScalar(source, o.w.Scalar(source)&^varied|varied&-uint64(way>>i&1))
			}
		}
		r.run(bench)
		got := [3]uint64{0, bench.Exec(), wave.Bit(bench.SCC)}
		if r.in.Dst.Present() {
			got[0] = bench.Scalar(&r.in.Dst)
		}
		if way == 0 {
			base = got
		}
		result, mask, scc = result|(got[0]^base[0]), mask|(got[1]^base[1]), scc|(got[2]^base[2])
	}
	return result, mask, scc
}
