// The three calls. Prepare checks the arguments and fills in the plan; Run queues the work.

#ifndef KERNELS_ABI_CALLS_H_
#define KERNELS_ABI_CALLS_H_

#include <cstdint>

#include "kernels/abi/attention.h"
#include "kernels/abi/norm_search.h"
#include "kernels/abi/partial_sums.h"
#include "kernels/abi/plan.h"
#include "kernels/abi/split_kv.h"
#include "kernels/include/rocm_flash_attention.h"
#include "kernels/private/ck/dispatch.h"

namespace rfa {

struct ForwardCall {
  Attention attention;
  const dispatch::Instance* instance = nullptr;  // Unless paged.
  SplitKv split;                                 // If paged.
  void* dropout_bytes = nullptr;
  int64_t dropout_bytes_per_row = 0;
};

struct BackwardCall {
  Attention attention;
  const dispatch::Instance* instance = nullptr;
  Rows dout, dq, dk, dv;
  // CK writes dK and dV for each query head. Without GQA these are dk and dv themselves.
  Rows dk_per_query_head, dv_per_query_head;
  PartialSums dq_sums;
  NormSearch norm_search;
  void* softmax_d = nullptr;
};

// Writes new keys and values into a cache, and rotates them and the queries.
struct Append {
  const dispatch::Instance* instance = nullptr;
  Rows q;  // Rotated in place.
  Rows k_new, v_new;
  const void* rotary_cos = nullptr;
  const void* rotary_sin = nullptr;
  int64_t rotary_dim = 0;
  int64_t rotary_positions = 0;
  bool queries_advance = false;  // Whether each query has a position of its own.
};

struct KvCacheCall {
  Attention attention;
  Append append;
  SplitKv split;
  Rows callers_q;
  CacheCheck check;
};

ForwardCall Prepare(const rfa_forward_args& args, Plan& plan);
BackwardCall Prepare(const rfa_backward_args& args, Plan& plan);
KvCacheCall Prepare(const rfa_kvcache_args& args, Plan& plan);

void Run(const ForwardCall& call, void* stream);
void Run(const BackwardCall& call, void* stream);
void Run(const KvCacheCall& call, void* stream);

}  // namespace rfa

#endif  // KERNELS_ABI_CALLS_H_
