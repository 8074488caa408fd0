// How the small kernels address their tensors, a vector at a time.

#ifndef KERNELS_ABI_VECTORS_H_
#define KERNELS_ABI_VECTORS_H_

#include <cstdint>

#include "kernels/abi/rows.h"

#ifdef __HIP__
#define RFA_HOST_DEVICE __attribute__((host, device))
#else
#define RFA_HOST_DEVICE
#endif

namespace rfa {

struct Bf16 {
  uint16_t bits;

  Bf16() = default;

  // Rounds to nearest, ties to even.
  RFA_HOST_DEVICE explicit Bf16(float value) {
    const auto word = __builtin_bit_cast(uint32_t, value);
    bits = value != value ? 0x7fc0 : (word + 0x7fff + (word >> 16 & 1)) >> 16;
  }

  RFA_HOST_DEVICE explicit operator float() const {
    return __builtin_bit_cast(float, uint32_t{bits} << 16);
  }
};

template <typename Element>
struct alignas(kVectorElements* kElementBytes) Vector {
  Element lanes[kVectorElements];

  template <typename Other>
  RFA_HOST_DEVICE void Add(const Vector<Other> term, float factor = 1) {
    for (int i = 0; i < kVectorElements; ++i)
      lanes[i] += factor * static_cast<float>(term.lanes[i]);
  }

  template <typename Other>
  RFA_HOST_DEVICE Vector<Other> As(float factor = 1) const {
    Vector<Other> result;
    for (int i = 0; i < kVectorElements; ++i)
      result.lanes[i] = static_cast<Other>(factor * lanes[i]);
    return result;
  }
};

// The same vector in each of some tensors whose rows are divided alike.
struct Place {
  UsedRows used;
  uint32_t sequence, head, row, column;

  // The `index`th vector of one head of `rows`.
  RFA_HOST_DEVICE static Place Of(const Rows& rows, UsedRows used, uint32_t sequence, uint32_t head,
                                  uint32_t index) {
    const uint32_t per_row = static_cast<uint32_t>(rows.head_dim) / kVectorElements;
    return {used, sequence, head, index / per_row, index % per_row * kVectorElements};
  }

  RFA_HOST_DEVICE bool IsIn(const Rows& rows) const {
    return int64_t{row} < used.Of(rows, sequence).length;
  }

  template <typename Element>
  RFA_HOST_DEVICE Element* RowIn(const Rows& rows) const {
    return static_cast<Element*>(rows.data) + used.Of(rows, sequence).offset +
           row * rows.row_stride + head * rows.head_stride;
  }

  // `offset` counts elements.
  template <typename Element>
  RFA_HOST_DEVICE Vector<Element>& In(const Rows& rows, int64_t offset = 0) const {
    return *reinterpret_cast<Vector<Element>*>(RowIn<Element>(rows) + column + offset);
  }
};

}  // namespace rfa

#endif  // KERNELS_ABI_VECTORS_H_
