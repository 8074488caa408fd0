package flashattn

import (
	"math"

	"github.com/x448/float16"
)

// Float16 holds the bits of an IEEE 754 half-precision number.
type Float16 uint16

// BFloat16 holds the upper 16 bits of a float32.
type BFloat16 uint16

// NewFloat16 rounds x to the nearest Float16, ties to even.
func NewFloat16(x float32) Float16 { return Float16(float16.Fromfloat32(x)) }

// Float32 returns the exact value of h.
func (h Float16) Float32() float32 { return float16.Float16(h).Float32() }

// NewBFloat16 rounds x to the nearest BFloat16, ties to even.
func NewBFloat16(x float32) BFloat16 {
	bits := math.Float32bits(x)
	if math.IsNaN(float64(x)) {
		return BFloat16(bits>>16 | 0x40) // The quiet bit keeps it a NaN.
	}
	return BFloat16((bits + 0x7fff + bits>>16&1) >> 16)
}

// Float32 returns the exact value of h.
func (h BFloat16) Float32() float32 { return math.Float32frombits(uint32(h) << 16) }
