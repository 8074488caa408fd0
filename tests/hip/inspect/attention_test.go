package inspect_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tests/hip/inspect/rocmctltest"
)

func TestAttentionLibraryListsKernelsOfEveryFamily(t *testing.T) {
	found := rocmctltest.Inspect(t, rocmctltest.Path(t, "LIBRARY"))
	require.Equal(t, []string{"gfx90a"}, found.Architectures)
	for _, family := range []string{"FmhaFwdKernel", "FmhaFwdSplitKVKernel", "FmhaBwdDQDKDVKernel"} {
		count := 0
		for name, k := range found.Kernels("gfx90a") {
			if strings.Contains(name, "ck_tile::"+family+"<") {
				count++
				require.Positive(t, k.VGPRs, family)
				require.LessOrEqual(t, k.LDSBytes, 64<<10, family)
			}
		}
		require.Positive(t, count, family)
	}
}
