package flashattn

// #include "rocm_flash_attention.h"
import "C"

import "github.com/rules-rocm/rules_rocm/go/hip"

// ForwardArgs are the arguments of [Forward].
type ForwardArgs struct {
	Q    Tensor // [batch, seqlenQ, heads, headDim].
	K, V Tensor // [batch, seqlenK, headsK, headDim]; headsK divides heads. V's headDim may be smaller.
	Out  Tensor // Written. As Q, with V's headDim. Zero for a query that sees no key.
	LSE  Tensor // Optional, written. FP32 [batch, heads, seqlenQ]: the log-sum-exp, for Backward.

	Scores  Scores
	Varlen  Varlen
	Dropout Dropout
	// Optional. FP32 [heads]: one more score in each softmax of a head, whose value is zero. LSE includes it.
	Sinks Tensor

	// Optional. Values for the library's score_mod_params; the others keep their defaults.
	ScoreParams map[string]float64

	// Optional, written, with dropout only. Uint8 [batch, heads, seqlenQ, seqlenK], or
	// [heads, seqlenQ, MaxSeqlenK] with Varlen. A score is kept if its byte is at most
	// floor(255 * (1 - Probability)).
	DropoutBytes Tensor
	SeqUsedK     Tensor // Optional, with Varlen. Int32 [batch]: use only this many keys of each sequence.
	BlockTable   Tensor // Optional, with Varlen. K and V are then paged: see [KVCacheArgs].

	Workspace hip.Memory // At least the plan's WorkspaceBytes. The call owns it until it is done.
}

// Forward queues attention over a batch, or over packed sequences.
func Forward(stream *hip.Stream, args ForwardArgs) error {
	return queue(stream, args.Workspace, args.encode, func(c *C.rfa_forward_args, launch C.rfa_launch) C.rfa_status {
		c.launch = launch
		return C.rfa_forward(c)
	})
}

// PlanForward checks and plans a call of [Forward], and queues nothing.
func PlanForward(device hip.Device, args ForwardArgs) (Plan, error) {
	return plan(device, args.encode, func(c *C.rfa_forward_args, p *C.rfa_plan) C.rfa_status {
		return C.rfa_plan_forward(c, p)
	})
}

func (a *ForwardArgs) encode(e *encoder) *C.rfa_forward_args {
	return &C.rfa_forward_args{
		struct_size:   C.sizeof_rfa_forward_args,
		q:             e.tensor("Q", a.Q),
		k:             e.tensor("K", a.K),
		v:             e.tensor("V", a.V),
		out:           e.tensor("Out", a.Out),
		lse:           e.tensor("LSE", a.LSE),
		scores:        e.scores(a.Scores, a.Q),
		varlen:        e.varlen(a.Varlen),
		dropout:       e.dropout(a.Dropout),
		dropout_bytes: e.tensor("DropoutBytes", a.DropoutBytes),
		seqused_k:     e.tensor("SeqUsedK", a.SeqUsedK),
		block_table:   e.tensor("BlockTable", a.BlockTable),
		sinks:         e.tensor("Sinks", a.Sinks),

		score_params:     e.scoreParams(a.ScoreParams),
		num_score_params: C.uint64_t(len(a.ScoreParams)),
	}
}
