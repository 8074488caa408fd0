package flashattn_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/go/hip"
)

func TestBadArgumentsQueueNothing(t *testing.T) {
	type args = flashattn.ForwardArgs
	const invalid = flashattn.ErrInvalidArgument
	freed, _ := rows(device, 0)
	check(freed.Free())
	spare, _ := rows(device, 0, 0)
	for _, c := range []struct {
		spoil   func(*args)
		status  flashattn.Error
		message string
	}{
		{func(a *args) { a.Q.Data = spare.Slice(0, headDim-1) }, invalid, "needs 256 bytes, but its Data has 254"},
		{func(a *args) { a.K.Strides = []int{0, 136, 0, 1} }, invalid, "needs 528 bytes, but its Data has 512"},
		{func(a *args) { a.K.Shape = []int{1 << 32, 1 << 32, 1, headDim} }, invalid, "but its Data has 512"},
		{func(a *args) { a.K.Strides = []int{0, math.MaxInt, 0, 1} }, invalid, "but its Data has 512"},
		{func(a *args) { a.K.Strides = []int{0, -128, 0, 1} }, invalid, "K has strides [0 -128 0 1]"},
		{func(a *args) { a.K.Strides = []int{1} }, invalid, "K has strides [1], but needs 4"},
		{func(a *args) { a.V.Shape = []int{1, 1, 1, 1, 1} }, invalid, "needs 1 to 4 sizes"},
		{func(a *args) { a.V.Shape = nil }, invalid, "needs 1 to 4 sizes"},
		{func(a *args) { a.V.DType = 0 }, invalid, "V has the unknown type"},
		{func(a *args) { a.V.Data = nil }, invalid, "V has no Data"},
		{func(a *args) { a.Q.Data = freed }, invalid, "already freed"},
		{func(a *args) { a.Q.Data = a.Out.Data }, invalid, "out overlaps q"},
		{func(a *args) { a.Workspace = a.V.Data }, invalid, "workspace overlaps v"},
		{func(a *args) { a.Scores.WindowLeft = 1 << 32 }, invalid, "WindowLeft is 4294967296"},
		{func(a *args) { a.V = flashattn.Tensor{} }, invalid, "v is required"},
		{func(a *args) { a.Q.Data = spare.Slice(1, headDim+1) }, flashattn.ErrMisaligned, "q is misaligned"},
		{func(a *args) { a.Workspace = nil }, flashattn.ErrWorkspace, "needs a workspace"},
	} {
		a, result := meanArgs(device)
		c.spoil(&a)
		err := flashattn.Forward(device.DefaultStream(), a)
		assert.ErrorIs(t, err, c.status, c.message)
		assert.ErrorContains(t, err, c.message)
		assert.Equal(t, []float32{0}, firstColumn(result))
	}
	assert.ErrorIs(t, flashattn.Forward(nil, args{}), invalid)
}

func TestABroadcastNeedsOnlyItsOwnBytes(t *testing.T) {
	a, result := meanArgs(device)
	a.K.Data, a.K.Strides = a.Q.Data, []int{0, 0, 0, 1}
	check(flashattn.Forward(device.DefaultStream(), a))
	assert.Equal(t, []float32{3}, firstColumn(result))
}

// eachTensor gives f each Tensor field of a struct, at any depth.
func eachTensor(value reflect.Value, f func(name string, tensor *flashattn.Tensor)) {
	for i := range value.NumField() {
		if tensor, ok := value.Field(i).Addr().Interface().(*flashattn.Tensor); ok {
			f(value.Type().Field(i).Name, tensor)
		} else if value.Field(i).Kind() == reflect.Struct {
			eachTensor(value.Field(i), f)
		}
	}
}

func assertEveryTensorIsChecked[Args any](t *testing.T, call func(*hip.Stream, Args) error, tensors int) {
	var args Args
	short := flashattn.NewTensor(must(hip.Alloc[int32](device, 1)), 2)
	eachTensor(reflect.ValueOf(&args).Elem(), func(name string, tensor *flashattn.Tensor) {
		*tensor = short
		assert.ErrorContains(t, call(device.DefaultStream(), args), "flashattn: "+name+", of int32 with shape [2]")
		*tensor = flashattn.Tensor{}
		tensors--
	})
	require.Zero(t, tensors)
}

func TestEveryTensorIsChecked(t *testing.T) {
	assertEveryTensorIsChecked(t, flashattn.Forward, 13)
	assertEveryTensorIsChecked(t, flashattn.Backward, 16)
	assertEveryTensorIsChecked(t, flashattn.KVCache, 15)
}
