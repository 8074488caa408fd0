package kernelsets_test

import (
	"bytes"
	"debug/elf"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const mixed = "../../../kernels/libfa2_test_mixed.so"

func section(t *testing.T, path, name string) []byte {
	library, err := elf.Open(path)
	require.NoError(t, err)
	defer library.Close()
	data, err := library.Section(name).Data()
	require.NoError(t, err)
	return data
}

// kernelNames returns the distinct names of CK kernels in data that are followed by suffix.
func kernelNames(data []byte, suffix string) (names []string) {
	pattern := regexp.MustCompile(`(_ZN7ck_tile6kentry\w+)` + regexp.QuoteMeta(suffix))
	for _, match := range pattern.FindAllSubmatch(data, -1) {
		names = append(names, string(match[1]))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Host and device code come from separate compiles, and a mismatch would show only on a GPU.
func TestHostCodeRegistersExactlyTheKernelsInTheBundles(t *testing.T) {
	for _, path := range []string{"../../../kernels/libfa2_test_gfx90a.so", mixed} {
		registered := kernelNames(section(t, path, ".rodata"), "\x00")
		assert.NotEmpty(t, registered, path)
		assert.Equal(t, registered, kernelNames(section(t, path, ".hip_fatbin"), ".kd"), path)
	}
}

func TestEveryBundleHoldsEveryArchitecture(t *testing.T) {
	bundles := section(t, mixed, ".hip_fatbin")
	count := func(text string) int { return bytes.Count(bundles, []byte(text)) }
	require.Positive(t, count("__CLANG_OFFLOAD_BUNDLE__"))
	for _, arch := range []string{"gfx90a", "gfx1100", "gfx1201"} {
		assert.Equal(t, count("__CLANG_OFFLOAD_BUNDLE__"), count("hipv4-amdgcn-amd-amdhsa--"+arch), arch)
	}
}
