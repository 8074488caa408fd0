// Flash attention on AMD GPUs: the C ABI of every flash_attention_library. See docs/attention/c.md.
//
// Zero an argument struct, set struct_size to its sizeof, and fill in what the call needs. Calls
// run on the calling thread's current HIP device and only queue work on the given stream: they
// never allocate device memory or synchronise, so they may be captured in a graph. All functions
// are thread-safe.
//
// Argument structs only ever grow at their end, and zero in a new field keeps the old behaviour.
// No struct has hidden padding.
//
// Nothing that a call writes may share a byte with another argument. Lengths and tables in device
// memory are checked there: a sequence whose entries are out of range gets NaN for its results.

#ifndef ROCM_FLASH_ATTENTION_H_
#define ROCM_FLASH_ATTENTION_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RFA_API __attribute__((visibility("default")))

// Later versions may add codes. rfa_last_error() has the cause and the fix.
typedef int32_t rfa_status;
enum {
  RFA_OK = 0,
  RFA_ERROR_INVALID_ARGUMENT = 1,  // The arguments are malformed or contradict each other.
  RFA_ERROR_UNSUPPORTED = 2,       // No build of the library can do this, as with fp32.
  RFA_ERROR_MISALIGNED = 3,        // An address or a stride is not aligned.
  RFA_ERROR_MISSING_INSTANCE = 4,  // This build left the kernel out.
  RFA_ERROR_WORKSPACE = 5,         // The workspace is too small.
  RFA_ERROR_NO_RUNTIME = 6,        // No usable HIP runtime was found.
  RFA_ERROR_NO_DEVICE = 7,         // The runtime sees no GPU.
  RFA_ERROR_WRONG_DEVICE = 8,      // The library has no code for the current GPU.
  RFA_ERROR_HIP = 9,               // A HIP call failed; part of the work may be queued.
  RFA_ERROR_INTERNAL = 10,
};

typedef int32_t rfa_dtype;
enum {
  RFA_DTYPE_FP16 = 1,
  RFA_DTYPE_BF16 = 2,
  RFA_DTYPE_FP32 = 3,
  RFA_DTYPE_INT32 = 4,
  RFA_DTYPE_INT64 = 5,
  RFA_DTYPE_UINT8 = 6,
};

// A view of device memory. All zeros means "not given". Strides count elements.
//
// Tensors whose last dimension is a head size are all fp16 or all bf16. Their last stride is 1, the
// others are multiples of 8, and data is 16-byte aligned. All other tensors are contiguous, except
// that the rows of alibi_slopes and block_table may lie apart.
typedef struct rfa_tensor {
  void* data;
  rfa_dtype dtype;
  int32_t rank;
  int64_t shape[4];
  int64_t strides[4];
} rfa_tensor;

// Masks align the last query with the last key: query i sits at key p = i + seqlen_k - seqlen_q.
typedef int32_t rfa_mask;
enum {
  RFA_MASK_NONE = 0,
  RFA_MASK_CAUSAL = 1,  // Keys up to p.
  RFA_MASK_WINDOW = 2,  // Keys from p - window_left to p + window_right; -1 means no limit.
};

// How a query and key j become a score: s = scale * dot(q, k), then
// softcap * tanh(s / softcap), s - slope * |p - j| or the library's score_mod, then the mask.
typedef struct rfa_scores {
  float scale;    // Positive; usually 1 / sqrt(head_dim).
  float softcap;  // 0 for none. Not together with alibi_slopes.
  rfa_mask mask;
  int32_t window_left;      // With RFA_MASK_WINDOW only.
  int32_t window_right;     // With RFA_MASK_WINDOW only.
  int32_t reserved;         // 0.
  rfa_tensor alibi_slopes;  // Optional. fp32 [heads] or [batch, heads].
} rfa_scores;

// A value for one of the library's score_mod_params. An int parameter takes only whole numbers.
typedef struct rfa_score_param {
  const char* name;
  double value;
} rfa_score_param;

