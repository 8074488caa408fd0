package hip

// #include "functions.h"
import "C"

import (
	"errors"
	"fmt"
)

// Error is a hipError_t. This package returns it wrapped: use [errors.Is] or [errors.As].
type Error int

// The codes that callers most often tell apart. Any other is an Error with HIP's number.
const (
	ErrInvalidValue         Error = 1
	ErrOutOfMemory          Error = 2
	ErrInvalidConfiguration Error = 9
	ErrNoDevice             Error = 100
	ErrInvalidDevice        Error = 101
	ErrInvalidImage         Error = 200
	ErrNoBinaryForGPU       Error = 209
	ErrNotFound             Error = 500
	ErrNotReady             Error = 600
)

var (
	// ErrNoRuntime means that no usable HIP runtime was found.
	ErrNoRuntime = errors.New("hip: no HIP runtime")
	// ErrClosed means that a buffer, stream, event or module was used after its release.
	ErrClosed = errors.New("already freed or closed")
)

func (e Error) Error() string {
	if !bound.Load() {
		return fmt.Sprintf("HIP error %d", int(e))
	}
	return fmt.Sprintf("%s (HIP error %d)", C.GoString(C.go_hipGetErrorString(C.int(e))), int(e))
}

// check must run on the thread of the call that gave status. It clears that thread's last error,
// which other code that runs there later would take for its own.
func check(status C.int, action string) error {
	if status == 0 {
		return nil
	}
	C.go_hipGetLastError()
	return fmt.Errorf("hip: %s: %w", action, Error(status))
}

// refuse reports a mistake that is found before HIP is called.
func refuse(kind error, format string, args ...any) error {
	return fmt.Errorf("hip: %s: %w", fmt.Sprintf(format, args...), kind)
}
