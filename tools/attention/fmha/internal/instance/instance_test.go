package instance_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/instance"
)

func TestPlacement(t *testing.T) {
	const unreachable, replaced = "no call selects it", "a general instance serves its calls"
	general := func(in instance.Instance) instance.Instance {
		in.Mask, in.PadQ, in.PadK, in.LSE = true, true, true, true
		return in
	}
	for _, c := range []struct {
		in   instance.Instance
		want string
	}{
		{instance.Instance{Family: instance.Forward, LSE: true}, "fwd_fp16_d64"},
		{instance.Instance{Family: instance.Forward}, unreachable},
		{general(instance.Instance{Family: instance.Forward, HeadDim: 256}), replaced},
		{general(instance.Instance{Family: instance.Forward, HeadDim: 256, PadHead: true}), "fwd_fp16_d256"},
		{instance.Instance{Family: instance.Forward, LSE: true, Alibi: true, PadQ: true, PadK: true, PadHead: true}, replaced},
		{general(instance.Instance{Family: instance.Forward, Alibi: true, Dropout: true, PadHead: true}), "fwd_fp16_d64_alibi_dropout"},
		{general(instance.Instance{Family: instance.SplitKV, Softcap: true, PadHead: true}), "fwd_splitkv_fp16_d64_softcap"},
		{general(instance.Instance{Family: instance.SplitKV, Varlen: true}), unreachable},
		{general(instance.Instance{Family: instance.SplitKV, PadHead: true}), "fwd_splitkv_fp16_d64"},
		{instance.Instance{Family: instance.SplitKV, PadK: true}, replaced},
		{instance.Instance{Family: instance.Backward, PadQ: true, PadK: true, PadHead: true}, replaced},
		{instance.Instance{Family: instance.Backward, Varlen: true}, unreachable},
		{general(instance.Instance{Family: instance.Backward, Dropout: true}), replaced},
		{general(instance.Instance{Family: instance.Backward, Dropout: true, PadHead: true}), "bwd_fp16_d64_dropout"},
	} {
		c.in.DType, c.in.HeadDim = "fp16", cmp.Or(c.in.HeadDim, 64)
		got := c.in.Batch()
		if !c.in.Reachable() {
			got = unreachable
		} else if !c.in.Compiled() {
			got = replaced
		}
		assert.Equal(t, c.want, got, "%+v", c.in)
	}
}
