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

// fp32 results that several workgroups compute in parts and a later kernel adds up. The Rows are
// the first part.
struct PartialSums : Rows {
  int32_t parts = 0;
  int64_t part_stride = 0;
};

struct Range {
  int32_t begin = 0;
  int32_t end = 0;

  constexpr int32_t length() const { return end - begin; }
};

struct Sequence {
  int64_t offset;  // Of its first row.
  int32_t length;
};

// How a tensor's rows divide into sequences.
struct UsedRows {
  const Range* ranges = nullptr;  // In device memory. Without it, each batch entry is a sequence.
  int64_t batch = 0;
  int64_t longest = 0;

  constexpr Sequence Of(const Rows& rows, int64_t sequence) const {
    if (ranges == nullptr) return {sequence * rows.batch_stride, static_cast<int32_t>(rows.length)};
    return {ranges[sequence].begin * rows.row_stride, ranges[sequence].length()};
  }
};

inline constexpr int kLargestTile = 128;   // In rows.
inline constexpr int kElementBytes = 2;    // fp16 and bf16.
inline constexpr int kVectorElements = 8;  // What a kernel loads at once.

constexpr int64_t CeilDiv(int64_t dividend, int64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

constexpr int64_t RoundUp(int64_t value, int64_t multiple) {
  return CeilDiv(value, multiple) * multiple;
}

}  // namespace rfa

#endif  // KERNELS_ABI_ROWS_H_
