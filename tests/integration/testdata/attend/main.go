// Command attend is built by plain go build, in a module of its own. Two keys with equal scores
// and the values 2 and 4 give 3.
package main

import (
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/go/hip"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	const device = hip.Device(0)
	fmt.Println(flashattn.Architectures())
	if err := flashattn.CheckDevice(device); errors.Is(err, flashattn.ErrNoRuntime) {
		log.Fatal("no runtime: ", err)
	}

	var host []flashattn.BFloat16
	for _, value := range []float32{0, 2, 4, 0} {
		host = append(host, slices.Repeat([]flashattn.BFloat16{flashattn.NewBFloat16(value)}, 128)...)
	}
	memory := must(hip.Upload(device, host))
	rows := func(low, high int) flashattn.Tensor {
		return flashattn.NewTensor(memory.Slice(low*128, high*128), 1, high-low, 1, 128)
	}
	args := flashattn.ForwardArgs{Q: rows(0, 1), K: rows(1, 3), V: rows(1, 3), Out: rows(3, 4)}
	args.Workspace = must(hip.Alloc[byte](device, must(flashattn.PlanForward(device, args)).WorkspaceBytes))
	if err := flashattn.Forward(device.DefaultStream(), args); err != nil {
		log.Fatal(err)
	}
	fmt.Println(must(memory.Download())[3*128].Float32())
}
