package hip_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/go/hip"
)

const gpu = hip.Device(0)

func upload[T hip.Element](t *testing.T, device hip.Device, values ...T) *hip.Buffer[T] {
	buffer := must(hip.Upload(device, values))
	t.Cleanup(func() { assert.NoError(t, buffer.Free()) })
	return buffer
}

func TestSlicesShareTheirBuffer(t *testing.T) {
	buffer := upload(t, gpu, 1.0, 2, 3, 4, 5)
	inner := buffer.Slice(1, 5).Slice(1, 3)
	check(inner.CopyFrom([]float64{-3, -4}))
	assert.Equal(t, []float64{1, 2, -3, -4, 5}, must(buffer.Download()))
	assert.Equal(t, hip.Region{Device: gpu, Address: must(buffer.Region()).Address + 16, Bytes: 16}, must(inner.Region()))
	assert.ErrorIs(t, inner.Free(), hip.ErrInvalidValue)
	for _, bounds := range [][2]int{{-1, 1}, {2, 1}, {0, 3}} {
		assert.Panics(t, func() { inner.Slice(bounds[0], bounds[1]) })
	}
}

func TestAnEmptyBufferWorks(t *testing.T) {
	buffer := upload[int16](t, gpu)
	check(buffer.Clear())
	assert.Empty(t, must(buffer.Download()))
}

func TestLengthsAreChecked(t *testing.T) {
	buffer := upload[uint8](t, gpu, 1, 2)
	assert.ErrorIs(t, buffer.CopyFrom(make([]uint8, 3)), hip.ErrInvalidValue)
	assert.ErrorContains(t, buffer.CopyTo(make([]uint8, 1)), "it has 2 elements, but the slice has 1")
	for _, length := range []int{-1, math.MaxInt/4 + 1} {
		_, err := hip.Alloc[float32](gpu, length)
		assert.ErrorIs(t, err, hip.ErrInvalidValue)
	}
}

func TestFreedMemoryIsRefused(t *testing.T) {
	buffer := must(hip.Alloc[int32](gpu, 4))
	slice := buffer.Slice(0, 2)
	check(buffer.Free())
	assert.ErrorIs(t, buffer.Free(), hip.ErrClosed)
	assert.ErrorIs(t, slice.Clear(), hip.ErrClosed)
	assert.ErrorIs(t, new(hip.Buffer[int32]).Clear(), hip.ErrClosed)
}
