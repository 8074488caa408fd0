package driver

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/barrier"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/hazard"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/race"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/streams"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/unwritten"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/wait"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// newChecks returns the checks that are on.
func newChecks(sink *unwritten.Sieve, on func(report.Kind) bool, syncs *streams.Check) (checks []check.Check) {
	races := &race.Check{Sink: sink, InLDS: on(report.LDSRace), InDevice: on(report.MemoryRace)}
	if on(report.Sync) {
		races.Ended, checks = syncs.Ended, append(checks, syncs)
	}
	if races.InLDS || races.InDevice || races.Ended != nil {
		checks = append(checks, races)
	}
	if on(report.Unwritten) {
		checks = append(checks, unwritten.New(sink))
	}
	if on(report.Barrier) {
		checks = append(checks, barrier.New(sink))
	}
	if on(report.Wait) {
		checks = append(checks, wait.New(sink))
	}
	if on(report.Hazard) {
		checks = append(checks, hazard.New(sink))
	}
	return checks
}
