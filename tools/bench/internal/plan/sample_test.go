package plan

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSamplesCoverEveryFamilyAndGrowByAdding(t *testing.T) {
	families := []string{"bwd", "fwd", "fwd_appendkv", "fwd_splitkv"}
	p := &Plan{Batches: map[string]*Batch{}}
	for _, family := range families {
		for _, rest := range []string{"bf16_d32", "fp16_d32_padded", "bf16_d128_varlen_alibi"} {
			p.Batches[fmt.Sprintf("%s_%s", family, rest)] = &Batch{}
		}
	}
	drawn := map[string]bool{}
	for seed := range uint64(30) {
		smallest, err := p.Sample(seed, 0)
		require.NoError(t, err)
		var covered []string
		for _, key := range smallest {
			covered, drawn[key] = append(covered, Family(key)), true
		}
		require.ElementsMatch(t, families, covered)

		larger, err := p.Sample(seed, 7)
		require.NoError(t, err)
		require.Len(t, larger, 7)
		require.Equal(t, smallest, larger[:4])
	}
	require.Len(t, drawn, len(p.Batches), "every batch can be drawn")
}