// Giving cu_seqlens_q makes a call variable-length: sequence b is rows cu_seqlens[b] up to
// cu_seqlens[b + 1]. Tensors then lose their batch dimension, and seqlen_q and seqlen_k in the
// shapes below count the rows of all sequences. Rows outside every sequence are not written.
typedef struct rfa_varlen {
  rfa_tensor cu_seqlens_q;  // int32 [batch + 1].
  rfa_tensor cu_seqlens_k;  // int32 [batch + 1].
  int32_t max_seqlen_q;     // At least the longest sequence's queries.
  int32_t max_seqlen_k;     // At least the longest sequence's keys.
} rfa_varlen;

typedef struct rfa_dropout {
  float probability;  // Of dropping; from 0 (no dropout) to below 1.
  int32_t reserved;   // 0.
  // int64 [2]: the seed and the offset, read when the kernel runs. Give the backward call the same
  // values. A call uses batch * heads * 64 offsets.
  rfa_tensor rng_state;
} rfa_dropout;

typedef struct rfa_launch {
  void* stream;  // A hipStream_t; NULL is the default stream.
  // Device memory, 16-byte aligned, of any content, that the call owns until its work is done.
  void* workspace;
  uint64_t workspace_size;  // In bytes; at least rfa_plan.workspace_size.
} rfa_launch;

typedef struct rfa_forward_args {
  uint64_t struct_size;
  rfa_launch launch;
  rfa_tensor q;    // [batch, seqlen_q, heads, head_dim].
  rfa_tensor k;    // [batch, seqlen_k, heads_k, head_dim]; heads_k divides heads.
  rfa_tensor v;    // As k, but its head size may be smaller.
  rfa_tensor out;  // Written. As q, with v's head size. Zero for a query that sees no key.
  // Optional, written. fp32 [batch, heads, seqlen_q]: the natural log-sum-exp of each query's
  // scores, or minus infinity if it sees no key. rfa_backward needs it.
  rfa_tensor lse;
  rfa_scores scores;
  rfa_varlen varlen;
  rfa_dropout dropout;
  // Optional, written, with dropout only. uint8 [batch, heads, seqlen_q, seqlen_k], or
  // [heads, seqlen_q, max_seqlen_k] with varlen. A score is kept if its byte is at most
  // floor(255 * (1 - probability)). Bytes of masked scores may be left unwritten.
  rfa_tensor dropout_bytes;
  // Optional, with varlen only. int32 [batch]: use only this many of each sequence's keys.
  rfa_tensor seqused_k;
  // Optional, with varlen and without dropout only. k and v are then paged: see rfa_kvcache_args.
  rfa_tensor block_table;
  // Optional, in host memory, and read before the call returns. Parameters that are not named keep
  // their defaults.
  const rfa_score_param* score_params;
  uint64_t num_score_params;
  // Optional. fp32 [heads]: one more score in each softmax of a head, whose value is zero. It is
  // not scaled, capped, masked or dropped, and lse includes it.
  rfa_tensor sinks;
} rfa_forward_args;

// q, k, v, out, lse, scores, varlen, dropout, score_params and sinks are those of the forward call.
typedef struct rfa_backward_args {
  uint64_t struct_size;
  rfa_launch launch;
  rfa_tensor q;
  rfa_tensor k;
  rfa_tensor v;
  rfa_tensor out;
  rfa_tensor lse;
  rfa_scores scores;
  rfa_varlen varlen;
  rfa_dropout dropout;
  rfa_tensor dout;  // As out.
  rfa_tensor dq;    // Written. As q.
  rfa_tensor dk;    // Written. As k.
  rfa_tensor dv;    // Written. As v.
  // Optional, written. As lse: (1 - dropout.probability) * dot(dout, out) for each query.
  rfa_tensor softmax_d;
  int32_t deterministic;  // 1 gives the same bits in every run, for a larger workspace.
  int32_t reserved;       // 0.
  const rfa_score_param* score_params;
  uint64_t num_score_params;
  rfa_tensor sinks;
  rfa_tensor dsinks;  // Optional, written, with sinks only. As sinks.
} rfa_backward_args;

