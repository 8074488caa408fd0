// Attention sinks. A sink is one more score in each softmax of its head, with a value of zero. So
// it only scales what CK computed, by a factor that the log-sum-exp gives.

#ifndef KERNELS_ABI_SINKS_H_
#define KERNELS_ABI_SINKS_H_

#include <cstdint>

#include "kernels/abi/rows.h"
#include "kernels/abi/vectors.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

namespace rfa {

struct Sinks {
  static constexpr int kLanesPerRow = 8;

  const float* logits = nullptr;  // For each head. Null if the call has none.
  Rows out, lse;
  UsedRows used;
};

// The other gradients need no such step: `out` and `lse` already include the sinks.
struct SinkGradient {
  static constexpr int kThreads = 256;

  const float* logits = nullptr;
  float* gradients = nullptr;  // Null if the caller does not want them.
  Rows lse, dots;
  UsedRows used;
  const int32_t* given_offsets =
      nullptr;  // With varlen, to tell a failed sequence from an empty one.
  float dot_factor = 1;
};

#ifdef __HIP__
// `index` counts the threads of one head. Those of a row are in one wave, so all read before one
// writes.
template <typename Element>
__device__ void AddSinkToRow(const Sinks& sinks, uint32_t sequence, uint32_t head, uint32_t index) {
  constexpr int kLanes = Sinks::kLanesPerRow;
  Place at{sinks.used, sequence, head, index / kLanes, index % kLanes * kVectorElements};
  const float sink = sinks.logits[head];
  if (!at.IsIn(sinks.out) || sink == -INFINITY) return;
  float& lse = *at.RowIn<float>(sinks.lse);
  const float of_keys = lse, largest = fmaxf(of_keys, sink);
  const float weight = expf(of_keys - largest), sum = weight + expf(sink - largest);
  for (; at.column < sinks.out.head_dim; at.column += kLanes * kVectorElements) {
    Vector<float> row = {};
    row.Add(at.In<Element>(sinks.out));
    at.In<Element>(sinks.out) = row.As<Element>(weight / sum);
  }
  if (index % kLanes == 0) lse = largest + logf(sum);
}

// One workgroup sums one head, always in the same order.
__device__ inline void SumSinkGradient(const SinkGradient& task) {
  const uint32_t head = blockIdx.x;
  const float sink = task.logits[head];
  float sum = 0;
  for (uint32_t sequence = 0; sequence < task.used.batch; ++sequence) {
    const int32_t* given = task.given_offsets;
    const int64_t length = task.used.Of(task.lse, sequence).length;
    if (given != nullptr && int64_t{given[sequence + 1]} - given[sequence] != length) sum = NAN;
    for (Place at{task.used, sequence, head, threadIdx.x, 0}; at.row < length && sink != -INFINITY;
         at.row += SinkGradient::kThreads) {
      sum -= expf(sink - *at.RowIn<float>(task.lse)) * *at.RowIn<float>(task.dots);
    }
  }
  __shared__ float sums[SinkGradient::kThreads];
  sums[threadIdx.x] = sum;
  for (uint32_t half = SinkGradient::kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) task.gradients[head] = sums[0] / task.dot_factor;
}
#endif

}  // namespace rfa

#endif  // KERNELS_ABI_SINKS_H_
