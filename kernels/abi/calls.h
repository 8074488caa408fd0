// The three calls. Prepare checks the arguments and fills in the plan; Run queues the work.

#ifndef KERNELS_ABI_CALLS_H_
#define KERNELS_ABI_CALLS_H_

#include <cstdint>

#include "kernels/abi/append.h"
#include "kernels/abi/attention.h"
#include "kernels/abi/norm_search.h"
#include "kernels/abi/partial_sums.h"
#include "kernels/abi/plan.h"
#include "kernels/abi/sinks.h"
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
  Sinks sinks;
};

struct BackwardCall {
  Attention attention;
  const dispatch::Instance* instance = nullptr;
  Rows dout, dq, dk, dv;
  // What CK's kernel reads and writes: the caller's tensors, or else rows of the workspace. Those
  // have the head size of an instance that cannot pad, and dK and dV for each query head.
  struct {
    Rows q, k, v, dout, dk, dv;
  } staged;
  PartialSums dq_sums;
  NormSearch norm_search;
  void* softmax_d = nullptr;
  SinkGradient sink_gradient;
};

struct KvCacheCall {
  Attention attention;
  Append append;
  SplitKv split;
  CacheCheck check;
  Sinks sinks;
};

ForwardCall Prepare(const rfa_forward_args& args, Plan& plan);
BackwardCall Prepare(const rfa_backward_args& args, Plan& plan);
KvCacheCall Prepare(const rfa_kvcache_args& args, Plan& plan);

void Run(const ForwardCall& call, void* stream);
void Run(const BackwardCall& call, void* stream);
void Run(const KvCacheCall& call, void* stream);

}  // namespace rfa

#endif  // KERNELS_ABI_CALLS_H_
