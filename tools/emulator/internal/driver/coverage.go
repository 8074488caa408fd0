package driver

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/coverage"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// coverageFolder is where `bazel coverage` collects reports, and is empty in any other run.
func coverageFolder() string { return os.Getenv("COVERAGE_DIR") }

// newCoverage includes the code that files have for the devices, since the runtime loads only what is used.
func newCoverage(files []string, devices []codeobject.Target) *coverage.Check {
	counts := new(coverage.Check)
	for _, path := range files {
		// A library that Bazel has not built may hold gigabytes, and no line that counts.
		if real, _ := filepath.EvalSymlinks(path); path != files[0] && !strings.Contains(real, "/bazel-out/") {
			continue
		}
		code, unmap := fatBinary(path)
		// The runtime judges code that cannot be read.
		_ = codeobject.Walk(code, func(entry codeobject.Entry) error {
			if entry.Object != nil && slices.ContainsFunc(devices, entry.Target.RunsOn) {
				counts.Include(bytes.Clone(entry.Object.Image))
			}
			return nil
		})
		unmap()
	}
	return counts
}

func writeCoverage(counts *coverage.Check) {
	text := counts.LCOV()
	if len(text) == 0 {
		return
	}
	file, err := os.CreateTemp(coverageFolder(), "device_*.dat")
	if err == nil {
		_, err = file.Write(text)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		explain(fmt.Errorf("cannot report the coverage of device code: %w", err))
	}
}

// WriteCoverage comes when the program has ended.
func (d *Driver) WriteCoverage() {
	if d.coverage != nil {
		writeCoverage(d.coverage)
	}
}

// CoverUnused reports a program's device code as not run, for one that has never called HIP.
func CoverUnused(program string) {
	if coverageFolder() == "" {
		return
	}
	files := append([]string{program}, linkedLibraries(program)...)
	if settings, err := readSettings(files); err == nil {
		writeCoverage(newCoverage(files, settings.targets))
	}
}