typedef struct rfa_kvcache_args {
  uint64_t struct_size;
  rfa_launch launch;
  rfa_tensor q;  // [batch, seqlen_q, heads, head_dim]. Never changed, even by rotary embedding.
  // [cache_batch, capacity, heads_k, head_dim], or with block_table
  // [pages, page_size, heads_k, head_dim].
  rfa_tensor k_cache;
  rfa_tensor v_cache;  // As k_cache, but its head size may be smaller.
  rfa_tensor out;      // Written. As q, with v_cache's head size.
  rfa_tensor lse;      // Optional, written. As in rfa_forward_args.
  rfa_scores scores;
  // int32 [batch]: the keys that each sequence holds before this call; never changed. Optional
  // without k_new: the cache then counts as full. A negative entry marks padding: that sequence
  // appends nothing and sees no key.
  rfa_tensor cache_seqlens;
  // Optional. int32 [batch]: each sequence's row of the cache. Not with block_table.
  rfa_tensor cache_batch_idx;
  // Optional. int32 [batch, pages_per_sequence]: each sequence's pages, in order.
  rfa_tensor block_table;
  // Optional. [batch, seqlen_new, heads_k, head_dim]: written into the cache at cache_seqlens, and
  // attended to. A sequence in which they do not fit appends nothing, and gets NaN.
  rfa_tensor k_new;
  rfa_tensor v_new;
  // Optional, with k_new only. [positions, rotary_dim / 2], of q's type;
  // rotary_dim is a multiple of 16. New key i is rotated for position cache_seqlens + i. So is
  // query i under a mask; with no mask, all queries are rotated for position cache_seqlens.
  rfa_tensor rotary_cos;
  rfa_tensor rotary_sin;
  // 1 pairs elements 2n and 2n + 1; 0 pairs n and n + rotary_dim / 2.
  int32_t rotary_interleaved;
  // Into how many parts the keys are split, 1 to 128; 0 chooses from the key length and the GPU.
  int32_t num_splits;
  rfa_tensor sinks;  // Optional. As in rfa_forward_args.
  // Optional, without block_table. int32 [batch]: the rows before each sequence's first key. They
  // are not attended to, but count in cache_seqlens and in rotary positions.
  rfa_tensor cache_leftpad;
} rfa_kvcache_args;

// What a call needs and does. Set struct_size; the rest is written.
typedef struct rfa_plan {
  uint64_t struct_size;
  uint64_t workspace_size;
  int32_t num_splits;     // 1 unless the keys are split.
  int32_t num_instances;  // Of CK's kernels; 0 if the call is empty.
  int32_t instances[8];   // For rfa_instance_name, in the order in which they run.
} rfa_plan;

RFA_API rfa_status rfa_forward(const rfa_forward_args* args);
RFA_API rfa_status rfa_backward(const rfa_backward_args* args);
RFA_API rfa_status rfa_kvcache(const rfa_kvcache_args* args);

// These check a call and plan it for the current device, but queue nothing. They do not look at
// args->launch, and tensors' data may still be NULL.
RFA_API rfa_status rfa_plan_forward(const rfa_forward_args* args, rfa_plan* plan);
RFA_API rfa_status rfa_plan_backward(const rfa_backward_args* args, rfa_plan* plan);
RFA_API rfa_status rfa_plan_kvcache(const rfa_kvcache_args* args, rfa_plan* plan);

// Whether there is a HIP runtime, a current device, and code for that device.
RFA_API rfa_status rfa_check_device(void);

// The message of this thread's latest failed call, valid until its next one; "" if none failed.
RFA_API const char* rfa_last_error(void);

// The functions below need no runtime and no GPU. Their strings are never freed.

// The enumerator's name, such as "RFA_ERROR_NO_DEVICE".
RFA_API const char* rfa_status_name(rfa_status status);

// The architectures that the library has code for, separated by commas.
RFA_API const char* rfa_architectures(void);

// The kernel instances that the library holds. A name spells out the instance's traits; it is NULL
// for an index out of range. Names and indices may differ between builds.
RFA_API int32_t rfa_instance_count(void);
RFA_API const char* rfa_instance_name(int32_t index);

#ifdef __cplusplus
}
#endif

#endif  // ROCM_FLASH_ATTENTION_H_
