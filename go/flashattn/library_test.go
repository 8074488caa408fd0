package flashattn_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/go/hip"
)

// meanArgs are those of a call that leaves 3 in result.
func meanArgs(device hip.Device) (args flashattn.ForwardArgs, result *hip.Buffer[flashattn.BFloat16]) {
	_, args.Q = rows(device, 0)
	_, args.K = rows(device, 0, 0)
	_, args.V = rows(device, 2, 4)
	result, args.Out = rows(device, 0)
	args.Workspace = must(hip.Alloc[byte](device, must(flashattn.PlanForward(device, args)).WorkspaceBytes))
	return args, result
}

func TestTheLibraryDescribesItself(t *testing.T) {
	assert.Equal(t, []string{"gfx90a"}, flashattn.Architectures())
	assert.NoError(t, flashattn.CheckDevice(device))
	err := flashattn.CheckDevice(1000)
	assert.ErrorIs(t, err, flashattn.ErrInvalidArgument)
	assert.ErrorIs(t, err, hip.ErrInvalidDevice)

	args, _ := meanArgs(device)
	plan := must(flashattn.PlanForward(device, args))
	assert.Len(t, plan.Instances, 1)
	assert.Subset(t, flashattn.Instances(), plan.Instances)
	assert.Equal(t, 1, plan.NumSplits)
}

func TestCallsRunOnTheStreamsDevice(t *testing.T) {
	var group sync.WaitGroup
	for _, own := range must(hip.Devices()) {
		group.Go(func() {
			stream := must(own.NewStream())
			args, result := meanArgs(own)
			assert.NoError(t, errors.Join(flashattn.Forward(stream, args), stream.Close()))
			assert.Equal(t, []float32{3}, firstColumn(result))
			assert.ErrorIs(t, flashattn.Forward(stream, args), hip.ErrClosed)
			if own != device {
				assert.ErrorContains(t, flashattn.Forward(device.DefaultStream(), args), fmt.Sprintf("Q is on device %d", own))
			}
		})
	}
	group.Wait()
}

// The library keeps its message in a variable of the thread.
func TestEachGoroutineGetsItsOwnMessage(t *testing.T) {
	var group sync.WaitGroup
	for length := 2; length < 34; length++ {
		group.Go(func() {
			x := flashattn.NewTensor[flashattn.BFloat16](nil, 1, 1, 1, headDim)
			v := flashattn.NewTensor[flashattn.BFloat16](nil, 1, length, 1, headDim)
			for range 500 {
				_, err := flashattn.PlanForward(device, flashattn.ForwardArgs{Q: x, K: x, V: v, Out: x})
				if !assert.ErrorContains(t, err, fmt.Sprintf("v has shape [1, %d, 1, 128]", length)) {
					return
				}
			}
		})
	}
	group.Wait()
}
