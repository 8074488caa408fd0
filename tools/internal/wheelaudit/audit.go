// Package wheelaudit checks any wheel for the faults that stop it from installing or loading.
package wheelaudit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/wheel"
)

// Audit reads the wheel at path, which must load on ROCm minRuntime. It returns an error only if the
// file cannot be read as a wheel, or is over a limit.
func Audit(path, minRuntime string) (*Report, error) {
	runtime := wheel.ParseVersion(minRuntime)
	if len(runtime) < 2 || len(runtime) > 3 || wheel.OldestROCm.After(runtime) {
		return nil, fmt.Errorf("the oldest runtime is %q; give a ROCm version from %s on, such as 6.3", minRuntime, wheel.OldestROCm)
	}
	found, err := readArchive(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	binaries := &found.binaries
	glibc, _ := binaries.SystemFloors()
	report := &Report{
		FormatVersion: 1,
		File:          filepath.Base(path),
		Architectures: binaries.Architectures(),
		OldestGlibc:   glibc.Version.String(),
		OldestROCm:    binaries.ROCm.Version.String(),
		Libraries:     append([]string{}, slices.DeleteFunc(binaries.Outside(), wheel.IsManylinuxLibrary)...),
		Faults:        []Finding{},
		Notes:         []Finding{},
	}
	report.checkTags(found)
	report.checkRecord(found)
	report.checkSymbols(binaries)
	report.checkLoading(found)
	if binaries.ROCm.Version.After(runtime) {
		report.fault("rocm", "%s, which needs ROCm %s, not %s. Build it for the older runtime (-mcode-object-version=5, "+
			"no --offload-compress), or raise the oldest runtime", binaries.ROCm.Reason, report.OldestROCm, runtime)
	}
	return report, nil
}

func (r *Report) checkLoading(found *archive) {
	for _, file := range found.binaries.Host {
		if file.ExecutableStack {
			r.fault("stack", "%s asks for an executable stack, which glibc 2.41 and SELinux refuse. Link it with -Wl,-z,noexecstack", file.Path)
		}
		for _, folder := range file.SearchPaths {
			if !strings.HasPrefix(folder, "$ORIGIN") && !strings.HasPrefix(folder, "${ORIGIN}") {
				r.fault("paths", "%s looks for libraries in %q, outside the wheel. Start each run path with $ORIGIN", file.Path, folder)
			}
		}
	}
	for _, member := range found.members {
		if member.leakedPath != "" {
			r.fault("paths", "%s holds %q, a path of the machine that built it. Compile with -ffile-prefix-map", member.name, member.leakedPath)
		}
	}
	for _, library := range r.Libraries {
		if strings.HasPrefix(library, "libamdhip64.so.") {
			r.note("rocm", "it names %s, so it fits one major version of ROCm, and brings in a second HIP runtime if it is imported before PyTorch", library)
		}
	}
}
