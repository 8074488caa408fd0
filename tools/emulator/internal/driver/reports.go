package driver

import (
	"errors"
	"os"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/journal"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/launch"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// startChecks makes the reporter, and the checks that the settings ask for.
func (d *Driver) startChecks(memory *space.Space, files []string, devices []codeobject.Target) error {
	settings, err := report.ReadSettings()
	if err != nil {
		return err
	}
	record := journal.Inherited()
	d.reporter = report.NewReporter(settings, os.Getppid(), os.Stderr, record)
	d.sieve.Next = d.reporter
	if err := d.followCalls(settings); err != nil {
		return err
	}
	d.checks = newChecks(&d.sieve, settings.On, d.streams)
	memory.RecordsWrites = settings.On(report.Unwritten)
	if coverageFolder() != "" {
		d.coverage = newCoverage(files, devices)
		d.checks = append(d.checks, d.coverage)
	}
	return record.Serve(os.Getppid())
}

func (d *Driver) startCase(name string) message {
	d.conclude(false)
	text, count := d.reporter.StartCase(name)
	return message{Words: [4]uint64{uint64(count)}, Payload: []byte(text)}
}

// fail ends the program with a report.
func (d *Driver) fail(cause error) {
	var event *report.Event
	var memory report.Memory
	reason := cause.Error()
	if f := (*launch.Fault)(nil); errors.As(cause, &f) {
		reason, event = f.Reason, &f.Event
		if f.HasAddress {
			memory = report.Memory{Space: report.InDevice, Address: f.Address, Region: d.Heap.Space.Nearest(f.Address)}
		}
	}
	d.sieve.Conclude() // an unwritten index may be the cause
	d.program.End(errors.New(d.reporter.Fault(reason, event, memory)))
}
