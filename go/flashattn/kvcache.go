package flashattn

// #include "rocm_flash_attention.h"
import "C"

import "github.com/rules-rocm/rules_rocm/go/hip"

// KVCacheArgs are the arguments of [KVCache].
type KVCacheArgs struct {
	Q Tensor // [batch, seqlenQ, heads, headDim].
	// [cacheBatch, capacity, headsK, headDim], or with BlockTable [pages, pageSize, headsK, headDim].
	// VCache's headDim may be smaller.
	KCache, VCache Tensor
	Out            Tensor // Written. As Q, with VCache's headDim.
	LSE            Tensor // Optional, written. As in [ForwardArgs].
	Scores         Scores
	Sinks          Tensor // Optional. As in [ForwardArgs].

	// Int32 [batch]: the keys that each sequence holds before the call. Optional without KNew: the
	// cache then counts as full.
	CacheSeqlens  Tensor
	CacheBatchIdx Tensor // Optional, without BlockTable. Int32 [batch]: the cache row of each sequence.
	CacheLeftpad  Tensor // Optional, without BlockTable. Int32 [batch]: the rows before the first key, which CacheSeqlens counts too.
	BlockTable    Tensor // Optional. Int32 [batch, pagesPerSequence]: the pages of each sequence, in order.
	KNew, VNew    Tensor // Optional. [batch, seqlenNew, headsK, headDim]: stored at CacheSeqlens.

	// Optional, with KNew. [positions, rotaryDim / 2], of the type of Q; rotaryDim is a multiple of 16.
	RotaryCos, RotarySin Tensor
	RotaryInterleaved    bool // Pairs elements 2n and 2n + 1, not n and n + rotaryDim / 2.
	NumSplits            int  // Into how many parts the keys are split, up to 128; 0 lets the library choose.

	Workspace hip.Memory // At least the plan's WorkspaceBytes. The call owns it until it is done.
}

// KVCache queues a decoding step: it appends new keys and values to a cache, and attends to it.
func KVCache(stream *hip.Stream, args KVCacheArgs) error {
	return queue(stream, args.Workspace, args.encode, func(c *C.rfa_kvcache_args, launch C.rfa_launch) C.rfa_status {
		c.launch = launch
		return C.rfa_kvcache(c)
	})
}

// PlanKVCache checks and plans a call of [KVCache], and queues nothing.
func PlanKVCache(device hip.Device, args KVCacheArgs) (Plan, error) {
	return plan(device, args.encode, func(c *C.rfa_kvcache_args, p *C.rfa_plan) C.rfa_status {
		return C.rfa_plan_kvcache(c, p)
	})
}

func (a *KVCacheArgs) encode(e *encoder) *C.rfa_kvcache_args {
	return &C.rfa_kvcache_args{
		struct_size:        C.sizeof_rfa_kvcache_args,
		q:                  e.tensor("Q", a.Q),
		k_cache:            e.tensor("KCache", a.KCache),
		v_cache:            e.tensor("VCache", a.VCache),
		out:                e.tensor("Out", a.Out),
		lse:                e.tensor("LSE", a.LSE),
		scores:             e.scores(a.Scores, a.Q),
		cache_seqlens:      e.tensor("CacheSeqlens", a.CacheSeqlens),
		cache_batch_idx:    e.tensor("CacheBatchIdx", a.CacheBatchIdx),
		block_table:        e.tensor("BlockTable", a.BlockTable),
		k_new:              e.tensor("KNew", a.KNew),
		v_new:              e.tensor("VNew", a.VNew),
		rotary_cos:         e.tensor("RotaryCos", a.RotaryCos),
		rotary_sin:         e.tensor("RotarySin", a.RotarySin),
		rotary_interleaved: flag(a.RotaryInterleaved),
		num_splits:         e.int32("NumSplits", a.NumSplits),
		sinks:              e.tensor("Sinks", a.Sinks),
		cache_leftpad:      e.tensor("CacheLeftpad", a.CacheLeftpad),
	}
}
