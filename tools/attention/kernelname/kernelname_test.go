package kernelname

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/binary/listing"
)

// The names go by the places of template arguments, so they are read from kernels of the pinned CK.
func TestNamesSayWhatTheInstancesDo(t *testing.T) {
	found, err := listing.Read("../../../kernels/libfa2_test_gfx90a.so")
	require.NoError(t, err)
	var names []string
	for _, object := range found.CodeObjects {
		for _, kernel := range object.Kernels {
			names = append(names, Readable(kernel.Name))
		}
	}
	require.Subset(t, names, []string{
		"Fwd varlen mask lse pad_q pad_k pad_d pad_dv",
		"Fwd lse pad_q pad_d pad_dv",
		"FwdSplitKV paged uneven pad_q pad_k",
		"FwdSplitKV varlen paged uneven merged pad_q pad_k",
		"FwdSplitKV mask paged uneven pad_q pad_k pad_d pad_dv",
		"BwdDQDKDV varlen mask",
	})
}

func TestOtherKernelsKeepTheirNames(t *testing.T) {
	require.Equal(t, "fill<int>", Readable("_Z4fillIiEvPT_"))
	require.Equal(t, "saxpy", Readable("saxpy"))
}
