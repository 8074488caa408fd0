package numerics

import (
	"fmt"
	"testing"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
)

type lengths = []int

// The only kernels in the quick tests' libraries.
var quick = kernels{flashattn.BF16, 128}

// Tiles hold up to 128 rows, and lengths that fill them get instances of their own.
var denseCases = cases{
	"one_query_one_key":   {queries: lengths{1}, keys: lengths{1}},
	"one_query":           {queries: lengths{1, 1}, keys: lengths{257, 257}},
	"one_query_gqa":       {queries: lengths{1, 1}, keys: lengths{113, 113}, heads: 6, headsK: 2, strided: true},
	"one_key":             {queries: lengths{113}, keys: lengths{1}},
	"no_keys":             {queries: lengths{5, 5}, keys: lengths{0, 0}, strided: true},
	"whole_tiles":         {queries: lengths{128}, keys: lengths{256}},
	"whole_tiles_causal":  {queries: lengths{256}, keys: lengths{256}, heads: 1, window: causal},
	"whole_query_tiles":   {queries: lengths{128}, keys: lengths{113}, heads: 1},
	"whole_key_tiles":     {queries: lengths{113}, keys: lengths{128}, heads: 1, scale: 0.2},
	"ragged":              {queries: lengths{113}, keys: lengths{257}},
	"causal_more_keys":    {queries: lengths{113}, keys: lengths{257}, window: causal},
	"causal_more_queries": {queries: lengths{257}, keys: lengths{113}, window: causal},
	"window":              {queries: lengths{257}, keys: lengths{300}, heads: 1, window: window(37, 11)},
	"window_left_only":    {queries: lengths{113}, keys: lengths{257}, heads: 1, window: window(20, -1)},
	"window_right_only":   {queries: lengths{150}, keys: lengths{40}, heads: 1, window: window(-1, 60)},
	"mqa":                 {queries: lengths{40}, keys: lengths{70}, heads: 3, headsK: 1},
	"strided_gqa_causal":  {queries: lengths{70, 70}, keys: lengths{113, 113}, heads: 4, headsK: 2, window: causal, strided: true},
	"strided":             {queries: lengths{33, 33}, keys: lengths{130, 130}, strided: true},
}

// backwardCases are the dense cases, less those with one key. There dq and dk are exactly zero, also
// in the baseline, so the rule would forbid even fp32's rounding. The varlen cases hold such a sequence.
func backwardCases() cases {
	all := cases{}
	for name, c := range denseCases {
		if c.keys[0] != 1 {
			c.backward = true
			all[name] = c
		}
	}
	return all
}

var varlenCases = cases{
	"ragged":          {varlen: true, backward: true, queries: lengths{113, 1, 130, 3}, keys: lengths{40, 257, 130, 1}},
	"empty_sequences": {varlen: true, backward: true, queries: lengths{0, 40, 0, 17, 9}, keys: lengths{0, 70, 33, 0, 20}},
	"empty_causal":    {varlen: true, backward: true, queries: lengths{140, 0, 17, 0}, keys: lengths{70, 33, 0, 0}, window: causal},
	"window":          {varlen: true, backward: true, queries: lengths{140, 30}, keys: lengths{257, 9}, heads: 1, window: window(25, 4)},
	"strided_gqa":     {varlen: true, backward: true, queries: lengths{33, 0, 70}, keys: lengths{113, 5, 70}, heads: 4, headsK: 2, strided: true},
	"seqused_k":       {varlen: true, queries: lengths{20, 3, 40}, keys: lengths{130, 0, 50}, unusedKeys: 9, window: causal},
	"no_lse":          {varlen: true, queries: lengths{20, 3}, keys: lengths{30, 50}, noLSE: true},
	"paged":           {varlen: true, queries: lengths{70, 0, 5, 2}, keys: lengths{257, 9, 128, 0}, pageSize: 128},
	"paged_causal":    {varlen: true, queries: lengths{70, 5}, keys: lengths{600, 113}, pageSize: 256, window: causal, strided: true},
	"paged_seqused_k": {varlen: true, queries: lengths{7, 5}, keys: lengths{120, 140}, pageSize: 128, unusedKeys: 20},
	"paged_decode":    {varlen: true, queries: lengths{1, 0, 1}, keys: lengths{600, 7, 113}, pageSize: 128, heads: 6, headsK: 2, strided: true},
}

