package numerics

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// damage makes a case pass lengths or tables that do not describe its sequences. All sequences that
// it does not list must still be right, and the emulator reports any access outside a tensor.
type damage struct {
	table      string
	entries    map[int]int
	maxQ, maxK int
	failed     []int // Their results must be NaN.
	padding    []int // They must give what a sequence with no keys gives.
	appends    bool  // Whether a failed sequence may still append its keys.
}

func (d damage) applyTo(table *tensor, valueAt func(int) float64) {
	for index, value := range d.entries {
		if table.name == d.table && value == sameAsNext {
			table.set(index, valueAt(index+1))
		} else if table.name == d.table {
			table.set(index, float64(value))
		}
	}
}

// checkIfDamaged returns false for a sequence that must match the reference.
func (r *run) checkIfDamaged(output sequences, sequence, head, rows int) bool {
	failed := slices.Contains(r.damage.failed, sequence)
	if !failed && !slices.Contains(r.damage.padding, sequence) {
		return false
	}
	if strings.HasSuffix(output.name, "_cache") {
		if r.damage.appends {
			output.takeRows(sequence, head, rows)
		}
		return true
	}
	empty := map[string]float64{"out": 0, "lse": math.Inf(-1)}[output.name]
	for i, value := range output.takeRows(sequence, head, rows).Values {
		offset := output.rowOffset(sequence, head, i/output.cols) + i%output.cols
		if isWritten := output.after[(offset+1)*output.bytes-1] != poison; failed && !(math.IsNaN(value) && isWritten) || !failed && value != empty {
			r.t.Fatalf("%s of sequence %d holds %g (written: %v)", output.name, sequence, value, isWritten)
		}
	}
	return true
}

// An entry that is out of range may have NaN written up to either end of the tensor.
func (r *run) allowStrayNaN(output sequences) {
	for offset, taken := range output.accounted {
		if !taken && len(r.damage.failed) > 0 && r.varlen {
			output.accounted[offset] = math.IsNaN(output.take(offset))
		}
	}
}

type entries = map[int]int

const (
	huge       = math.MaxInt32
	sameAsNext = math.MaxInt64 // Stands for the value of the entry after it.
)

func TestBadOffsets(t *testing.T) {
	all := cases{}
	for name, d := range map[string]damage{
		"q_past_the_end":  {table: "cu_seqlens_q", entries: entries{4: 73}, failed: []int{3}},
		"q_huge":          {table: "cu_seqlens_q", entries: entries{2: huge}, failed: []int{1, 2}},
		"q_negative":      {table: "cu_seqlens_q", entries: entries{2: math.MinInt32}, failed: []int{1, 2}},
		"q_shares_rows":   {table: "cu_seqlens_q", entries: entries{2: 5}, failed: []int{0, 1, 2}},
		"k_past_the_end":  {table: "cu_seqlens_k", entries: entries{4: 500}, failed: []int{3}},
		"k_negative":      {table: "cu_seqlens_k", entries: entries{0: -1}, failed: []int{0}},
		"k_huge":          {table: "cu_seqlens_k", entries: entries{1: huge}, failed: []int{0, 1}},
		"max_seqlens_low": {maxQ: 1, maxK: 1},
	} {
		all[name] = testCase{damage: d, varlen: true, backward: true, queries: lengths{9, 20, 7, 30}, keys: lengths{40, 20, 33, 50}, headsK: 1, window: causal}
	}
	all["window_with_low_max_seqlen_k"] = testCase{damage: damage{maxK: 100}, varlen: true, queries: lengths{40}, keys: lengths{300}, heads: 1, window: window(150, 0)}
	all["beyond_max_seqlen_q"] = testCase{damage: damage{maxQ: 100, failed: []int{1}}, varlen: true, backward: true, queries: lengths{9, 130}, keys: lengths{40, 20}, heads: 1}
	all["sinks"] = testCase{
		damage: damage{table: "cu_seqlens_k", entries: entries{2: 500}, failed: []int{1}},
		sinks:  twoSinks, varlen: true, backward: true, queries: lengths{9, 20}, keys: lengths{40, 20},
	}
	all["seqused_k"] = testCase{
		damage: damage{table: "seqused_k", entries: entries{0: 40, 2: -1}, failed: []int{0}, padding: []int{2}},
		varlen: true, queries: lengths{5, 5, 5}, keys: lengths{30, 30, 30}, unusedKeys: 9,
	}
	for name, d := range map[string]damage{
		"page_past_the_end": {table: "block_table", entries: entries{1: 5}, failed: []int{0}},
		"page_negative":     {table: "block_table", entries: entries{2: -1}, failed: []int{1}},
		"page_unused":       {table: "block_table", entries: entries{3: huge}},
		"too_many_keys":     {table: "cu_seqlens_k", entries: entries{2: 500}, failed: []int{1}},
		"max_seqlen_q":      {maxQ: 1, failed: []int{1}},
	} {
		all["paged_"+name] = testCase{damage: d, varlen: true, queries: lengths{1, 5}, keys: lengths{200, 30}, headsK: 1, pageSize: 128, window: causal}
	}
	all.run(t, quick)
}

