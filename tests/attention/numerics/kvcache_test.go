package numerics

import (
	"math"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/tests/attention/numerics/reference"
)

// cache makes a case a call of rfa_kvcache.
type cache struct {
	capacity    int // 0 means that the cache is full, and passes no cache_seqlens.
	shuffled    bool
	leftpad     []int // Rows of NaN before each sequence's keys. Its length does not count them.
	newKeys     int
	rotaryDim   int // Cut down to what the head size allows.
	interleaved bool
	splits      int // 0 lets the library choose, and requires that it does split if keys > 512.
}

func (r *run) checkKVCache() {
	args := flashattn.KVCacheArgs{Scores: r.newScores(), Sinks: r.newSinks(), NumSplits: r.cache.splits, RotaryInterleaved: r.cache.interleaved}
	cacheLayout := r.describeCache(&args)
	q, k, v := r.newRows("q", r.queryLayout(), r.heads), r.newRows("k_cache", cacheLayout, r.headsK), r.newRows("v_cache", cacheLayout, r.headsK)
	old := inputs{r.fill(q, r.queries), r.fill(k, r.keys), r.fill(v, r.keys)}
	args.Q, args.KCache, args.VCache = q.view, k.view, v.view
	var outputs []sequences
	outputs, args.Out, args.LSE = r.newOutputs()
	var added addition
	if r.cache.newKeys > 0 {
		added = r.newAddition(&args)
		outputs = append(outputs, k.skipping(r.keys), v.skipping(r.keys))
	}

	plan := call(r, &args, &args.Workspace, flashattn.PlanKVCache, flashattn.KVCache)
	if r.cache.splits > 0 {
		assert.Equal(r.t, r.cache.splits, plan.NumSplits)
	} else if slices.Max(r.keys) > 512 {
		assert.Greater(r.t, plan.NumSplits, 1)
	}
	r.compare(outputFactor, func(p reference.Precision) results { return r.cacheResults(p, old, added) }, outputs...)
	r.requireNoStrayWrites()
}

func (r *run) describeCache(args *flashattn.KVCacheArgs) layout {
	batch, capacity := len(r.queries), r.cache.capacity
	if capacity == 0 {
		capacity = r.keys[0]
	} else {
		args.CacheSeqlens = newTable(r, "cache_seqlens", flashattn.Int32, r.usedRows(), batch)
	}
	rows := batched(batch, capacity)
	if r.pageSize > 0 {
		rows, args.BlockTable = r.paged(capacity)
	} else if r.cache.shuffled {
		var table []int
		rows, table = r.scattered(1, capacity)
		args.CacheBatchIdx = newTable(r, "cache_batch_idx", flashattn.Int32, table, batch)
	}
	if r.cache.leftpad == nil {
		return rows
	}
	args.CacheLeftpad = newTable(r, "cache_leftpad", flashattn.Int32, r.cache.leftpad, batch)
	return layout{rows.shape, func(sequence, row int) []int { return rows.index(sequence, r.cache.leftpad[sequence]+row) }}
}

// usedRows is also where each sequence's new positions start.
func (r *run) usedRows() []int {
	used := slices.Clone(r.keys)
	for sequence, rows := range r.cache.leftpad {
		used[sequence] += rows
	}
	return used
}

type inputs struct{ q, k, v matrices }

// addition is what a call appends. Without rotary embedding, the tables have no columns.
type addition struct {
	k, v   matrices
	rotary reference.Rotary
}

func (r *run) newAddition(args *flashattn.KVCacheArgs) addition {
	rows, lengths := batched(len(r.queries), r.cache.newKeys), slices.Repeat([]int{r.cache.newKeys}, len(r.queries))
	k, v := r.newRows("k_new", rows, r.headsK), r.newRows("v_new", rows, r.headsK)
	args.KNew, args.VNew = k.view, v.view
	added := addition{k: r.fill(k, lengths), v: r.fill(v, lengths)}
	if r.cache.rotaryDim == 0 {
		return added
	}
	pairs := min(r.cache.rotaryDim, r.headDim/16*16) / 2
	angles := reference.NewMatrix(r.cache.capacity, pairs, func(int, int) float64 { return 2 * math.Pi * r.random.Float64() })
	tabulate := func(name string, f func(float64) float64) (reference.Matrix, flashattn.Tensor) {
		m := reference.NewMatrix(angles.Rows, angles.Cols, func(i, j int) float64 { return k.round(f(angles.At(i, j))) })
		return m, newTable(r, name, r.dtype, m.Values, m.Rows, m.Cols)
	}
	added.rotary.Cos, args.RotaryCos = tabulate("rotary_cos", math.Cos)
	added.rotary.Sin, args.RotarySin = tabulate("rotary_sin", math.Sin)
	added.rotary.Interleaved = r.cache.interleaved
	return added
}

// cacheResults holds the appended rows under the caches' names. Where nothing is rotated, the
// baseline has no error, so the rule asks for an exact copy.
func (r *run) cacheResults(precision reference.Precision, old inputs, added addition) results {
	queryStep := 0
	if r.window != nil {
		queryStep = 1
	}
	stacked := func(top, bottom reference.Matrix) reference.Matrix {
		return reference.Matrix{Rows: top.Rows + bottom.Rows, Cols: top.Cols, Values: slices.Concat(top.Values, bottom.Values)}
	}
	step := results{}
	for sequence := range added.k {
		for _, q := range old.q[sequence] {
			step.add("q", sequence, precision.Rotate(added.rotary, q, r.usedRows()[sequence], queryStep))
		}
		for head := range r.headsK {
			k, v := precision.Rotate(added.rotary, added.k[sequence][head], r.usedRows()[sequence], 1), added.v[sequence][head]
			step.add("k_new", sequence, k)
			step.add("v_new", sequence, v)
			step.add("k", sequence, stacked(old.k[sequence][head], k))
			step.add("v", sequence, stacked(old.v[sequence][head], v))
		}
	}
	r.q, r.k, r.v = old.q, old.k, old.v
	if r.cache.newKeys > 0 {
		r.q, r.k, r.v = step["q"], step["k"], step["v"]
	}
	all := r.forwardResults(precision)
	all["k_cache"], all["v_cache"] = step["k_new"], step["v_new"]
	return all
}
