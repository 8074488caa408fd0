package hip

// #include "functions.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"unsafe"
)

// Element is a type that device memory can hold. Half-precision types are kinds of uint16.
type Element interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Memory is a range of device memory. Every [Buffer] is one; implement it to pass memory that
// other code has allocated.
type Memory interface {
	// Region says where the memory is, or why it cannot be used.
	Region() (Region, error)
}

// Region is the place of some device memory.
type Region struct {
	Device  Device
	Address uintptr
	Bytes   int
}

// Buffer is an array in a device's memory.
type Buffer[T Element] struct {
	allocation     *resource
	offset, length int
	isSlice        bool
}

func sizeOf[T Element]() int { return int(unsafe.Sizeof(T(0))) }

// Alloc allocates length elements on d. Their values are undefined.
func Alloc[T Element](d Device, length int) (*Buffer[T], error) {
	if length < 0 || length > math.MaxInt/sizeOf[T]() {
		return nil, refuse(ErrInvalidValue, "allocate %d elements", length)
	}
	bytes := length * sizeOf[T]()
	allocation, err := d.create(fmt.Sprintf("allocate %d bytes", bytes), func(address *C.go_hip_handle) C.int {
		return C.go_hipMalloc(address, C.size_t(bytes))
	})
	if err != nil {
		return nil, err
	}
	return &Buffer[T]{allocation: allocation, length: length}, nil
}

// Upload allocates a copy of values on d.
func Upload[T Element](d Device, values []T) (*Buffer[T], error) {
	b, err := Alloc[T](d, len(values))
	if err != nil {
		return nil, err
	}
	if err := b.CopyFrom(values); err != nil {
		return nil, errors.Join(err, b.Free())
	}
	return b, nil
}

// Len returns the number of elements.
func (b *Buffer[T]) Len() int { return b.length }

// Region implements [Memory]. After Free, the error is [ErrClosed].
func (b *Buffer[T]) Region() (Region, error) {
	if b == nil {
		return Region{}, refuse(ErrInvalidValue, "use a nil buffer")
	}
	if err := b.allocation.check("use a buffer"); err != nil {
		return Region{}, err
	}
	return Region{
		Device:  b.allocation.device,
		Address: uintptr(b.allocation.handle) + uintptr(b.offset*sizeOf[T]()),
		Bytes:   b.length * sizeOf[T](),
	}, nil
}

// Slice returns elements low up to high, which it shares with b. It panics if they are out of range.
func (b *Buffer[T]) Slice(low, high int) *Buffer[T] {
	if low < 0 || high < low || high > b.length {
		panic(fmt.Sprintf("hip: slice [%d:%d] of a buffer of length %d", low, high, b.length))
	}
	return &Buffer[T]{allocation: b.allocation, offset: b.offset + low, length: high - low, isSlice: true}
}

// CopyFrom waits for the device's queued work and fills b with values, which must have b's length.
func (b *Buffer[T]) CopyFrom(values []T) error {
	return b.transfer("copy to a buffer", len(values), func(address C.go_hip_handle, bytes C.size_t) C.int {
		return C.go_hipMemcpyHtoD(address, unsafe.Pointer(&values[0]), bytes)
	})
}

// CopyTo waits for the device's queued work and copies b into values, which must have b's length.
func (b *Buffer[T]) CopyTo(values []T) error {
	return b.transfer("copy from a buffer", len(values), func(address C.go_hip_handle, bytes C.size_t) C.int {
		return C.go_hipMemcpyDtoH(unsafe.Pointer(&values[0]), address, bytes)
	})
}

// Download is CopyTo into a new slice.
func (b *Buffer[T]) Download() ([]T, error) {
	values := make([]T, b.length)
	if err := b.CopyTo(values); err != nil {
		return nil, err
	}
	return values, nil
}

// Clear sets b to zeros, in order with the work on the device's default stream.
func (b *Buffer[T]) Clear() error {
	return b.transfer("clear a buffer", b.length, func(address C.go_hip_handle, bytes C.size_t) C.int {
		return C.go_hipMemset(address, 0, bytes)
	})
}

func (b *Buffer[T]) transfer(action string, length int, f func(C.go_hip_handle, C.size_t) C.int) error {
	region, err := b.Region()
	switch {
	case err != nil:
		return err
	case length != b.length:
		return refuse(ErrInvalidValue, "%s: it has %d elements, but the slice has %d", action, b.length, length)
	case length == 0:
		return nil
	}
	return region.Device.call(action, func() C.int {
		return f(C.go_hip_handle(region.Address), C.size_t(region.Bytes))
	})
}

// Free releases b, and with it all its slices. A slice itself cannot be freed.
func (b *Buffer[T]) Free() error {
	if b.isSlice {
		return refuse(ErrInvalidValue, "free a slice; free the buffer that it came from")
	}
	return b.allocation.release("free a buffer", func() C.int { return C.go_hipFree(b.allocation.handle) })
}
