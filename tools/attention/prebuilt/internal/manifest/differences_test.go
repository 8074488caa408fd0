package manifest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/attention/prebuilt/internal/manifest/manifestpb"
	"github.com/rules-rocm/rules_rocm/tools/internal/wheel/policy"
)

func TestDifferences(t *testing.T) {
	type pkg = *manifestpb.Manifest
	pin := func() *manifestpb.Pin {
		return &manifestpb.Pin{Version: "2.8", Sha256: "aa", Patches: map[string]string{"a.patch": "bb"}}
	}
	kernels := func() *manifestpb.KernelSet {
		return &manifestpb.KernelSet{Archs: []string{"gfx90a"}, Dtypes: []string{"bf16"}, HeadDims: []uint32{64, 128}, Features: []string{"varlen"}}
	}
	request := Request{Kernels: kernels(), ComposableKernel: pin(), MinRuntime: policy.Version{6, 9}}
	for _, c := range []struct {
		change func(pkg)
		want   []string
	}{
		{func(pkg) {}, nil},
		{func(m pkg) { m.Kernels.Archs = []string{"gfx90a", "gfx942"} }, nil},
		{func(m pkg) { m.MinRuntime = "6.1" }, nil},
		{func(m pkg) { m.Kernels.Archs = []string{"gfx942"} }, []string{"archs: it lacks gfx90a; it has gfx942"}},
		{func(m pkg) { m.Kernels.Dtypes = []string{"fp16"} }, []string{"dtypes: it lacks bf16; it has fp16"}},
		{func(m pkg) { m.Kernels.HeadDims, m.Kernels.Features = []uint32{256}, nil }, []string{
			"head_dims: it lacks 64, 128; it has 256", "features: it lacks varlen; it has none",
		}},
		{func(m pkg) { m.AbiVersion = 1 }, []string{"ABI: it has version 1"}},
		{func(m pkg) { m.AbiVersion = 99 }, []string{"ABI: it has version 99"}},
		{func(m pkg) { m.MinRuntime = "6.10" }, []string{"it needs ROCm 6.10, but --@rules_rocm//rocm_toolchain:min_runtime is 6.9"}},
		{func(m pkg) { m.ComposableKernel.Version = "the same archive by another name" }, nil},
		{func(m pkg) { m.ComposableKernel.Sha256 = "cc" }, []string{"(sha256 cc), and this rules_rocm pins 2.8 (sha256 aa)"}},
		{func(m pkg) {
			m.FlashAttention, m.ComposableKernel = &manifestpb.Pin{Version: "2.7", Sha256: "dd"}, nil
		}, []string{"from flash-attention 2.7 (sha256 dd), and this rules_rocm pins 2.8"}},
		{func(m pkg) { m.ComposableKernel.Patches["a.patch"] = "cc" }, []string{"another version of a.patch"}},
		{func(m pkg) { m.ComposableKernel.Patches = map[string]string{"b.patch": "bb"} }, []string{
			"built without a.patch", "built with b.patch, which this rules_rocm does not apply",
		}},
	} {
		m := &manifestpb.Manifest{AbiVersion: ABIVersion, ComposableKernel: pin(), Kernels: kernels(), MinRuntime: "6.9"}
		c.change(m)
		got := Differences(m, request)
		require.Len(t, got, len(c.want), "want %q", c.want)
		for i, want := range c.want {
			require.Contains(t, got[i], want)
		}
	}
}
