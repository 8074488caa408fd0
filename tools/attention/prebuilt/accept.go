package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/rules-rocm/rules_rocm/tools/attention/prebuilt/internal/manifest"
	"github.com/rules-rocm/rules_rocm/tools/attention/prebuilt/internal/manifest/manifestpb"
	"github.com/rules-rocm/rules_rocm/tools/internal/wheel/policy"
)

// acceptSpec is what flash_attention_kernels asks of an unpacked package.
type acceptSpec struct {
	// Label is the flash_attention_library that the package stands in for.
	Label string
	// Folder holds the package; Location is where the user has it.
	Folder, Location string
	MinRuntime       string `json:"min_runtime"`
	Kernels          *manifestpb.KernelSet
	Source           source
}

// accept copies the package's library to output, if the package is whole and serves the request.
func accept(spec acceptSpec, output string) error {
	runtime := policy.ParseVersion(spec.MinRuntime)
	if len(runtime) < 2 || len(runtime) > 3 || policy.OldestROCm.After(runtime) {
		return fmt.Errorf("--@rules_rocm//rocm_toolchain:min_runtime is %q. Give a ROCm version from %s on, such as 6.3", spec.MinRuntime, policy.OldestROCm)
	}
	pin, err := spec.Source.pin()
	if err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(spec.Folder, manifest.Path))
	if err != nil {
		return err
	}
	m, err := manifest.Parse(text)
	if err != nil {
		return spec.refusal(err.Error())
	}
	if differences := manifest.Differences(m, manifest.Request{Kernels: spec.Kernels, ComposableKernel: pin, MinRuntime: runtime}); len(differences) > 0 {
		return spec.refusal(differences...)
	}
	library, faults := readFiles(spec.Folder, m)
	if len(faults) > 0 {
		return spec.refusal(faults...)
	}
	if err := checkLibrary(m, library); err != nil {
		return spec.refusal(err.Error())
	}
	return renameio.WriteFile(output, library, 0o755, renameio.WithTempDir(filepath.Dir(output)))
}

// readFiles returns the library, and a sentence for each file that is not as the manifest says.
func readFiles(folder string, m *manifestpb.Manifest) (library []byte, faults []string) {
	for _, path := range slices.Sorted(maps.Keys(m.GetFiles())) {
		data, err := os.ReadFile(filepath.Join(folder, path))
		if err != nil {
			faults = append(faults, fmt.Sprintf("%s cannot be read (%v); unpack the package again", path, err))
		} else if found, stated := digest(data), m.GetFiles()[path]; found != stated {
			faults = append(faults, fmt.Sprintf("%s has sha256 %.12s, but its manifest says %.12s; unpack the package again", path, found, stated))
		} else if path == m.GetLibrary() {
			library = data
		}
	}
	return library, faults
}

func (s acceptSpec) refusal(reasons ...string) error {
	return fmt.Errorf("the package at %s cannot stand in for %s:\n  %s\n"+
		"Make a package of %[2]s with flash_attention_package and this rules_rocm, or build with --@rules_rocm//rocm_toolchain:kernels=source",
		s.Location, s.Label, strings.Join(reasons, "\n  "))
}
