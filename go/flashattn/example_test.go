package flashattn_test

import (
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/go/hip"
)

const (
	device  = hip.Device(0)
	headDim = 128
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// rows uploads one sequence with one head: a row for each value, filled with that value.
// A real program frees its buffers.
func rows(device hip.Device, values ...float32) (*hip.Buffer[flashattn.BFloat16], flashattn.Tensor) {
	var host []flashattn.BFloat16
	for _, value := range values {
		host = append(host, slices.Repeat([]flashattn.BFloat16{flashattn.NewBFloat16(value)}, headDim)...)
	}
	buffer := must(hip.Upload(device, host))
	return buffer, flashattn.NewTensor(buffer, 1, len(values), 1, headDim)
}

// firstColumn waits for the device, and returns the first element of each row.
func firstColumn(buffer *hip.Buffer[flashattn.BFloat16]) (column []float32) {
	for row := range slices.Chunk(must(buffer.Download()), headDim) {
		column = append(column, row[0].Float32())
	}
	return column
}

// With equal scores and a causal mask, each query gets the mean of the values so far.
func ExampleForward() {
	_, zeros := rows(device, 0, 0, 0)
	_, v := rows(device, 2, 4, 9)
	result, out := rows(device, 0, 0, 0)
	args := flashattn.ForwardArgs{Q: zeros, K: zeros, V: v, Out: out, Scores: flashattn.Scores{Mask: flashattn.MaskCausal}}

	plan := must(flashattn.PlanForward(device, args))
	args.Workspace = must(hip.Alloc[byte](device, plan.WorkspaceBytes))
	check(flashattn.Forward(device.DefaultStream(), args))
	fmt.Println(firstColumn(result))
	// Output: [2 3 5]
}

// With equal scores, the values share the output's gradient equally.
func ExampleBackward() {
	stream := device.DefaultStream()
	_, q := rows(device, 0)
	_, k := rows(device, 0, 0)
	_, v := rows(device, 2, 4)
	_, out := rows(device, 0)
	lse := flashattn.NewTensor(must(hip.Alloc[float32](device, 1)), 1, 1, 1)
	check(flashattn.Forward(stream, flashattn.ForwardArgs{Q: q, K: k, V: v, Out: out, LSE: lse}))

	_, dout := rows(device, 6)
	_, dq := rows(device, 0)
	_, dk := rows(device, 0, 0)
	result, dv := rows(device, 0, 0)
	args := flashattn.BackwardArgs{Q: q, K: k, V: v, Out: out, LSE: lse, DOut: dout, DQ: dq, DK: dk, DV: dv}
	args.Workspace = must(hip.Alloc[byte](device, must(flashattn.PlanBackward(device, args)).WorkspaceBytes))
	check(flashattn.Backward(stream, args))
	fmt.Println(firstColumn(result))
	// Output: [3 3]
}

// A cache with room for four tokens holds one. The call appends a second, and attends to both.
func ExampleKVCache() {
	_, zero := rows(device, 0)
	_, kCache := rows(device, 0, 0, 0, 0)
	values, vCache := rows(device, 2, 0, 0, 0)
	_, vNew := rows(device, 8)
	result, out := rows(device, 0)
	args := flashattn.KVCacheArgs{
		Q: zero, KCache: kCache, VCache: vCache, KNew: zero, VNew: vNew, Out: out,
		CacheSeqlens: flashattn.NewTensor(must(hip.Upload(device, []int32{1})), 1),
	}
	args.Workspace = must(hip.Alloc[byte](device, must(flashattn.PlanKVCache(device, args)).WorkspaceBytes))
	check(flashattn.KVCache(device.DefaultStream(), args))
	fmt.Println(firstColumn(values), firstColumn(result))
	// Output: [2 8 0 0] [5]
}

// A plan needs no memory. It tells whether the linked library, here one for head size 128, can
// serve a model.
func ExamplePlanForward() {
	x := flashattn.Tensor{DType: flashattn.BF16, Shape: []int{1, 1024, 8, 256}}
	_, err := flashattn.PlanForward(device, flashattn.ForwardArgs{Q: x, K: x, V: x, Out: x})
	fmt.Println(errors.Is(err, flashattn.ErrMissingInstance))
	// Output: true
}
