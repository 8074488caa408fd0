package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/attention/prebuilt/internal/manifest/manifestpb"
	"github.com/rules-rocm/rules_rocm/tools/internal/wheel/policy"
)

// Request is what a build asks of a package.
type Request struct {
	Kernels          *manifestpb.KernelSet
	ComposableKernel *manifestpb.Pin
	// MinRuntime is the oldest ROCm that must load it.
	MinRuntime policy.Version
}

// Differences returns a sentence for each reason why the package cannot serve the request. A package
// may hold more kernels than are asked for, and load on older runtimes.
func Differences(m *manifestpb.Manifest, request Request) []string {
	has, wants := m.GetKernels(), request.Kernels
	differences := slices.Concat(
		lacking("archs", has.GetArchs(), wants.GetArchs()),
		lacking("dtypes", has.GetDtypes(), wants.GetDtypes()),
		lacking("head_dims", has.GetHeadDims(), wants.GetHeadDims()),
		lacking("features", has.GetFeatures(), notImplied(has.GetFeatures(), wants.GetFeatures())),
		pinDifferences(m, request.ComposableKernel),
	)
	// An older library serves a newer header: its structs have only grown, and it has every function.
	if m.GetAbiVersion() < oldestABIVersion || m.GetAbiVersion() > ABIVersion {
		differences = append(differences, fmt.Sprintf("ABI: it has version %d of the C ABI, and this rules_rocm has version %d", m.GetAbiVersion(), ABIVersion))
	}
	if policy.ParseVersion(m.GetMinRuntime()).After(request.MinRuntime) {
		differences = append(differences, fmt.Sprintf("runtime: it needs ROCm %s, but --@rules_rocm//rocm_toolchain:min_runtime is %s; "+
			"raise that if no older ROCm must load the result", m.GetMinRuntime(), request.MinRuntime))
	}
	return differences
}

// notImplied leaves out a wanted feature such as "dropout@64" if the package has it for every head size.
func notImplied(has, wants []string) []string {
	return slices.DeleteFunc(slices.Clone(wants), func(feature string) bool {
		name, _, _ := strings.Cut(feature, "@")
		return slices.Contains(has, name)
	})
}

func lacking[T comparable](attribute string, has, wants []T) []string {
	missing := slices.DeleteFunc(slices.Clone(wants), func(value T) bool { return slices.Contains(has, value) })
	if len(missing) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: it lacks %s; it has %s", attribute, list(missing), list(has))}
}

func list[T any](values []T) string {
	if len(values) == 0 {
		return "none"
	}
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprint(value)
	}
	return strings.Join(words, ", ")
}

func pinDifferences(m *manifestpb.Manifest, wants *manifestpb.Pin) (differences []string) {
	add := func(format string, args ...any) {
		differences = append(differences, "CK pin: "+fmt.Sprintf(format, args...))
	}
	has := m.GetComposableKernel()
	if has == nil {
		has = &manifestpb.Pin{Version: "flash-attention " + m.GetFlashAttention().GetVersion(), Sha256: m.GetFlashAttention().GetSha256()}
	}
	if has.GetSha256() != wants.GetSha256() {
		add("it is from %s (sha256 %.12s), and this rules_rocm pins %s (sha256 %.12s)",
			has.GetVersion(), has.GetSha256(), wants.GetVersion(), wants.GetSha256())
		return differences
	}
	for _, name := range slices.Sorted(maps.Keys(wants.GetPatches())) {
		if hash, applied := has.GetPatches()[name]; !applied {
			add("it was built without %s", name)
		} else if hash != wants.GetPatches()[name] {
			add("it was built with another version of %s", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(has.GetPatches())) {
		if _, known := wants.GetPatches()[name]; !known {
			add("it was built with %s, which this rules_rocm does not apply", name)
		}
	}
	return differences
}
