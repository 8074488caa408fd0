package vector

import (
	"math"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// format is an IEEE 754 binary format.
type format struct {
	name     string
	fraction int // bits
	bias     int
	sign     uint64
	infinity uint64
}

var (
	binary16 = format{"f16", 10, 15, 1 << 15, 0x1f << 10}
	bfloat16 = format{"bf16", 7, 127, 1 << 15, 0xff << 7}
	binary32 = format{"f32", 23, 127, 1 << 31, 0xff << 23}
	binary64 = format{"f64", 52, 1023, 1 << 63, 0x7ff << 52}
)

const quietBit = 1 << 51

func (k kind) format() *format {
	switch k {
	case f16:
		return &binary16
	case f64:
		return &binary64
	}
	return &binary32
}

func (f *format) flush(bits uint64) uint64 {
	if bits&f.infinity == 0 {
		return bits & f.sign
	}
	return bits
}

func (f *format) leastNormal() float64 { return powerOfTwo(1 - f.bias) }

// exponent is the exponent field that x has in this format.
func (f *format) exponent(x float64) int {
	return max(int(math.Float64bits(x)>>52&0x7ff)-binary64.bias+f.bias, 0)
}

func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+binary64.bias) << 52) }

// widen converts exactly. A signalling NaN stays one.
func (f *format) widen(bits uint64) float64 {
	magnitude, extra := bits&(f.sign-1), binary64.fraction-f.fraction
	var wide uint64
	switch {
	case extra == 0:
		wide = magnitude
	case magnitude >= f.infinity:
		wide = magnitude<<extra | binary64.infinity
	case magnitude&f.infinity == 0:
		wide = math.Float64bits(float64(int64(magnitude)) * powerOfTwo(1-f.bias-f.fraction))
	default:
		wide = magnitude<<extra + uint64(binary64.bias-f.bias)<<52
	}
	return math.Float64frombits(wide | wave.Bit(bits&f.sign != 0)<<63)
}

// narrow rounds to this format. A NaN becomes quiet.
func (f *format) narrow(x float64, r rounding) uint64 {
	bits, extra := math.Float64bits(x), binary64.fraction-f.fraction
	sign, magnitude := bits>>63*f.sign, bits&^binary64.sign
	switch {
	case magnitude > binary64.infinity:
		return sign | (magnitude|quietBit)>>extra&(f.sign-1)
	case magnitude == binary64.infinity:
		return sign | f.infinity
	case extra == 0 || magnitude == 0:
		return sign | magnitude
	}
	away := r == upward && sign == 0 || r == downward && sign != 0
	rounded := f.roundMagnitude(magnitude, r == toNearest, away)
	if r == toNearest || away {
		return sign | min(rounded, f.infinity)
	}
	return sign | min(rounded, f.infinity-1)
}

// roundMagnitude encodes the bits of a positive float64, as if the exponent had no upper limit.
func (f *format) roundMagnitude(bits uint64, nearest, away bool) uint64 {
	exponent := int(bits>>52) - binary64.bias + f.bias
	significand := bits&(1<<52-1) | 1<<52
	dropped := min(binary64.fraction-f.fraction+max(1-exponent, 0), 63)
	switch {
	case nearest:
		significand += 1<<(dropped-1) - 1 + significand>>dropped&1
	case away:
		significand += 1<<dropped - 1
	}
	return uint64(max(exponent-1, 0))<<f.fraction + significand>>dropped
}

// decodeAll turns the bits of floats of this kind into values.
func (k kind) decodeAll(m mode, lanes *[wave.MaxLanes]value) {
	f := k.format()
	if !m.allowsDenormal(k, denormalInputs) {
		for i, bits := range lanes {
			lanes[i] = value(f.flush(uint64(bits)))
		}
	}
	if k != f64 {
		for i, bits := range lanes {
			lanes[i] = floatValue(f.widen(uint64(bits)))
		}
	}
}

// encode rounds a result to this kind.
func (k kind) encode(m mode, x float64) uint64 {
	f := k.format()
	bits := f.narrow(x, m.rounding(k))
	if k == f16 && m&wave.ModeFP16Ovfl != 0 && bits&^f.sign == f.infinity && !math.IsInf(x, 0) {
		return bits - 1
	}
	if !m.allowsDenormal(k, denormalResults) {
		return f.flush(bits)
	}
	return bits
}

// round is the number that encode stands for.
func (k kind) round(m mode, x float64) float64 { return k.format().widen(k.encode(m, x)) }

func isNaN(x float64) bool        { return math.IsNaN(x) }
func isFinite(x float64) bool     { return math.Abs(x) <= math.MaxFloat64 }
func isSignalling(x float64) bool { return isNaN(x) && math.Float64bits(x)&quietBit == 0 }
func quiet(x float64) float64     { return math.Float64frombits(math.Float64bits(x) | quietBit) }
