// Attention whose keys are divided among workgroups, as KV caches and paged keys need.

#ifndef KERNELS_ABI_SPLIT_KV_H_
#define KERNELS_ABI_SPLIT_KV_H_

#include "kernels/abi/attention.h"
#include "kernels/abi/partial_sums.h"
#include "kernels/abi/plan.h"
#include "kernels/private/ck/dispatch.h"

namespace rfa {

inline constexpr int kMaxSplits = 128;

struct SplitKv {
  const dispatch::Instance* instance = nullptr;
  PartialSums out;
  PartialSums lse;
};

// `num_splits` is 0 to have it chosen.
SplitKv PrepareSplitKv(Plan& plan, const Attention& attention, int num_splits);

void RunSplitKv(const Attention& attention, const SplitKv& split, void* stream);

}  // namespace rfa

#endif  // KERNELS_ABI_SPLIT_KV_H_
