package hip

// #include "functions.h"
import "C"

import "time"

// Stream is a queue of work on one device. Its work is ordered with that of the default stream,
// but may overlap that of other streams.
type Stream struct{ r *resource }

// DefaultStream returns d's default stream, which need not be closed.
func (d Device) DefaultStream() *Stream { return &Stream{&resource{device: d}} }

// NewStream creates a stream on d.
func (d Device) NewStream() (*Stream, error) {
	r, err := d.create("create a stream", func(h *C.go_hip_handle) C.int { return C.go_hipStreamCreate(h) })
	if err != nil {
		return nil, err
	}
	return &Stream{r}, nil
}

// Device returns the device that s belongs to.
func (s *Stream) Device() Device { return s.r.device }

// Do is [Device.Do] for code that queues work on s: f gets the hipStream_t.
func (s *Stream) Do(f func(handle uintptr) error) error {
	if s == nil {
		return refuse(ErrInvalidValue, "use a nil stream; pass a device's DefaultStream()")
	}
	if err := s.r.check("use a stream"); err != nil {
		return err
	}
	return s.r.device.Do(func() error { return f(uintptr(s.r.handle)) })
}

func (s *Stream) call(action string, f func(stream C.go_hip_handle) C.int) error {
	return s.Do(func(handle uintptr) error { return check(f(C.go_hip_handle(handle)), action) })
}

// Synchronize waits for the work queued on s.
func (s *Stream) Synchronize() error {
	return s.call("wait for a stream", func(h C.go_hip_handle) C.int { return C.go_hipStreamSynchronize(h) })
}

// Record makes e stand for the work queued on s so far. Both must belong to the same device.
func (s *Stream) Record(e *Event) error {
	const action = "record an event"
	if err := e.r.check(action); err != nil {
		return err
	}
	if e.r.device != s.Device() {
		return refuse(ErrInvalidDevice, "%s of device %d on a stream of device %d", action, e.r.device, s.Device())
	}
	return s.call(action, func(h C.go_hip_handle) C.int { return C.go_hipEventRecord(e.r.handle, h) })
}

// Wait holds back later work on s until e, of any device, is reached. It does not block the caller.
func (s *Stream) Wait(e *Event) error {
	const action = "make a stream wait for an event"
	if err := e.r.check(action); err != nil {
		return err
	}
	return s.call(action, func(h C.go_hip_handle) C.int { return C.go_hipStreamWaitEvent(h, e.r.handle, 0) })
}

// Close releases s. Work that is queued on it still runs.
func (s *Stream) Close() error {
	if s.r != nil && s.r.handle == 0 {
		return nil
	}
	return s.r.release("close a stream", func() C.int { return C.go_hipStreamDestroy(s.r.handle) })
}

// Event is a point in a stream's work: see [Stream.Record].
type Event struct{ r *resource }

// NewEvent creates an event on d.
func (d Device) NewEvent() (*Event, error) {
	r, err := d.create("create an event", func(h *C.go_hip_handle) C.int { return C.go_hipEventCreate(h) })
	if err != nil {
		return nil, err
	}
	return &Event{r}, nil
}

// Synchronize waits until e is reached.
func (e *Event) Synchronize() error {
	return e.r.call("wait for an event", func() C.int { return C.go_hipEventSynchronize(e.r.handle) })
}

// Since returns the device's time from start to e. Until both are reached, the error is
// [ErrNotReady].
func (e *Event) Since(start *Event) (time.Duration, error) {
	const action = "time two events"
	if err := start.r.check(action); err != nil {
		return 0, err
	}
	var milliseconds C.float
	err := e.r.call(action, func() C.int {
		return C.go_hipEventElapsedTime(&milliseconds, start.r.handle, e.r.handle)
	})
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), err
}

// Close releases e.
func (e *Event) Close() error {
	return e.r.release("close an event", func() C.int { return C.go_hipEventDestroy(e.r.handle) })
}
