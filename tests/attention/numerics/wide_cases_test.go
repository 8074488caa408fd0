package numerics

import (
	"testing"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
)

// Each type, head size and combination of features below needs a batch in wide_kernels.bzl.

func fp16(headDim int) kernels { return kernels{flashattn.FP16, headDim} }
func bf16(headDim int) kernels { return kernels{flashattn.BF16, headDim} }

func TestWideHeadSizes(t *testing.T) {
	for name, k := range map[string]kernels{"fp16_32": fp16(32), "fp16_40": fp16(40), "bf16_72": bf16(72), "bf16_256": bf16(256)} {
		t.Run(name+"_forward", func(t *testing.T) { denseCases.run(t, k) })
		t.Run(name+"_backward", func(t *testing.T) { backwardCases().run(t, k) })
	}
	for name, k := range map[string]kernels{"fp16_24": fp16(24), "fp16_40": fp16(40), "bf16_72": bf16(72), "bf16_160": bf16(160)} {
		t.Run(name+"_kvcache", func(t *testing.T) { cacheCases.run(t, k) })
	}
	cases{
		"8":          {kernels: fp16(8), varlen: true, backward: true, queries: lengths{113, 0, 40}, keys: lengths{257, 9, 40}, strided: true},
		"24":         {kernels: fp16(24), varlen: true, backward: true, queries: lengths{257, 7}, keys: lengths{113, 0}, window: causal},
		"24_small":   {kernels: fp16(24), values: gradientsOf(1e-4), backward: true, queries: lengths{113}, keys: lengths{1000}},
		"160":        {kernels: bf16(160), queries: lengths{113}, keys: lengths{257}, window: causal, strided: true},
		"192_128":    {kernels: bf16(192), valueDim: 128, backward: true, queries: lengths{113}, keys: lengths{140}, window: causal, strided: true},
		"192_cache":  {kernels: bf16(192), valueDim: 128, queries: lengths{1, 1}, keys: lengths{113, 40}, pageSize: 16, cache: &cache{capacity: 128, newKeys: 1, rotaryDim: 64}},
		"72_narrow":  {kernels: bf16(72), valueDim: 24, backward: true, varlen: true, queries: lengths{113, 9}, keys: lengths{140, 33}, strided: true},
		"248":        {kernels: bf16(248), queries: lengths{257}, keys: lengths{113}},
		"256_causal": {kernels: bf16(256), backward: true, queries: lengths{512}, keys: lengths{512}, heads: 1, window: causal},
	}.run(t, kernels{})
}

func TestWideALiBi(t *testing.T) {
	cases{
		"more_keys":      {alibi: slopePerHead, backward: true, queries: lengths{113, 113}, keys: lengths{257, 257}},
		"more_queries":   {alibi: slopePerSequenceAndHead, backward: true, queries: lengths{257, 257}, keys: lengths{113, 113}},
		"causal":         {alibi: slopePerSequenceAndHead, backward: true, queries: lengths{113, 113}, keys: lengths{257, 257}, window: causal},
		"causal_no_keys": {alibi: slopePerHead, backward: true, queries: lengths{257}, keys: lengths{113}, window: causal},
		"window_gqa":     {alibi: slopePerHead, backward: true, queries: lengths{128}, keys: lengths{256}, heads: 4, headsK: 2, window: window(30, 9), strided: true},
		"one_query_gqa":  {alibi: slopePerSequenceAndHead, backward: true, queries: lengths{1, 1}, keys: lengths{113, 113}, heads: 4, headsK: 2},
		"kvcache":        {kernels: fp16(24), alibi: slopePerSequenceAndHead, queries: lengths{5, 5}, keys: lengths{257, 40}, cache: &cache{capacity: 300, splits: 2}},
		"kvcache_causal": {kernels: fp16(24), alibi: slopePerHead, queries: lengths{5, 5}, keys: lengths{257, 40}, window: causal, pageSize: 128, cache: &cache{capacity: 384, newKeys: 5, splits: 3}},
		"leftpad_sinks":  {alibi: slopePerHead, sinks: twoSinks, queries: lengths{5, 5}, keys: lengths{200, 40}, window: causal, cache: &cache{capacity: 300, leftpad: lengths{37, 0}}},
		"kvcache_decode": {kernels: fp16(24), alibi: slopePerHead, queries: lengths{1, 1}, keys: lengths{257, 40}, heads: 4, headsK: 2, window: causal, cache: &cache{capacity: 300}},
	}.run(t, fp16(32))
}

