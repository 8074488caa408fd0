package vector

import (
	"math"
)

// floats defines an opcode whose sources and result are floats of kind k.
func floats(k kind, f func(m mode, a, b, c float64) float64) definition {
	return definition{lane: func(m mode, a, b, c value) (value, bool) {
		return floatValue(f(m, a.float(), b.float(), c.float())), false
	}}.on(k)
}

func unary(k kind, f func(float64) float64) definition {
	return definition{lane: func(_ mode, a, _, _ value) (value, bool) {
		return floatValue(f(a.float())), false
	}}.on(k)
}

func fma(k kind) definition {
	return floats(k, func(m mode, a, b, c float64) float64 { return fused(k, m, a, b, c) })
}

// mad rounds the product, and knows no denormals.
func mad(k kind) definition {
	f := k.format()
	flush := func(x float64) float64 { return f.widen(f.flush(f.narrow(x, toNearest))) }
	return floats(k, func(m mode, a, b, c float64) float64 {
		p := flush(k.round(m, product(k, m, flush(a), flush(b))))
		return flush(k.round(m, fused(k, m, p, 1, flush(c))))
	})
}

// floatOps holds the opcodes that differ only in precision. The decoder knows which of them exist.
//
// Where the hardware approximates (reciprocals, roots, exp, log, sin, cos), these give the nearest
// value, which lies within the hardware's documented error.
func floatOps(k kind) table {
	approximate, exponent := k, i32
	switch k {
	case f32:
		approximate = f32Flushed
	case f16:
		exponent = i16
	}
	belowOne := 1 - powerOfTwo(-k.format().fraction-1)
	ops := table{
		"add":    floats(k, func(m mode, a, b, _ float64) float64 { return fused(k, m, a, 1, b) }),
		"sub":    floats(k, func(m mode, a, b, _ float64) float64 { return difference(k, m, a, b) }),
		"subrev": floats(k, func(m mode, a, b, _ float64) float64 { return difference(k, m, b, a) }),
		"mul":    floats(k, func(m mode, a, b, _ float64) float64 { return product(k, m, a, b) }),
		"fma":    fma(k).keepingHalf(),
		"fmac":   fma(k),
		"fmamk":  fma(k),
		"fmaak":  fma(k),
		"mad":    mad(k).keepingHalf(),
		"mac":    mad(k).keepingHalf(),
		"madmk":  mad(k).keepingHalf(),
		"madak":  mad(k).keepingHalf(),

		"trunc":      unary(k, math.Trunc),
		"ceil":       unary(k, math.Ceil),
		"floor":      unary(k, math.Floor),
		"rndne":      unary(k, math.RoundToEven),
		"fract":      unary(k, func(x float64) float64 { return min(x-math.Floor(x), belowOne) }),
		"frexp_mant": unary(k, func(x float64) float64 { mantissa, _ := math.Frexp(x); return mantissa }),
		"ldexp": definition{lane: func(m mode, a, b, _ value) (value, bool) {
			return floatValue(scaled(k, m, a.float(), int64(b))), false
		}}.to(k).from(k, exponent, u32),

		"rcp":  unary(approximate, func(x float64) float64 { return 1 / x }),
		"rsq":  unary(approximate, func(x float64) float64 { return 1 / math.Sqrt(x) }),
		"sqrt": unary(approximate, math.Sqrt),
		"exp":  unary(approximate, math.Exp2),
		"log":  unary(approximate, func(x float64) float64 { return math.Log(x) * math.Log2E }),
		"sin":  unary(k, sinOfTurns),
		"cos":  unary(k, func(x float64) float64 { return sinOfTurns(0.25 - math.Abs(x-math.Round(x))) }),
	}
	named := table{}
	for name, def := range ops {
		named["v_"+name+"_"+k.format().name] = def
	}
	return named
}

func irregularFloatOps() table {
	single := floatOps(f32)
	// In the legacy rules, zero times anything is zero.
	legacy := func(def definition) definition {
		usual := def.lane
		def.lane = func(m mode, a, b, c value) (value, bool) {
			if a.float() == 0 || b.float() == 0 {
				a, b = 0, 0
			}
			return usual(m, a, b, c)
		}
		return def
	}
	return table{
		"v_rcp_iflag_f32":   single["v_rcp_f32"],
		"v_exp_legacy_f32":  single["v_exp_f32"],
		"v_log_legacy_f32":  single["v_log_f32"],
		"v_mul_legacy_f32":  legacy(single["v_mul_f32"]),
		"v_mad_legacy_f32":  legacy(mad(f32)),
		"v_fma_legacy_f32":  legacy(fma(f32)),
		"v_fmac_legacy_f32": legacy(fma(f32)),
		// For f16, legacy means that the register's high half becomes zero.
		"v_mad_legacy_f16": mad(f16),
		"v_fma_legacy_f16": fma(f16),
	}
}

// sinOfTurns reduces its argument exactly, so that half turns give zero.
func sinOfTurns(x float64) float64 {
	if x == 0 {
		return x
	}
	x -= math.Round(x)
	if math.Abs(x) > 0.25 {
		x = math.Copysign(0.5, x) - x
	}
	return math.Sin(2 * math.Pi * x)
}
