package hip

// #include <stdlib.h>
// #include "functions.h"
import "C"

import (
	"fmt"
	"math"
	"strings"
	"unsafe"
)

// Module is a code object loaded on one device.
type Module struct {
	r     *resource
	image unsafe.Pointer // The runtime may read it until the module is unloaded.
}

// LoadModule loads a code object, or an offload bundle that holds one for d.
func (d Device) LoadModule(image []byte) (*Module, error) {
	if err := checkImage(image); err != nil {
		return nil, refuse(ErrInvalidImage, "load a module: %v", err)
	}
	copied := C.CBytes(image)
	r, err := d.create("load a module", func(h *C.go_hip_handle) C.int { return C.go_hipModuleLoadData(h, copied) })
	if err != nil {
		C.free(copied)
		return nil, err
	}
	return &Module{r, copied}, nil
}

// Close waits for the device's queued work, and unloads m and its kernels.
func (m *Module) Close() error {
	return m.r.release("close a module", func() C.int {
		if status := C.go_hipDeviceSynchronize(); status != 0 {
			return status
		}
		status := C.go_hipModuleUnload(m.r.handle)
		if status == 0 {
			C.free(m.image)
		}
		return status
	})
}

// Kernel is a __global__ function of a module.
type Kernel struct {
	module *resource
	handle C.go_hip_handle
	name   string
}

// Kernel finds a kernel by its symbol, which is mangled unless the kernel is extern "C". If there
// is none, the error is [ErrNotFound].
func (m *Module) Kernel(name string) (*Kernel, error) {
	action := fmt.Sprintf("find kernel %q", name)
	if name == "" || strings.ContainsRune(name, 0) {
		return nil, refuse(ErrNotFound, "%s", action)
	}
	cName := C.CString(name)
	defer C.free(unsafe.Pointer(cName))
	var handle C.go_hip_handle
	if err := m.r.call(action, func() C.int { return C.go_hipModuleGetFunction(&handle, m.r.handle, cName) }); err != nil {
		return nil, err
	}
	return &Kernel{m.r, handle, name}, nil
}

// Dim is a size in up to three dimensions. A Y or Z of 0 means 1.
type Dim struct{ X, Y, Z int }

// LaunchConfig is what goes between <<< and >>> in HIP, less the stream.
type LaunchConfig struct {
	Grid        Dim // In blocks.
	Block       Dim // In threads.
	SharedBytes int // Dynamic shared memory for each block.
}

func (d Dim) toC() (sizes [3]C.uint, ok bool) {
	for i, size := range [3]int{d.X, d.Y, d.Z} {
		if size == 0 && i > 0 {
			size = 1
		}
		if size < 1 || size > math.MaxUint32 {
			return sizes, false
		}
		sizes[i] = C.uint(size)
	}
	return sizes, true
}

// Launch queues k on a stream of its device.
//
// An argument is a [Memory] of that device, or nil, for a pointer; a bool; a number of fixed size,
// so not an int; or an array or struct of such numbers. As with hipModuleLaunchKernel, the caller
// must see that they are what the kernel declares. Together they take at most 4,096 bytes.
func (k *Kernel) Launch(stream *Stream, config LaunchConfig, args ...any) error {
	action := "launch " + k.name
	if err := k.module.check(action); err != nil {
		return err
	}
	grid, gridOK := config.Grid.toC()
	block, blockOK := config.Block.toC()
	if !gridOK || !blockOK || config.SharedBytes < 0 || config.SharedBytes > math.MaxInt32 {
		return refuse(ErrInvalidConfiguration, "%s with %+v", action, config)
	}
	var packed arguments
	for i, arg := range args {
		if err := packed.add(arg, k.module.device); err != nil {
			return fmt.Errorf("hip: %s: argument %d: %w", action, i+1, err)
		}
	}
	return stream.Do(func(handle uintptr) error {
		if stream.Device() != k.module.device {
			return refuse(ErrInvalidDevice, "%s of device %d on a stream of device %d", action, k.module.device, stream.Device())
		}
		return check(C.go_hip_launch(k.handle, &grid[0], &block[0], C.uint(config.SharedBytes),
			C.go_hip_handle(handle), unsafe.Pointer(&packed.bytes), C.size_t(packed.size)), action)
	})
}