func TestWideDropout(t *testing.T) {
	cases{
		"ragged":      {dropout: 0.17, backward: true, queries: lengths{113, 113}, keys: lengths{257, 257}},
		"sinks":       {dropout: 0.3, sinks: twoSinks, valueDim: 16, backward: true, queries: lengths{113, 113}, keys: lengths{257, 257}},
		"whole_tiles": {dropout: 0.5, backward: true, queries: lengths{256, 256}, keys: lengths{128, 128}},
		"causal_gqa":  {dropout: 0.17, backward: true, queries: lengths{257, 257}, keys: lengths{200, 200}, heads: 4, headsK: 2, window: causal, strided: true},
		"small":       {dropout: 0.9, values: gradientsOf(1e-4), backward: true, queries: lengths{257, 257}, keys: lengths{400, 400}},
		"window":      {dropout: 0.8, backward: true, queries: lengths{257, 257}, keys: lengths{400, 400}, window: window(90, 10)},
		"varlen_alibi": {
			dropout: 0.25, alibi: slopePerSequenceAndHead, varlen: true, backward: true,
			queries: lengths{113, 130, 0, 9}, keys: lengths{257, 130, 20, 0}, heads: 2, headsK: 1, window: causal, strided: true,
		},
	}.run(t, fp16(32))
}

// The scores have a standard deviation of 1 unless the scale is set, so these caps do bend them.
func TestWideSoftcap(t *testing.T) {
	cases{
		"dense":        {softcap: 1.5, queries: lengths{113}, keys: lengths{257}},
		"large_scores": {softcap: 30, scale: 4, queries: lengths{128}, keys: lengths{256}},
		"causal":       {softcap: 1.5, queries: lengths{257}, keys: lengths{113}, window: causal, strided: true},
		"varlen":       {softcap: 2, varlen: true, queries: lengths{113, 0, 5}, keys: lengths{257, 4, 0}, window: window(40, 3)},
		"paged":        {softcap: 2, varlen: true, queries: lengths{70, 1}, keys: lengths{600, 113}, pageSize: 128, window: causal},
		"small_pages":  {softcap: 2, sinks: twoSinks, queries: lengths{3, 3}, keys: lengths{113, 40}, pageSize: 16, window: causal, cache: &cache{capacity: 128, newKeys: 3}},
		"kvcache":      {kernels: fp16(24), softcap: 2, queries: lengths{1, 1}, keys: lengths{257, 40}, heads: 4, headsK: 2, cache: &cache{capacity: 300, newKeys: 1, splits: 2}},
	}.run(t, fp16(32))
}

func TestWideDeterministic(t *testing.T) {
	cases{
		"ragged":      {deterministic: true, backward: true, queries: lengths{113, 113}, keys: lengths{400, 400}, strided: true},
		"one_part":    {deterministic: true, backward: true, queries: lengths{113}, keys: lengths{40}},
		"whole_tiles": {deterministic: true, backward: true, queries: lengths{128}, keys: lengths{256}},
		"causal_gqa":  {deterministic: true, backward: true, queries: lengths{257}, keys: lengths{300}, heads: 4, headsK: 2, window: causal},
		"varlen":      {deterministic: true, backward: true, varlen: true, queries: lengths{113, 0, 20, 70}, keys: lengths{400, 9, 0, 113}},
		"padded":      {kernels: fp16(24), deterministic: true, backward: true, queries: lengths{113}, keys: lengths{400}},
		"features":    {deterministic: true, backward: true, alibi: slopePerHead, dropout: 0.25, queries: lengths{257, 257}, keys: lengths{400, 400}},
	}.run(t, fp16(32))
}
