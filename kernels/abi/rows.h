// The checked form of a tensor whose last dimension is the head size.

#ifndef KERNELS_ABI_ROWS_H_
#define KERNELS_ABI_ROWS_H_

#include <cstdint>

namespace rfa {

// [batch, length, heads, head_dim]. A variable-length tensor is one batch entry of all its rows.
// Strides count elements.
struct Rows {
  void* data = nullptr;
  int64_t batch = 0;
  int64_t length = 0;
  int64_t heads = 0;
  int64_t head_dim = 0;
  int64_t batch_stride = 0;
  int64_t row_stride = 0;
  int64_t head_stride = 0;

  int64_t elements() const { return batch * length * heads * head_dim; }
};

inline constexpr int kElementBytes = 2;    // fp16 and bf16.
inline constexpr int kVectorElements = 8;  // What a kernel loads at once.

constexpr int64_t CeilDiv(int64_t dividend, int64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace rfa

#endif  // KERNELS_ABI_ROWS_H_
