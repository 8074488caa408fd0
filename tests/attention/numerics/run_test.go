package numerics

import (
	"cmp"
	"flag"
	"hash/crc64"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/go/hip"
	"github.com/rules-rocm/rules_rocm/tests/attention/numerics/reference"
)

var (
	seed   = flag.Uint64("seed", 0, "draws other inputs")
	device = flag.Int("device", 0, "the GPU to run on")
)

// kernels picks a type and a head size.
type kernels struct {
	dtype   flashattn.DType
	headDim int
}

// testCase describes the calls of one test. Zero leaves a feature out.
type testCase struct {
	kernels
	queries, keys []int     // The lengths of each sequence; in a cache, before anything is appended.
	heads, headsK int       // By default 2, and as many as heads.
	valueDim      int       // By default headDim.
	sinks         []float64 // For each head.
	scale         float32
	window        *reference.Window
	alibi         alibi
	softcap       float32
	dropout       float32
	strided       bool
	broadcast     string // The input that has one row, with a stride of 0.
	noLSE         bool   // Leaves it to the workspace.

	varlen     bool
	unusedKeys int // Rows after each sequence's keys, which seqused_k leaves out.
	pageSize   int

	backward, deterministic bool

	cache *cache

	values values // Nil draws from the standard normal distribution.
	// Flash attention takes its row sums from the rounded out, which costs dq some accuracy if both
	// keys and values have an offset. Such a case is held to gradientFactor alone.
	hasBothOffsets bool
	damage         damage
}

type alibi int

const (
	slopePerHead alibi = iota + 1
	slopePerSequenceAndHead
)

var causal = &reference.Window{Left: reference.NoLimit, Right: 0}

func window(left, right int) *reference.Window { return &reference.Window{Left: left, Right: right} }

type cases map[string]testCase

// run runs each case as a subtest. Those that name no kernels use the given ones.
func (all cases) run(t *testing.T, defaults kernels) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t.Run(name, func(t *testing.T) {
			c := all[name]
			c.kernels = cmp.Or(c.kernels, defaults)
			c.heads = cmp.Or(c.heads, 2)
			c.headsK = cmp.Or(c.headsK, c.heads)
			c.valueDim = cmp.Or(c.valueDim, c.headDim)
			c.scale = cmp.Or(c.scale, float32(1/math.Sqrt(float64(c.headDim))))
			nameHash := crc64.Checksum([]byte(t.Name()), crc64.MakeTable(crc64.ISO))
			r := &run{testCase: c, t: t, device: hip.Device(*device), random: rand.New(rand.NewPCG(*seed, nameHash))}
			if c.cache != nil {
				r.checkKVCache()
			} else {
				r.checkForwardAndBackward()
			}
		})
	}
}

// run is the state of one case.
type run struct {
	testCase
	t       *testing.T
	random  *rand.Rand
	device  hip.Device
	tensors []*tensor

	q, k, v matrices
	slopes  []float64 // Repeats for each sequence if it holds only one's.
	draws   matrices  // Dropout's bytes.
}

// call plans and makes one call, with all tensors copied to the device before and back after it.
func call[Args any](r *run, args *Args, workspace *hip.Memory,
	plan func(hip.Device, Args) (flashattn.Plan, error), queue func(*hip.Stream, Args) error) flashattn.Plan {
	planned, err := plan(r.device, *args)
	require.NoError(r.t, err)
	r.t.Log(planned.Instances)
	*workspace = r.allocate(planned.WorkspaceBytes)
	for _, x := range r.tensors {
		require.NoError(r.t, x.buffer.CopyFrom(x.before))
	}
	require.NoError(r.t, queue(r.device.DefaultStream(), *args))
	for _, x := range r.tensors {
		x.after, err = x.buffer.Download()
		require.NoError(r.t, err)
		x.accounted = make([]bool, len(x.after)/x.bytes)
	}
	return planned
}

func (r *run) newScores() flashattn.Scores {
	scores := flashattn.Scores{Scale: r.scale, Softcap: r.softcap}
	if r.window == causal {
		scores.Mask = flashattn.MaskCausal
	} else if r.window != nil {
		scores.Mask, scores.WindowLeft, scores.WindowRight = flashattn.MaskWindow, r.window.Left, r.window.Right
	}
	if r.alibi != 0 {
		shape, count := []int{r.heads}, r.heads
		if r.alibi == slopePerSequenceAndHead {
			shape, count = []int{len(r.queries), r.heads}, len(r.queries)*r.heads
		}
		for range count {
			r.slopes = append(r.slopes, float64(0.3*r.random.Float32()))
		}
		scores.ALiBiSlopes = newTable(r, "alibi_slopes", flashattn.FP32, r.slopes, shape...)
	}
	return scores
}

func (r *run) newSinks() flashattn.Tensor {
	if r.sinks == nil {
		return flashattn.Tensor{}
	}
	return newTable(r, "sinks", flashattn.FP32, r.sinks, r.heads)
}

// newOutputs returns out and, unless the case leaves it out, lse.
func (r *run) newOutputs() (outputs []sequences, out, lse flashattn.Tensor) {
	outputs = []sequences{r.newRows("out", r.queryLayout(), r.heads)}
	if !r.noLSE {
		outputs = append(outputs, r.newPerQuery("lse", flashattn.FP32))
		lse = outputs[1].view
	}
	return outputs, outputs[0].view, lse
}

// head states one head's problem for the reference.
func (r *run) head(sequence, head int) reference.Head {
	headK := head / (r.heads / r.headsK)
	h := reference.Head{
		Q: r.q[sequence][head], K: r.k[sequence][headK], V: r.v[sequence][headK],
		Scale: float64(r.scale), Window: r.window, Softcap: float64(r.softcap), Dropout: float64(r.dropout),
		Kept: func(query, key int) bool { return r.draws[sequence][head].At(query, key) <= r.largestKeptByte() },
	}
	if r.sinks != nil {
		h.Sinks = r.sinks[head : head+1]
	}
	if r.alibi != 0 {
		h.Slope = r.slopes[(sequence*r.heads+head)%len(r.slopes)]
	}
	return h
}
