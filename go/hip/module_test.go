package hip_test

import (
	"bytes"
	"debug/elf"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/go/hip"
)

var oneThread = hip.LaunchConfig{Grid: hip.Dim{X: 1}, Block: hip.Dim{X: 1}}

func loadKernel(t *testing.T, device hip.Device, name string) *hip.Kernel {
	module := must(device.LoadModule(kernelCode()))
	t.Cleanup(func() { assert.NoError(t, module.Close()) })
	return must(module.Kernel(name))
}

func TestArgumentsAreLaidOutAsInC(t *testing.T) {
	type padded struct {
		small int16
		large float64
		bytes [3]uint8
	}
	out := upload(t, gpu, make([]float64, 8)...)
	check(loadKernel(t, gpu, "echo").Launch(gpu.DefaultStream(), oneThread,
		int8(-3), out, true, padded{-300, 0.25, [3]uint8{7, 8, 9}}, uint16(60000), int64(-1<<40), nil))
	assert.Equal(t, []float64{-3, 1, -300, 0.25, 9, 60000, -1 << 40, 1}, must(out.Download()))
}

func TestTheKernelSeesTheConfiguration(t *testing.T) {
	out := upload(t, gpu, make([]uint32, 6)...)
	config := hip.LaunchConfig{Grid: hip.Dim{X: 2, Z: 3}, Block: hip.Dim{X: 4, Y: 5, Z: 6}, SharedBytes: 24}
	check(loadKernel(t, gpu, "sizes").Launch(gpu.DefaultStream(), config, out))
	assert.Equal(t, []uint32{2, 1, 3, 4, 5, 6}, must(out.Download()))
}

func TestBadLaunchesAreRefused(t *testing.T) {
	module := must(gpu.LoadModule(kernelCode()))
	kernel, stream := must(module.Kernel("sizes")), gpu.DefaultStream()
	for _, arg := range []any{1, "text", []float32{1}, new(float32), struct{ P *int32 }{}, [4097]byte{}, (*hip.Buffer[uint8])(nil)} {
		assert.ErrorIs(t, kernel.Launch(stream, oneThread, arg), hip.ErrInvalidValue, "%T", arg)
	}
	for _, grid := range []hip.Dim{{}, {X: 1, Y: -1}, {X: 1<<32 + 1}} {
		assert.ErrorIs(t, kernel.Launch(stream, hip.LaunchConfig{Grid: grid, Block: oneThread.Block}, nil), hip.ErrInvalidConfiguration)
	}
	assert.ErrorIs(t, kernel.Launch(nil, oneThread, nil), hip.ErrInvalidValue)
	for _, name := range []string{"absent", "sizes\x00", ""} {
		_, err := module.Kernel(name)
		assert.ErrorIs(t, err, hip.ErrNotFound)
	}
	check(module.Close())
	assert.ErrorIs(t, kernel.Launch(stream, oneThread, nil), hip.ErrClosed)
}

func TestABareCodeObjectLoads(t *testing.T) {
	loaded := 0
	for _, rest := range bytes.Split(kernelCode(), []byte(elf.ELFMAG))[1:] {
		if module, err := gpu.LoadModule(append([]byte(elf.ELFMAG), rest...)); err == nil {
			must(module.Kernel("saxpy"))
			check(module.Close())
			loaded++
		}
	}
	assert.Equal(t, 1, loaded, "one of the bundle's code objects is for this device")
}

func TestBadImagesAreRefused(t *testing.T) {
	bundle := kernelCode()
	codeObject := bundle[bytes.Index(bundle, []byte(elf.ELFMAG)):]
	for name, image := range map[string][]byte{
		"empty":             nil,
		"text":              []byte("__global__ void kernel() {}"),
		"host library":      must(os.ReadFile("testdata/libkernels.so")),
		"bundle header":     bundle[:40],
		"half a bundle":     bundle[:len(bundle)/2],
		"code object start": codeObject[:1000],
		"compressed":        []byte("CCOB\x02\x00\x01\x00\xff\x00\x00\x00\x00\x00\x00\x00"),
	} {
		_, err := gpu.LoadModule(image)
		assert.ErrorIs(t, err, hip.ErrInvalidImage, name)
		assert.ErrorContains(t, err, "the image is", name)
	}
}
