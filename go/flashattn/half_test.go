package flashattn_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
)

func TestBFloat16RoundsToNearestEven(t *testing.T) {
	for bits, want := range map[uint32]flashattn.BFloat16{
		0x3f808000: 0x3f80, // A tie, down to even.
		0x3f818000: 0x3f82, // A tie, up to even.
		0x3f808001: 0x3f81,
		0x80000000: 0x8000,
		0x7f7fffff: 0x7f80, // Overflows to infinity.
		0x7f800001: 0x7fc0, // NaNs stay NaNs.
		0xffffffff: 0xffff,
	} {
		assert.Equal(t, want, flashattn.NewBFloat16(math.Float32frombits(bits)), "%#x", bits)
	}
}

func TestHalvesConvertBothWays(t *testing.T) {
	assert.Equal(t, flashattn.Float16(0xc100), flashattn.NewFloat16(-2.5))
	assert.Equal(t, float32(65504), flashattn.Float16(0x7bff).Float32())
	assert.Equal(t, float32(-2.5), flashattn.BFloat16(0xc020).Float32())
}