var cacheCases = cases{
	"full":             {queries: lengths{3, 3}, keys: lengths{113, 113}, cache: &cache{}},
	"full_whole_tiles": {queries: lengths{128}, keys: lengths{256}, heads: 1, cache: &cache{splits: 2}},
	"decode":           {queries: lengths{1, 1, 1}, keys: lengths{257, 0, 1}, cache: &cache{capacity: 300}},
	"decode_gqa":       {queries: lengths{1, 1}, keys: lengths{113, 257}, heads: 6, headsK: 2, window: causal, strided: true, cache: &cache{capacity: 300, newKeys: 1}},
	"append":           {queries: lengths{5, 5}, keys: lengths{0, 126}, window: causal, cache: &cache{capacity: 131, newKeys: 5}},
	"append_many":      {queries: lengths{70}, keys: lengths{113}, heads: 2, headsK: 1, noLSE: true, cache: &cache{capacity: 257, newKeys: 130}},
	"append_shuffled":  {queries: lengths{2, 2, 2}, keys: lengths{40, 7, 100}, strided: true, cache: &cache{capacity: 113, newKeys: 3, shuffled: true}},
	"window":           {queries: lengths{9, 9}, keys: lengths{400, 3}, window: window(150, 2), cache: &cache{capacity: 400, splits: 2}},

	"rotary_halves":      {queries: lengths{5, 5}, keys: lengths{113, 0}, window: causal, cache: &cache{capacity: 140, newKeys: 5, rotaryDim: 128}},
	"rotary_interleaved": {queries: lengths{64}, keys: lengths{40}, window: causal, cache: &cache{capacity: 140, newKeys: 64, rotaryDim: 128, interleaved: true}},
	"rotary_part":        {queries: lengths{4, 4}, keys: lengths{30, 77}, heads: 4, headsK: 2, strided: true, cache: &cache{capacity: 90, newKeys: 2, rotaryDim: 48}},
	"rotary_part_decode": {queries: lengths{1, 1}, keys: lengths{30, 77}, heads: 4, headsK: 2, window: causal, cache: &cache{capacity: 78, newKeys: 1, rotaryDim: 32, interleaved: true}},

	"paged":        {queries: lengths{3, 3, 3}, keys: lengths{257, 128, 0}, pageSize: 128, cache: &cache{capacity: 384}},
	"paged_full":   {queries: lengths{1, 1}, keys: lengths{256, 256}, pageSize: 128, cache: &cache{}},
	"paged_append": {queries: lengths{9, 9}, keys: lengths{124, 256}, pageSize: 128, window: causal, strided: true, cache: &cache{capacity: 384, newKeys: 9}},
	"paged_rotary": {queries: lengths{70}, keys: lengths{220}, pageSize: 256, heads: 2, headsK: 1, window: causal, cache: &cache{capacity: 512, newKeys: 70, rotaryDim: 64, splits: 2}},
	"paged_window": {queries: lengths{2, 2}, keys: lengths{500, 200}, pageSize: 128, window: window(140, 0), cache: &cache{capacity: 512, splits: 3}},

	"splits_chosen": {queries: lengths{1, 1}, keys: lengths{1000, 113}, heads: 4, headsK: 1, cache: &cache{capacity: 1024}},
	"splits_3":      {queries: lengths{40, 40}, keys: lengths{400, 20}, window: causal, strided: true, cache: &cache{capacity: 400, splits: 3}},
	"splits_9":      {queries: lengths{2}, keys: lengths{1100}, heads: 1, cache: &cache{splits: 9}},
	"splits_17":     {queries: lengths{2}, keys: lengths{257}, heads: 1, cache: &cache{capacity: 300, splits: 17}},
	"splits_33":     {queries: lengths{11}, keys: lengths{113}, heads: 1, cache: &cache{capacity: 300, splits: 33}},
	"splits_128":    {queries: lengths{2}, keys: lengths{113}, heads: 1, cache: &cache{capacity: 300, splits: 128}},
}

func TestForward(t *testing.T)  { denseCases.run(t, quick) }
func TestBackward(t *testing.T) { backwardCases().run(t, quick) }
func TestVarlen(t *testing.T)   { varlenCases.run(t, quick) }
func TestKVCache(t *testing.T)  { cacheCases.run(t, quick) }

// The gradient of a mean over the sequence is such a dout. The rows that fill its last tile are not zeros.
func TestBackwardOfBroadcastRows(t *testing.T) {
	for _, name := range []string{"q", "dout"} {
		cases{name: {broadcast: name, backward: true, strided: true, queries: lengths{21, 21}, keys: lengths{70, 70}}}.run(t, quick)
	}
}

// The quick library's forward kernels serve these sizes too. NaN follows each key.
func TestForwardAtOtherHeadSizes(t *testing.T) {
	cases{
		"8":         {kernels: bf16(8), queries: lengths{40}, keys: lengths{130}, strided: true},
		"40_narrow": {kernels: bf16(40), valueDim: 16, queries: lengths{128}, keys: lengths{128}, strided: true},
		"72":        {kernels: bf16(72), queries: lengths{40, 40}, keys: lengths{130, 130}, strided: true},
		"96_causal": {kernels: bf16(96), queries: lengths{40}, keys: lengths{256}, window: causal, strided: true},
		"120":       {kernels: bf16(120), queries: lengths{1}, keys: lengths{50}, heads: 4, headsK: 2, strided: true},
	}.run(t, quick)
}

// TestStandardSet repeats those cases for the other kernels of //kernels:fa2_gfx90a.
func TestStandardSet(t *testing.T) {
	for _, k := range []kernels{{flashattn.FP16, 64}, {flashattn.FP16, 128}, {flashattn.BF16, 64}} {
		for name, all := range map[string]cases{"forward": denseCases, "backward": backwardCases(), "varlen": varlenCases, "kvcache": cacheCases, "layers": layerCases} {
			t.Run(fmt.Sprintf("%v_%d_%s", k.dtype, k.headDim, name), func(t *testing.T) { all.run(t, k) })
		}
	}
}
