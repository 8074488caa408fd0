package flashattn

// #include "rocm_flash_attention.h"
import "C"

import "github.com/rules-rocm/rules_rocm/go/hip"

// BackwardArgs are the arguments of [Backward].
type BackwardArgs struct {
	// Those of the forward call.
	Q, K, V, Out, LSE Tensor
	Scores            Scores
	Varlen            Varlen
	Dropout           Dropout
	Sinks             Tensor
	ScoreParams       map[string]float64

	DOut          Tensor // As Out.
	DQ, DK, DV    Tensor // Written. As Q, K and V.
	DSinks        Tensor // Optional, written, with Sinks only. As Sinks.
	SoftmaxD      Tensor // Optional, written. As LSE: (1 - Probability) * dot(DOut, Out) for each query.
	Deterministic bool   // The same bits in every run, for a larger workspace.

	Workspace hip.Memory // At least the plan's WorkspaceBytes. The call owns it until it is done.
}

// Backward queues the gradients of a call of [Forward].
func Backward(stream *hip.Stream, args BackwardArgs) error {
	return queue(stream, args.Workspace, args.encode, func(c *C.rfa_backward_args, launch C.rfa_launch) C.rfa_status {
		c.launch = launch
		return C.rfa_backward(c)
	})
}

// PlanBackward checks and plans a call of [Backward], and queues nothing.
func PlanBackward(device hip.Device, args BackwardArgs) (Plan, error) {
	return plan(device, args.encode, func(c *C.rfa_backward_args, p *C.rfa_plan) C.rfa_status {
		return C.rfa_plan_backward(c, p)
	})
}

func (a *BackwardArgs) encode(e *encoder) *C.rfa_backward_args {
	return &C.rfa_backward_args{
		struct_size:   C.sizeof_rfa_backward_args,
		q:             e.tensor("Q", a.Q),
		k:             e.tensor("K", a.K),
		v:             e.tensor("V", a.V),
		out:           e.tensor("Out", a.Out),
		lse:           e.tensor("LSE", a.LSE),
		scores:        e.scores(a.Scores, a.Q),
		varlen:        e.varlen(a.Varlen),
		dropout:       e.dropout(a.Dropout),
		dout:          e.tensor("DOut", a.DOut),
		dq:            e.tensor("DQ", a.DQ),
		dk:            e.tensor("DK", a.DK),
		dv:            e.tensor("DV", a.DV),
		softmax_d:     e.tensor("SoftmaxD", a.SoftmaxD),
		deterministic: flag(a.Deterministic),
		sinks:         e.tensor("Sinks", a.Sinks),
		dsinks:        e.tensor("DSinks", a.DSinks),

		score_params:     e.scoreParams(a.ScoreParams),
		num_score_params: C.uint64_t(len(a.ScoreParams)),
	}
}
