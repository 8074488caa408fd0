package hip_test

import (
	"debug/elf"
	"errors"
	"fmt"
	"log"

	"github.com/rules-rocm/rules_rocm/go/hip"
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

// kernelCode returns the offload bundle of a library that has one HIP source, with this kernel:
//
//	extern "C" __global__ void saxpy(int n, float a, const float* x, float* y)
func kernelCode() []byte {
	library := must(elf.Open("testdata/libkernels.so"))
	defer library.Close()
	return must(library.Section(".hip_fatbin").Data())
}

func Example() {
	device := must(hip.Devices())[0]
	module := must(device.LoadModule(kernelCode()))
	defer module.Close()
	saxpy := must(module.Kernel("saxpy"))

	x := must(hip.Upload(device, []float32{1, 2, 3}))
	defer x.Free()
	y := must(hip.Upload(device, []float32{10, 20, 30}))
	defer y.Free()

	config := hip.LaunchConfig{Grid: hip.Dim{X: 1}, Block: hip.Dim{X: 64}}
	check(saxpy.Launch(device.DefaultStream(), config, int32(x.Len()), float32(2), x, y))
	fmt.Println(must(y.Download()))
	// Output: [12 24 36]
}

func ExampleBuffer_Slice() {
	buffer := must(hip.Upload(hip.Device(0), []int32{1, 2, 3, 4}))
	defer buffer.Free()
	check(buffer.Slice(1, 3).Clear())
	fmt.Println(must(buffer.Download()))
	// Output: [1 0 0 4]
}

func ExampleError() {
	_, err := hip.Alloc[float32](hip.Device(0), 1<<50)
	fmt.Println(errors.Is(err, hip.ErrOutOfMemory))
	// Output: true
}
