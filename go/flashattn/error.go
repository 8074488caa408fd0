package flashattn

// #include "rocm_flash_attention.h"
import "C"

import (
	"errors"
	"fmt"

	"github.com/rules-rocm/rules_rocm/go/hip"
)

// Error is an rfa_status. This package returns it wrapped, with the cause and the fix: use
// [errors.Is] or [errors.As].
type Error int

// Only ErrHIP and ErrInternal can come after some work has been queued.
const (
	ErrInvalidArgument Error = C.RFA_ERROR_INVALID_ARGUMENT // Malformed or contradictory arguments.
	ErrUnsupported     Error = C.RFA_ERROR_UNSUPPORTED      // No build of the library can do this.
	ErrMisaligned      Error = C.RFA_ERROR_MISALIGNED       // An address or a stride is not aligned.
	ErrMissingInstance Error = C.RFA_ERROR_MISSING_INSTANCE // This build left the kernel out.
	ErrWorkspace       Error = C.RFA_ERROR_WORKSPACE        // The workspace is too small.
	ErrNoRuntime       Error = C.RFA_ERROR_NO_RUNTIME       // No usable HIP runtime was found.
	ErrNoDevice        Error = C.RFA_ERROR_NO_DEVICE        // The runtime sees no GPU.
	ErrWrongDevice     Error = C.RFA_ERROR_WRONG_DEVICE     // The library has no code for this GPU.
	ErrHIP             Error = C.RFA_ERROR_HIP              // A HIP call failed.
	ErrInternal        Error = C.RFA_ERROR_INTERNAL
)

// Error returns the C enumerator's name, such as "RFA_ERROR_NO_DEVICE".
func (e Error) Error() string { return C.GoString(C.rfa_status_name(C.rfa_status(e))) }

// check must run on the thread of the call that gave status, which holds the message.
func check(status C.rfa_status) error {
	if status == C.RFA_OK {
		return nil
	}
	return failure(Error(status), "%s", C.GoString(C.rfa_last_error()))
}

func failure(status Error, format string, args ...any) error {
	return fmt.Errorf("flashattn: %w (%w)", fmt.Errorf(format, args...), status)
}

// withStatus gives an error of package hip the status that the library would have given.
func withStatus(err error) error {
	switch {
	case err == nil || errors.As(err, new(Error)):
		return err
	case errors.Is(err, hip.ErrNoRuntime):
		return failure(ErrNoRuntime, "%w", err)
	case errors.Is(err, hip.ErrNoDevice):
		return failure(ErrNoDevice, "%w", err)
	case errors.Is(err, hip.ErrClosed), errors.Is(err, hip.ErrInvalidDevice):
		return failure(ErrInvalidArgument, "%w", err)
	}
	return failure(ErrHIP, "%w", err)
}
