package matrix

import (
	"math"

	"github.com/x448/float16"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// element reads one item of a lane. float64 holds every type exactly.
type element func(registers []wave.Vector, item, lane int) float64

// xf32Bits is what xf32 keeps of an f32: 10 bits of the fraction.
const xf32Bits = 0xffffe000

func elementOf(g *gpu.GPU, dataType string) element {
	packed := func(width int, decode func(bits uint32) float64) element {
		return func(r []wave.Vector, item, lane int) float64 {
			return decode(r[item*width/32][lane] >> (item * width % 32))
		}
	}
	single := func(bits uint32) float64 { return float64(math.Float32frombits(bits)) }
	half := func(bits, exponent uint32) uint16 {
		if g.FlushesHalfProducts && bits&exponent == 0 {
			bits &= 0x8000
		}
		return uint16(bits)
	}
	switch dataType {
	case "i8":
		return packed(8, func(bits uint32) float64 { return float64(int8(bits)) })
	case "u8":
		return packed(8, func(bits uint32) float64 { return float64(uint8(bits)) })
	case "i4":
		return packed(4, func(bits uint32) float64 { return float64(int8(bits<<4) >> 4) })
	case "u4":
		return packed(4, func(bits uint32) float64 { return float64(bits & 15) })
	case "fp8", "bf8":
		return packed(8, func(bits uint32) float64 { return vector.EightBitFloat(g, dataType, uint8(bits)) })
	case "f16":
		return packed(16, func(bits uint32) float64 { return float64(float16.Frombits(half(bits, 0x7c00)).Float32()) })
	case "bf16":
		return packed(16, func(bits uint32) float64 { return single(uint32(half(bits, 0x7f80)) << 16) })
	case "i32":
		return packed(32, func(bits uint32) float64 { return float64(int32(bits)) })
	case "xf32":
		return packed(32, func(bits uint32) float64 { return single(bits & xf32Bits) })
	case "f32":
		return packed(32, single)
	}
	return func(r []wave.Vector, item, lane int) float64 {
		return math.Float64frombits(uint64(r[2*item][lane]) | uint64(r[2*item+1][lane])<<32)
	}
}
