package driver

import (
	"fmt"
	"os"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/race"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

type printer struct{}

func (printer) Report(f *report.Finding) {
	fmt.Fprintf(os.Stderr, "rules_rocm emulator: %s: %s\n", f.Kind, f.Summary)
	for _, e := range f.Events {
		if e.Kernel != nil {
			fmt.Fprintf(os.Stderr, "  %s: %s %#x %s, workgroup %v wave %d lane %d\n", e.What, e.Kernel.Name, e.PC, e.Instruction, e.Workgroup, e.Wave, e.Lane)
		}
	}
}

// newChecks returns the checks that are on.
func newChecks(sink report.Sink, on func(report.Kind) bool) (checks []check.Check) {
	if races := (&race.Check{Sink: sink, InLDS: on(report.LDSRace), InDevice: on(report.MemoryRace)}); races.InLDS || races.InDevice {
		checks = append(checks, races)
	}
	return checks
}
