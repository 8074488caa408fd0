package numerics

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/tests/attention/numerics/reference"
)

func (r *run) checkForwardAndBackward() {
	args := flashattn.ForwardArgs{Scores: r.newScores(), Sinks: r.newSinks()}
	keyLayout := r.describeSequences(&args)
	q, k, v := r.newRows("q", r.queryLayout(), r.heads), r.newRows("k", keyLayout, r.headsK), r.newRows("v", keyLayout, r.headsK)
	r.q, r.k, r.v = r.fill(q, r.queries), r.fill(k, r.keys), r.fill(v, r.keys)
	args.Q, args.K, args.V = q.view, k.view, v.view
	var outputs []sequences
	outputs, args.Out, args.LSE = r.newOutputs()

	if r.dropout > 0 {
		r.forwardWithDropout(&args)
	} else {
		call(r, &args, &args.Workspace, flashattn.PlanForward, flashattn.Forward)
	}
	r.compare(outputFactor, r.forwardResults, outputs...)
	r.requireNoStrayWrites()
	if r.backward {
		r.checkBackward(args, keyLayout)
	}
}

// describeSequences fills in where the sequences lie, and returns the layout of the keys.
func (r *run) describeSequences(args *flashattn.ForwardArgs) layout {
	batch := len(r.queries)
	if !r.varlen {
		return batched(batch, r.keys[0])
	}
	keyStarts := starts(r.keys, r.unusedKeys)
	args.Varlen = flashattn.Varlen{
		CuSeqlensQ: newTable(r, "cu_seqlens_q", flashattn.Int32, starts(r.queries, 0), batch+1),
		CuSeqlensK: newTable(r, "cu_seqlens_k", flashattn.Int32, keyStarts, batch+1),
		MaxSeqlenQ: cmp.Or(r.damage.maxQ, slices.Max(r.queries)),
		MaxSeqlenK: cmp.Or(r.damage.maxK, slices.Max(r.keys)+r.unusedKeys),
	}
	if r.unusedKeys > 0 {
		args.SeqUsedK = newTable(r, "seqused_k", flashattn.Int32, r.keys, batch)
	}
	keys := packed(keyStarts)
	if r.pageSize > 0 {
		keys, args.BlockTable = r.paged(args.Varlen.MaxSeqlenK)
	}
	return keys
}

func (r *run) forwardResults(precision reference.Precision) results {
	all := results{}
	for sequence := range r.queries {
		for head := range r.heads {
			out, lse := precision.Forward(r.head(sequence, head))
			all.add("out", sequence, out)
			all.add("lse", sequence, lse)
		}
	}
	return all
}

func (r *run) checkBackward(forward flashattn.ForwardArgs, keyLayout layout) {
	dOut, dQ := r.newRows("dout", r.queryLayout(), r.heads), r.newRows("dq", r.queryLayout(), r.heads)
	dK, dV := r.newRows("dk", keyLayout, r.headsK), r.newRows("dv", keyLayout, r.headsK)
	dOutValues := r.fill(dOut, r.queries)
	args := flashattn.BackwardArgs{
		Q: forward.Q, K: forward.K, V: forward.V, Out: forward.Out, LSE: forward.LSE,
		Scores: forward.Scores, Varlen: forward.Varlen, Dropout: forward.Dropout, Sinks: forward.Sinks,
		DOut: dOut.view, DQ: dQ.view, DK: dK.view, DV: dV.view, Deterministic: r.deterministic,
	}
	outputs := []sequences{dQ, dK, dV}
	if !r.strided { // Any half of the cases would do: the others leave it to the workspace.
		outputs = append(outputs, r.newPerQuery("softmax_d", flashattn.FP32))
		args.SoftmaxD = outputs[3].view
	}
	var dSinks *tensor
	if r.sinks != nil {
		dSinks = r.newTensor("dsinks", flashattn.FP32, []int{r.heads}, nil, 4)
		args.DSinks = dSinks.view
	}
	call(r, &args, &args.Workspace, flashattn.PlanBackward, flashattn.Backward)
	if r.deterministic {
		first := dQ.after
		call(r, &args, &args.Workspace, flashattn.PlanBackward, flashattn.Backward)
		assert.True(r.t, bytes.Equal(first, dQ.after), "dq differs between two deterministic calls")
	}
	r.compare(gradientFactor, func(p reference.Precision) results { return r.backwardResults(p, dOutValues) }, outputs...)
	for head := range r.sinks {
		r.checkSinkGradient(head, dSinks.take(dSinks.offset(head)), dOutValues)
	}
	r.requireNoStrayWrites()
}

// The gradient is one sum, whose baseline may be right by luck. So the limit is from its terms' errors.
func (r *run) checkSinkGradient(head int, got float64, dOut matrices) {
	if len(r.damage.failed) > 0 {
		assert.True(r.t, math.IsNaN(got), "dsinks is %g, though a sequence failed", got)
		return
	}
	var want, baseline float64
	for sequence := range r.queries {
		h, dOut := r.head(sequence, head), dOut[sequence][head]
		exact := reference.Precision(reference.Exact).SinkTerms(h, dOut)
		baseline = math.Hypot(baseline, distance(reference.Precision(formats[r.dtype].round).SinkTerms(h, dOut), exact))
		for _, term := range exact.Values {
			want += term
		}
	}
	assert.InDelta(r.t, want, got, 4*baseline+math.SmallestNonzeroFloat32, "dsinks of head %d", head)
}

func (r *run) backwardResults(precision reference.Precision, dOut matrices) results {
	all := results{}
	for sequence := range r.queries {
		var dKs, dVs []reference.Matrix
		for head := range r.heads {
			h := r.head(sequence, head)
			dQ, dK, dV := precision.Backward(h, dOut[sequence][head])
			all.add("dq", sequence, dQ)
			all.add("softmax_d", sequence, precision.SoftmaxD(h, dOut[sequence][head]))
			dKs, dVs = append(dKs, dK), append(dVs, dV)
			if len(dKs) == r.heads/r.headsK {
				all.add("dk", sequence, precision.Sum(dKs))
				all.add("dv", sequence, precision.Sum(dVs))
				dKs, dVs = nil, nil
			}
		}
	}
	return all
}
