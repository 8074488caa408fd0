package vector

import (
	"math"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// eightBit is an 8-bit float. Of the magnitudes above the largest number, any but infinity is NaN.
type eightBit struct {
	format
	largest, nan uint64
}

const negativeZero = 0x80

// gfx942's floats have no infinity, and their only NaN has the bits of -0.
var (
	amdFloats = map[string]*eightBit{
		"fp8": {format{fraction: 3, bias: 8}, 0x7f, negativeZero},
		"bf8": {format{fraction: 2, bias: 16}, 0x7f, negativeZero},
	}
	ocpFloats = map[string]*eightBit{
		"fp8": {format{fraction: 3, bias: 7}, 0x7e, 0x7f},
		"bf8": {format{fraction: 2, bias: 15, infinity: 0x7c}, 0x7b, 0x7e},
	}
	ocpDefinitions = eightBitOps(ocpFloats)
)

func eightBitOps(formats map[string]*eightBit) table {
	ops := table{}
	for name, f := range formats {
		ops["v_cvt_f32_"+name], ops["v_cvt_pk_f32_"+name], ops["v_cvt_pk_"+name+"_f32"] = convert(f32, u32, f.decode), f.decodePair(), f.encodePair()
		for otherName, other := range formats {
			ops["v_dot4_f32_"+name+"_"+otherName] = f.dot(other)
		}
	}
	return ops
}

// EightBitFloat is the value of a GPU's "fp8" or "bf8".
func EightBitFloat(g *gpu.GPU, name string, bits uint8) float64 {
	if g.OCPFloats {
		return ocpFloats[name].decode(value(bits)).float()
	}
	return amdFloats[name].decode(value(bits)).float()
}

func (f *eightBit) decode(bits value) value {
	magnitude := uint64(bits & 0x7f)
	exponent, significand := int(magnitude>>f.fraction), magnitude&(1<<f.fraction-1)
	if exponent > 0 {
		significand |= 1 << f.fraction
	}
	x := float64(significand) * powerOfTwo(max(exponent, 1)-f.bias-f.fraction)
	switch {
	case magnitude > f.largest && magnitude == f.infinity:
		x = math.Inf(1)
	case magnitude > f.largest || uint64(uint8(bits)) == f.nan:
		return floatValue(math.NaN())
	}
	return floatValue(x) | bits>>7&1<<63
}

// encode gives infinity or NaN for a number that is too large, unless FP16_OVFL asks for the largest.
func (f *eightBit) encode(m mode, x float64) value {
	magnitude := f.roundMagnitude(math.Float64bits(math.Abs(x)), true, false)
	switch hasOneZero := f.nan == negativeZero; {
	case isNaN(x) || !isFinite(x) && hasOneZero:
		magnitude = f.nan
	case magnitude > f.largest && m&wave.ModeFP16Ovfl != 0:
		magnitude = f.largest
	case magnitude > f.largest:
		magnitude = f.largest + 1
	case magnitude == 0 && hasOneZero:
		return 0
	}
	return value(magnitude | wave.Bit(math.Signbit(x))<<7)
}

func (f *eightBit) decodePair() definition {
	bits := func(x value) value { return value(math.Float32bits(float32(f.decode(x).float()))) }
	return convert(u64, u32, func(a value) value { return bits(a) | bits(a>>8)<<32 })
}

func (f *eightBit) encodePair() definition {
	return definition{lane: func(m mode, a, b, _ value) (value, bool) {
		return f.encode(m, a.float()) | f.encode(m, b.float())<<8, false
	}}.on(f32).to(u16).keepingHalf()
}

func (f *eightBit) dot(other *eightBit) definition {
	return definition{lane: func(_ mode, a, b, c value) (value, bool) {
		var products float64
		for shift := 0; shift < 32; shift += 8 {
			products += f.decode(a>>shift).float() * other.decode(b>>shift).float()
		}
		return floatValue(FuseToOdd(products, 1, c.float())), false
	}}.to(f32Kept).from(u32, u32, f32Kept)
}
