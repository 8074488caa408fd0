package main

import (
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/binary/listing"
)

// simd is what the waves of one SIMD share. Four SIMDs share the LDS.
type simd struct{ registers, granule, waves, ldsBytes uint32 }

// The figures are those of AMD's instruction set manuals. RDNA's are for waves of 32 lanes.
func simdOf(arch string) simd {
	switch {
	case arch == "gfx908":
		return simd{256, 4, 10, 64 << 10}
	case arch == "gfx950":
		return simd{512, 8, 8, 160 << 10}
	case strings.HasPrefix(arch, "gfx9"):
		return simd{512, 8, 8, 64 << 10}
	case slices.Contains([]string{"gfx1102", "gfx1103", "gfx1150"}, arch):
		return simd{1024, 16, 16, 128 << 10}
	}
	return simd{1536, 24, 16, 128 << 10}
}

func ceilDiv(a, b uint32) uint32 { return (a + b - 1) / b }

// wavesThatFit counts a kernel's waves on one SIMD, by its vector registers and its LDS.
func wavesThatFit(arch string, k listing.Kernel) uint32 {
	s := simdOf(arch)
	waves := min(s.waves, s.registers/s.granule/ceilDiv(max(k.VGPRs, k.AGPRs, 1), s.granule))
	if k.LDSBytes == 0 {
		return waves
	}
	return min(waves, ceilDiv(s.ldsBytes/k.LDSBytes*ceilDiv(k.MaxWorkgroupSize, k.WavefrontSize), 4))
}
