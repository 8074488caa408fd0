package kernelsets_test

import (
	"debug/elf"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// kernelNames returns the distinct names of CK kernels in a section that are followed by suffix.
func kernelNames(t *testing.T, library *elf.File, section, suffix string) (names []string) {
	data, err := library.Section(section).Data()
	require.NoError(t, err)
	pattern := regexp.MustCompile(`(_ZN7ck_tile6kentry\w+)` + regexp.QuoteMeta(suffix))
	for _, match := range pattern.FindAllSubmatch(data, -1) {
		names = append(names, string(match[1]))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Host and device code come from separate compiles, and a mismatch would show only on a GPU.
func TestHostCodeRegistersExactlyTheKernelsInTheBundles(t *testing.T) {
	for _, arch := range []string{"gfx90a", "gfx942"} {
		library, err := elf.Open("../../kernels/libfa2_test_" + arch + ".so")
		require.NoError(t, err)
		defer library.Close()
		registered := kernelNames(t, library, ".rodata", "\x00")
		assert.NotEmpty(t, registered, arch)
		assert.Equal(t, registered, kernelNames(t, library, ".hip_fatbin", ".kd"), arch)
	}
}
