// One thread's share of turning PartialSums into a result. The parts are always taken in order.

#ifndef KERNELS_ABI_MERGING_H_
#define KERNELS_ABI_MERGING_H_

#include <cstdint>

#include "kernels/abi/rows.h"
#include "kernels/abi/vectors.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

namespace rfa {

struct PartSum {
  PartialSums from;
  Rows to;
  UsedRows used;
};

// Each split has attended to some of the keys, and counts by its share of the softmax's sum.
struct SplitMerge {
  PartSum out;
  PartialSums lse_of_splits;
  Rows lse;
};

#ifdef __HIP__
template <typename Element>
__device__ void SumPartsAt(const PartSum& sum, Place at) {
  Vector<float> total = {};
#pragma unroll 4
  for (int part = 0; part < sum.from.parts; ++part) {
    total.Add(at.In<float>(sum.from, part * sum.from.part_stride));
  }
  at.In<Element>(sum.to) = total.As<Element>();
}

template <typename Element>
__device__ void MergeSplitsAt(const SplitMerge& merge, Place at) {
  const PartialSums& splits = merge.out.from;
  const float* first_lse = at.RowIn<float>(merge.lse_of_splits);
  const auto lse_of = [&](int split) { return first_lse[split * merge.lse_of_splits.part_stride]; };
  float largest = -INFINITY;
#pragma unroll 8
  for (int split = 0; split < splits.parts; ++split) largest = fmaxf(largest, lse_of(split));
  if (largest == -INFINITY) largest = 0;  // The query sees no key.

  Vector<float> total = {};
  float weights = 0;
#pragma unroll 8
  for (int split = 0; split < splits.parts; ++split) {
    const float weight = expf(lse_of(split) - largest);
    total.Add(at.In<float>(splits, split * splits.part_stride), weight);
    weights += weight;
  }
  at.In<Element>(merge.out.to) = total.As<Element>(weights == 0 ? 0 : 1 / weights);
  if (at.column == 0) *at.RowIn<float>(merge.lse) = largest + logf(weights);
}
#endif

}  // namespace rfa

#endif  // KERNELS_ABI_MERGING_H_
