package numerics

import (
	"math"
	"testing"
)

var twoSinks = []float64{3.5, 0.25}

// What some models' layers have: sinks, narrower values, small pages, and caches that are padded on the left.
var layerCases = cases{
	"sinks":         {sinks: twoSinks, backward: true, queries: lengths{113, 113}, keys: lengths{70, 70}, window: causal, strided: true},
	"sinks_extreme": {sinks: []float64{math.Inf(-1), -200, 9}, heads: 3, backward: true, queries: lengths{300}, keys: lengths{40}, window: window(8, 0)},
	"sinks_varlen":  {sinks: twoSinks, backward: true, varlen: true, queries: lengths{70, 0, 9}, keys: lengths{113, 5, 0}, headsK: 1},
	"sinks_no_keys": {sinks: twoSinks, backward: true, queries: lengths{5}, keys: lengths{0}},
	"sinks_folded":  {sinks: []float64{1, 2, 3, 4}, heads: 4, headsK: 2, queries: lengths{1, 1}, keys: lengths{50, 50}, noLSE: true},
	"sinks_decode":  {sinks: []float64{1, 2, 3, 4}, heads: 4, headsK: 2, queries: lengths{1, 1}, keys: lengths{257, 0}, cache: &cache{capacity: 300, splits: 2}},
	"sinks_paged":   {sinks: twoSinks, varlen: true, queries: lengths{20, 3}, keys: lengths{140, 9}, pageSize: 128, window: causal},

	"narrow":        {valueDim: 32, backward: true, queries: lengths{128}, keys: lengths{256}},
	"narrow_varlen": {valueDim: 56, backward: true, varlen: true, queries: lengths{70, 0, 9}, keys: lengths{113, 5, 30}, headsK: 1, window: causal, strided: true},
	"narrow_cache":  {valueDim: 40, queries: lengths{1, 1}, keys: lengths{113, 7}, heads: 4, headsK: 2, strided: true, cache: &cache{capacity: 140, newKeys: 2, rotaryDim: 32}},
	"narrow_paged":  {valueDim: 40, queries: lengths{3}, keys: lengths{200}, pageSize: 128, cache: &cache{capacity: 256, newKeys: 3}},

	"pages_16":        {queries: lengths{1, 1, 1}, keys: lengths{257, 0, 16}, heads: 4, headsK: 2, pageSize: 16, cache: &cache{capacity: 272, newKeys: 1, splits: 3}},
	"pages_16_append": {queries: lengths{70, 70}, keys: lengths{15, 100}, pageSize: 16, window: causal, strided: true, cache: &cache{capacity: 176, newKeys: 70, rotaryDim: 64}},
	"pages_16_varlen": {varlen: true, queries: lengths{70, 0, 1}, keys: lengths{257, 9, 33}, pageSize: 16, window: window(100, 0), strided: true},
	"pages_1":         {queries: lengths{2}, keys: lengths{40}, pageSize: 1, cache: &cache{capacity: 50, newKeys: 2}},
	"pages_48":        {queries: lengths{2, 2}, keys: lengths{144, 144}, pageSize: 48, cache: &cache{}},

	"leftpad":          {queries: lengths{1, 1, 1}, keys: lengths{200, 0, 7}, heads: 4, headsK: 2, cache: &cache{capacity: 257, leftpad: lengths{57, 30, 0}, splits: 2}},
	"leftpad_shuffled": {queries: lengths{5, 5}, keys: lengths{113, 0}, window: window(50, 0), strided: true, cache: &cache{capacity: 140, newKeys: 5, rotaryDim: 32, shuffled: true, leftpad: lengths{3, 130}}},
}

func TestLayers(t *testing.T) { layerCases.run(t, quick) }

// The quick library has no instance of these sizes. Its backward pass gets padded copies.
func TestLayersAtOtherHeadSizes(t *testing.T) {
	cases{
		"8":         {kernels: bf16(8), backward: true, queries: lengths{40}, keys: lengths{130}, strided: true},
		"64_gqa":    {kernels: bf16(64), backward: true, queries: lengths{70, 70}, keys: lengths{113, 113}, heads: 4, headsK: 2, window: causal},
		"96_varlen": {kernels: bf16(96), backward: true, varlen: true, queries: lengths{70, 0, 9}, keys: lengths{113, 5, 0}, strided: true},
		"24_cache":  {kernels: bf16(24), queries: lengths{2, 2}, keys: lengths{130, 9}, strided: true, cache: &cache{capacity: 140, newKeys: 2, rotaryDim: 16}},
		"80_paged":  {kernels: bf16(80), queries: lengths{2, 2}, keys: lengths{130, 9}, pageSize: 128, strided: true, cache: &cache{capacity: 256, newKeys: 2}},
	}.run(t, quick)
}
