package launch

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// Fault says why and where a kernel was stopped.
type Fault struct {
	wave.Failure
	// Event has no Instruction if that cannot be decoded.
	Event report.Event
}

func (f *Fault) Error() string { return f.Reason }
