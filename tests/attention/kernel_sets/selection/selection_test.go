package selection_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	bothTypes    = []int{fp16, bf16}
	manyHeadDims = []int{8, 32, 40, 64, 96, 128, 136, 256}
)

// ckValues gives the names in CK's conditions the values that they have during a call.
func ckValues(r request) map[string]int {
	return map[string]int{
		"true": 1, "false": 0, "nullptr": 0,
		"mask_enum_no_mask": 0, "bias_enum_no_bias": 0, "bias_enum_alibi": 1,
		"is_v_rowmajor": 1, "has_lse": 1,
		"do_fp8_static_quant": 0, "skip_min_seqlen_q": 0, "has_dbias": 0, "is_store_randval": 0, "cu_seqlen_k_ptr": 0, "seqlen_k_ptr": 1,
		"hdim_q": r.headDim, "hdim_v": r.headDim, "seqlen_q": r.seqlenQ, "seqlen_k": r.seqlenK,
		"is_group_mode": bit(r.varlen), "bias_type": bit(r.alibi), "has_dropout": bit(r.dropout),
		"has_logits_soft_cap": bit(r.softcap), "is_deterministic": bit(r.deterministic),
		"block_table_ptr": bit(r.paged),
		// The one departure from CK: variable-length backward always takes the masked instance.
		"mask_type": bit(r.mask || (r.family == backward && r.varlen)),
	}
}

func TestPicksWhatCKsDispatcherPicks(t *testing.T) {
	generated := filepath.Join("../../../..", os.Getenv("CK_GENERATED"))
	files := filesByTraits(t, generated)
	chains := map[int]chain{}
	for family, name := range map[int]string{
		forward: "fwd", splitKV: "fwd_splitkv", backward: "bwd",
	} {
		chains[family] = readChain(t, filepath.Join(generated, "fmha_"+name+"_api.cpp"), files)
	}
	for gpus, probe := range map[int]string{cdna: "full", rdna: "radeon"} {
		// CK has no backward pass for a soft cap.
		requests := slices.DeleteFunc(calls(gpus, bothTypes, manyHeadDims), func(r request) bool { return r.family == backward && r.softcap })
		for i, answer := range ask(t, probe, requests) {
			r := requests[i]
			picked := chains[r.family].pick([]string{"gfx9", "gfx12"}[gpus], []string{"fp16", "bf16"}[r.dtype], ckValues(generalised(r)))
			require.NotEmpty(t, picked, "%+v", r)
			require.Equal(t, picked[bit(r.family == backward)], answer, "%+v", r) // The others are steps that the C ABI has itself.
		}
	}
}

// generalised returns the call for which CK picks the instance that serves this one.
func generalised(r request) request {
	r.deterministic = false
	if r.family == splitKV {
		r.seqlenQ = 1
	}
	isTile := r.headDim >= 32 && r.headDim&(r.headDim-1) == 0
	if r.alibi || r.softcap || r.dropout || r.family == splitKV && r.headDim == 256 || !isTile && (r.family == splitKV || r.family == backward) {
		r.mask, r.seqlenQ, r.seqlenK = true, 1, 1
		r.headDim -= 8 * bit(isTile)
	}
	if r.family == forward && r.headDim == 256 {
		r.headDim -= 8
	}
	return r
}

func TestASetHoldsExactlyWhatItsCallsReach(t *testing.T) {
	plain := func(r request) bool { return !r.alibi && !r.softcap && !r.dropout && !r.deterministic }
	for probe, set := range map[string]struct {
		gpus             int
		dtypes, headDims []int
		allows           func(request) bool
	}{
		"full":     {cdna, bothTypes, manyHeadDims, func(request) bool { return true }},
		"radeon":   {rdna, bothTypes, manyHeadDims, func(request) bool { return true }},
		"standard": {cdna, bothTypes, []int{40, 64, 96, 128}, plain},
		"padded": {cdna, []int{fp16}, []int{96}, func(r request) bool {
			return !r.varlen && !r.softcap && !r.dropout
		}},
	} {
		t.Run(probe, func(t *testing.T) {
			requests := slices.DeleteFunc(calls(set.gpus, set.dtypes, set.headDims), func(r request) bool { return !set.allows(r) })
			reached := map[string]bool{}
			for _, answer := range ask(t, probe, requests) {
				for name := range strings.FieldsSeq(answer) {
					reached[name] = true
				}
			}
			held, err := os.ReadFile("../probe/" + probe + ".txt")
			require.NoError(t, err)
			assert.Equal(t, slices.Sorted(strings.FieldsSeq(string(held))), slices.Sorted(maps.Keys(reached)))
		})
	}
}

func TestARefusalSaysWhy(t *testing.T) {
	for _, c := range []struct {
		probe   string
		request request
		want    string
	}{
		{"padded", request{dtype: bf16, headDim: 96}, `dtypes="bf16"`},
		{"padded", request{headDim: 136}, `head_dims=136`},
		{"padded", request{family: backward, headDim: 256}, `head_dims=256`},
		{"standard", request{family: splitKV, headDim: 192}, `head_dims=192`},
		{"standard", request{headDim: 64, softcap: true}, `features="softcap"`},
		{"forward", request{family: splitKV, dtype: bf16, headDim: 128}, `features="kvcache"`},
		{"forward", request{family: backward, headDim: 8, varlen: true, alibi: true, dropout: true, deterministic: true},
			`dtypes="fp16" features="backward" features="varlen" features="alibi" ` +
				`features="dropout" features="deterministic"`},
		{"full", request{headDim: 264}, "unsupported: the head size must be a multiple of 8 from 8 to 256"},
		{"full", request{headDim: 64, alibi: true, softcap: true}, "unsupported: no kernel has both a soft cap and ALiBi"},
		{"standard", request{family: backward, headDim: 64, softcap: true}, `features="softcap"`},
		{"full", request{family: splitKV, headDim: 64, dropout: true}, "unsupported: no KV-cache or paged kernel has dropout"},
		{"full", request{headDim: 64, paged: true}, "unsupported: only KV-cache kernels read paged keys"},
	} {
		assert.Equal(t, c.want, ask(t, c.probe, []request{c.request})[0], "%s: %+v", c.probe, c.request)
	}
}
