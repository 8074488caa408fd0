// Lays out PartialSums in the workspace.

#ifndef KERNELS_ABI_PARTIAL_SUMS_H_
#define KERNELS_ABI_PARTIAL_SUMS_H_

#include <cstdint>

#include "kernels/abi/attention.h"
#include "kernels/abi/plan.h"

namespace rfa {

// They are contiguous [q.batch, q.heads, parts, q.length, width].
inline PartialSums ReservePartialSums(Plan& plan, const char* name, const Attention& a,
                                      int64_t parts, int64_t width) {
  PartialSums sums{{nullptr, a.q.batch, a.q.length, a.q.heads, width}, static_cast<int32_t>(parts)};
  sums.row_stride = width;
  sums.part_stride = a.q.length * width;
  sums.head_stride = parts * sums.part_stride;
  CheckSpanFits(name, RoundUp(a.longest_q, kLargestTile) * width * sizeof(float));
  CheckStrideFits(name, sums.head_stride);
  sums.batch_stride = a.q.batch > 1 ? a.q.heads * sums.head_stride : 0;
  CheckStrideFits(name, sums.batch_stride);
  sums.data = plan.Reserve(parts * sums.elements() * sizeof(float));
  return sums;
}

}  // namespace rfa

#endif  // KERNELS_ABI_PARTIAL_SUMS_H_
