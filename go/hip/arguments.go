package hip

import (
	"fmt"
	"reflect"
	"unsafe"
)

// arguments are a kernel's parameters, laid out like the members of a C struct. The array has the
// largest size that HIP allows, because the runtime reads as much as the kernel declares.
type arguments struct {
	bytes [4096]byte
	size  int
}

func (a *arguments) add(arg any, device Device) error {
	switch memory := arg.(type) {
	case nil:
		arg = uintptr(0)
	case Memory:
		region, err := memory.Region()
		if err != nil {
			return err
		}
		if region.Device != device {
			return fmt.Errorf("its memory is on device %d, but the kernel on device %d: %w", region.Device, device, ErrInvalidDevice)
		}
		arg = region.Address
	}
	t := reflect.TypeOf(arg)
	if !sameInC(t) {
		return fmt.Errorf("%s has no fixed layout on a device; use a type such as int32, or a Buffer: %w", t, ErrInvalidValue)
	}
	start := (a.size + t.Align() - 1) / t.Align() * t.Align()
	end := start + int(t.Size())
	if end > len(a.bytes) {
		return fmt.Errorf("the arguments pass %d bytes; put large ones in a Buffer: %w", len(a.bytes), ErrInvalidValue)
	}
	value := reflect.New(t)
	value.Elem().Set(reflect.ValueOf(arg))
	copy(a.bytes[start:end], unsafe.Slice((*byte)(value.UnsafePointer()), t.Size()))
	a.size = end
	return nil
}

// sameInC says whether Go lays t out as C does, with no host pointer in it.
func sameInC(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr,
		reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return true
	case reflect.Array:
		return t.Len() > 0 && sameInC(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !sameInC(t.Field(i).Type) {
				return false
			}
		}
		return t.NumField() > 0
	}
	return false
}
