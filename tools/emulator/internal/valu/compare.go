package valu

import (
	"math"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/wave"
)

// A predicate's place in its list is the set of relations for which it holds: bit 0 for less, 1 for
// equal, 2 for greater and 3 for unordered.
var (
	integerPredicates = []string{"f", "lt", "eq", "le", "gt", "ne", "ge", "t"}
	floatPredicates   = []string{
		"f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru",
	}
)

func comparisonOps() table {
	ops := table{}
	define := func(name string, def definition) {
		def.dst = laneMask
		ops["v_cmp_"+name] = def
		def.writesExec = true
		ops["v_cmpx_"+name] = def
	}
	for set, name := range integerPredicates {
		p := predicate(set)
		define(name+"_u16", p.words(0).on(u16))
		define(name+"_i16", p.words(signBit32).on(i16))
		define(name+"_u32", p.words(0))
		define(name+"_i32", p.words(signBit32))
		define(name+"_u64", p.longs(0))
		define(name+"_i64", p.longs(1<<63))
	}
	for set, name := range floatPredicates {
		p := predicate(set)
		define(name+"_f16", p.floats(f16))
		define(name+"_f32", p.floats(f32).fast(p.singles))
		define(name+"_f64", p.floats(f64))
	}
	for _, k := range []kind{f16, f32, f64} {
		define("class_"+k.format().name, classTest(k.format()))
	}
	return ops
}

type predicate uint32

func (p predicate) holds(isEqual, isGreater, isUnordered bool) uint32 {
	relation := wave.Bit(isEqual) + 2*wave.Bit(isGreater) + 3*wave.Bit(isUnordered)
	return uint32(p) >> (relation & 31) & 1
}

func (p predicate) words(sign uint32) definition {
	return definition{kernel: func(_ mode, d, a, b, _ *vector) {
		for i := range d {
			d[i] = p.holds(a[i] == b[i], a[i]^sign > b[i]^sign, false)
		}
	}}
}

func (p predicate) longs(sign value) definition {
	return definition{lane: func(_ mode, a, b, _ value) (value, bool) {
		return value(p.holds(a == b, a^sign > b^sign, false)), false
	}}.on(u64)
}

func (p predicate) ofFloats(a, b float64) uint32 { return p.holds(a == b, a > b, isNaN(a) || isNaN(b)) }

func (p predicate) floats(k kind) definition {
	return definition{lane: func(_ mode, a, b, _ value) (value, bool) {
		return value(p.ofFloats(a.float(), b.float())), false
	}}.on(k)
}

func (p predicate) singles(m mode, d, a, b, _ *vector) {
	kept := m.keptOfDenormal(denormalInputs)
	for i := range d {
		x, y := single(a[i], kept), single(b[i], kept)
		d[i] = p.holds(x == y, x > y, max(a[i]<<1, b[i]<<1) > exponent32<<1)
	}
}

// classTest takes the float as plain bits, since it sees denormals in every mode.
func classTest(f *format) definition {
	plain := map[*format]kind{&binary16: u16, &binary32: u32, &binary64: u64}[f]
	return definition{lane: func(_ mode, a, classes, _ value) (value, bool) {
		return classes >> f.class(f.widen(uint64(a))) & 1, false
	}}.from(plain, u32, u32)
}

// class counts: signalling NaN, quiet NaN, then the numbers from -infinity to +infinity.
func (f *format) class(x float64) int {
	if isNaN(x) {
		return int(wave.Bit(!isSignalling(x)))
	}
	size := int(wave.Bit(x != 0) + wave.Bit(math.Abs(x) >= f.leastNormal()) + wave.Bit(!isFinite(x)))
	if math.Signbit(x) {
		return 5 - size
	}
	return 6 + size
}
