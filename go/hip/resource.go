package hip

// #include "functions.h"
import "C"

import "sync/atomic"

// resource is something that HIP made on a device and that is released once.
type resource struct {
	device   Device
	handle   C.go_hip_handle
	released atomic.Bool
}

func (d Device) create(action string, f func(*C.go_hip_handle) C.int) (*resource, error) {
	var handle C.go_hip_handle
	if err := d.call(action, func() C.int { return f(&handle) }); err != nil {
		return nil, err
	}
	return &resource{device: d, handle: handle}, nil
}

// check refuses the resource of a released or zero-valued object.
func (r *resource) check(action string) error {
	if r == nil || r.released.Load() {
		return refuse(ErrClosed, "%s", action)
	}
	return nil
}

func (r *resource) call(action string, f func() C.int) error {
	if err := r.check(action); err != nil {
		return err
	}
	return r.device.call(action, f)
}

func (r *resource) release(action string, f func() C.int) error {
	if r == nil || r.released.Swap(true) {
		return refuse(ErrClosed, "%s", action)
	}
	return r.device.call(action, f)
}