func TestBadCacheTables(t *testing.T) {
	all := cases{}
	for layout, pageSize := range map[string]int{"dense_": 0, "paged_": 128, "small_pages_": 16} {
		for name, d := range map[string]damage{
			"padding":  {table: "cache_seqlens", entries: entries{0: -1, 2: math.MinInt32}, padding: []int{0, 2}},
			"full":     {table: "cache_seqlens", entries: entries{0: 256, 1: 255}, failed: []int{0, 1}},
			"overflow": {table: "cache_seqlens", entries: entries{2: huge}, failed: []int{2}},
		} {
			all[layout+name] = testCase{damage: d, queries: lengths{2, 2, 2}, keys: lengths{5, 254, 127}, pageSize: pageSize, window: causal, cache: &cache{capacity: 256, newKeys: 2, rotaryDim: 32}}
		}
		all[layout+"too_long"] = testCase{
			damage:  damage{table: "cache_seqlens", entries: entries{0: 129, 1: -1}, failed: []int{0}, padding: []int{1}},
			queries: lengths{1, 1, 1}, keys: lengths{5, 7, 128}, heads: 4, headsK: 2, pageSize: pageSize, cache: &cache{capacity: 128},
		}
	}
	all.run(t, quick)
	cases{
		"rows": {
			damage:  damage{table: "cache_batch_idx", entries: entries{0: -1, 2: 4}, failed: []int{0, 2}},
			queries: lengths{1, 1, 1}, keys: lengths{5, 7, 9}, cache: &cache{capacity: 20, newKeys: 1, shuffled: true},
		},
		"pages": {
			damage:  damage{table: "block_table", entries: entries{1: -1, 3: -1, 4: 7}, failed: []int{0, 2}},
			queries: lengths{1, 1, 1}, keys: lengths{128, 127, 9}, pageSize: 128, cache: &cache{capacity: 256, newKeys: 1},
		},
		"pages_given_back": {
			damage:  damage{table: "block_table", entries: entries{0: -1, 1: huge}},
			queries: lengths{2}, keys: lengths{356}, pageSize: 128, window: window(100, 0), cache: &cache{capacity: 384, newKeys: 2, splits: 3},
		},
		"small_pages_given_back": {
			damage:  damage{table: "block_table", entries: entries{0: -1, 2: huge, 6: -1}},
			queries: lengths{2}, keys: lengths{90}, pageSize: 16, window: window(40, 0), cache: &cache{capacity: 112, newKeys: 2, splits: 3},
		},
		"leftpad": {
			damage:  damage{table: "cache_leftpad", entries: entries{0: -1, 2: 11, 3: huge}, failed: []int{0, 2, 3}},
			queries: lengths{1, 1, 1, 1}, keys: lengths{5, 7, 9, 2}, cache: &cache{capacity: 20, newKeys: 1, leftpad: lengths{1, 2, 1, 0}},
		},
		"queries_past_the_rotary_table": {
			damage:  damage{failed: []int{0}, table: "cache_seqlens", entries: entries{0: 18}},
			queries: lengths{4, 4}, keys: lengths{5, 16}, window: causal, cache: &cache{capacity: 20, newKeys: 1, rotaryDim: 32},
		},
	}.run(t, quick)
}

// Two sequences that append to one row race there, and must harm no other.
func TestSharedCacheRow(t *testing.T) {
	cases{
		"shared_row": {
			damage:  damage{table: "cache_batch_idx", entries: entries{0: sameAsNext}, failed: []int{0, 1}, appends: true},
			queries: lengths{1, 1, 1}, keys: lengths{7, 7, 9}, cache: &cache{capacity: 20, newKeys: 1, shuffled: true},
		},
	}.run(t, quick)
}
