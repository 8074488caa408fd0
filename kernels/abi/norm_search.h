// Finds the ValueNorms of an fp16 backward call. Each head of each sequence has its own, so that no
// result depends on what else is in the batch.

#ifndef KERNELS_ABI_NORM_SEARCH_H_
#define KERNELS_ABI_NORM_SEARCH_H_

#include <cstdint>

#include "kernels/abi/rows.h"
#include "kernels/abi/vectors.h"
#include "kernels/private/value_norms.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

namespace rfa {

struct NormSearch {
  static constexpr int kRowsPerWorkgroup = 128;

  Rows dout, out, v;
  UsedRows queries, keys;
  float steepest_slope = 1;     // Of the score modifier.
  ValueNorms* norms = nullptr;  // [batch, dout.heads], zero at first.
};

#ifdef __HIP__
// Raises `*largest` to `factor` times the norm of each row in this workgroup's part of a head.
__device__ inline void IncludeNorms(const Rows& rows, const UsedRows& used, uint32_t head,
                                    float factor, float* largest) {
  constexpr int kLanesPerRow = 8;
  const uint32_t begin = blockIdx.x * NormSearch::kRowsPerWorkgroup;
  float most = 0;
  for (Place at{used, blockIdx.z, head, begin + threadIdx.x / kLanesPerRow, 0};
       at.row < begin + NormSearch::kRowsPerWorkgroup && at.IsIn(rows);
       at.row += blockDim.x / kLanesPerRow) {
    float sum = 0;
    for (at.column = threadIdx.x % kLanesPerRow * kVectorElements; at.column < rows.head_dim;
         at.column += kLanesPerRow * kVectorElements) {
      const Vector<_Float16> vector = at.In<_Float16>(rows);
      for (const float element : vector.lanes) sum += element * element;
    }
    for (int step = 1; step < kLanesPerRow; step *= 2) sum += __shfl_xor(sum, step);
    if (isfinite(sum)) most = fmaxf(most, sum);
  }
  for (int step = kLanesPerRow; step < warpSize; step *= 2) {
    most = fmaxf(most, __shfl_xor(most, step));
  }
  // Floats that are not negative have the order of their bits.
  if (threadIdx.x % warpSize == 0) {
    atomicMax(reinterpret_cast<int*>(largest), __float_as_int(factor * sqrtf(most)));
  }
}

__device__ inline void SearchNorms(const NormSearch& search) {
  const uint32_t head = blockIdx.y, heads = search.dout.heads, heads_k = search.v.heads;
  ValueNorms& norms = search.norms[blockIdx.z * heads + head];
  IncludeNorms(search.dout, search.queries, head, 1, &norms.dout);
  IncludeNorms(search.out, search.queries, head, search.steepest_slope, &norms.values);
  IncludeNorms(search.v, search.keys, head / (heads / heads_k), search.steepest_slope,
               &norms.values);
}
#endif

}  // namespace rfa

#endif  // KERNELS_ABI_NORM_SEARCH_H_
