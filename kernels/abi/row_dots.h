// The dot product of each row of `out` with its gradient, from which the backward pass starts.

#ifndef KERNELS_ABI_ROW_DOTS_H_
#define KERNELS_ABI_ROW_DOTS_H_

#include <cstdint>

#include "kernels/abi/rows.h"
#include "kernels/abi/vectors.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

namespace rfa {

struct RowDots {
  static constexpr int kLanesPerRow = 8;

  Rows out, dout, dots;
  UsedRows used;
  float factor;
};

#ifdef __HIP__
// `index` counts the threads of one head.
template <typename Element>
__device__ void DotRow(const RowDots& task, uint32_t sequence, uint32_t head, uint32_t index) {
  constexpr int kLanes = RowDots::kLanesPerRow;
  Place at{task.used, sequence, head, index / kLanes, index % kLanes * kVectorElements};
  if (!at.IsIn(task.out)) return;
  float sum = 0;
  for (; at.column < task.out.head_dim; at.column += kLanes * kVectorElements) {
    const Vector<Element> out = at.In<Element>(task.out), dout = at.In<Element>(task.dout);
    for (int i = 0; i < kVectorElements; ++i) {
      sum += static_cast<float>(out.lanes[i]) * static_cast<float>(dout.lanes[i]);
    }
  }
  for (int step = 1; step < kLanes; step *= 2) sum += __shfl_xor(sum, step);
  if (index % kLanes == 0) *at.RowIn<float>(task.dots) = task.factor * sum;
}
#endif

}  // namespace rfa

#endif  // KERNELS_ABI_ROW_DOTS_H_
