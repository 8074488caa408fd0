package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/attention/spills/internal/loop"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/listing"
)

func TestTheWorstKernelComesFirst(t *testing.T) {
	wide := listing.Kernel{VGPRs: 90, SGPRs: 100, SGPRSpills: 50, LDSBytes: 20 << 10, MaxWorkgroupSize: 256, WavefrontSize: 64}
	rows := []row{
		{listing.Kernel{VGPRs: 40, SGPRs: 20}, loop.Estimate{}, "gfx90a", "bwd_bf16", "clean"},
		{wide, loop.Estimate{}, "gfx942", "bwd_bf16", "scalar"},
		{listing.Kernel{VGPRs: 256, SGPRs: 30, VGPRSpills: 3, ScratchBytes: 16}, loop.Estimate{Cycles: 900, Bound: 640}, "gfx90a", "fwd", "few"},
		{listing.Kernel{VGPRs: 264, AGPRs: 8, SGPRs: 31, VGPRSpills: 9, ScratchBytes: 12}, loop.Estimate{}, "gfx90a", "fwd", "many"},
	}
	require.Equal(t, `Kernels: 4. Spilling VGPRs: 2 (12 in all, at most 9). Spilling SGPRs: 1 (50 in all, at most 50). Most scratch: 16 bytes a lane.

ARCH      VGPR  AGPR  SGPR  VGPR-SPILL  SGPR-SPILL  SCRATCH  WAVES  CYCLES  BOUND  BATCH     KERNEL
gfx90a     264     8    31           9           0       12      1       -      -  fwd       many
gfx90a     256     0    30           3           0       16      2     900    640  fwd       few
gfx942      90     0   100           0          50        0      3       -      -  bwd_bf16  scalar
gfx90a      40     0    20           0           0        0      8       -      -  bwd_bf16  clean
`, string(report(rows)))
}

func TestAFileThatIsNoCodeObjectLeavesNoReport(t *testing.T) {
	output, input := filepath.Join(t.TempDir(), "report"), filepath.Join(t.TempDir(), "fwd.hsaco")
	require.NoError(t, os.WriteFile(input, []byte("text"), 0o644))
	require.ErrorContains(t, run([]string{output, "objdump", "mca", input}), "fwd.hsaco: not an ELF file")
	require.NoFileExists(t, output)
}
