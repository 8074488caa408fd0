// gfx90a's matrix instructions read a subnormal fp16 operand as zero, and on any GPU such a value
// has few digits. So small operands are scaled up before they are rounded to fp16, and the fp32
// sums are scaled back. fp16_range.patch calls this, and every kernel batch includes it, so an edit
// recompiles them all.

#ifndef KERNELS_PRIVATE_CK_FP16_RANGE_H_
#define KERNELS_PRIVATE_CK_FP16_RANGE_H_

#include <type_traits>

#include "ck_tile/core.hpp"
#include "kernels/private/value_norms.h"

namespace rfa::fp16_range {

// CK rounds score gradients before it multiplies them by dropout's factor, so they are always
// scaled.
template <typename Operand>
inline constexpr bool kScalesGradients = std::is_same_v<Operand, ck_tile::half_t>;

// Weights and dO.
template <typename Operand>
inline constexpr bool kIsScaled =
#ifdef __gfx90a__
    kScalesGradients<Operand>;
#else
    false;
#endif

// A weight is at most 1, but for rounding. This keeps those down to 2^-28.
inline constexpr float kWeightScale = 1 << 14;

// In the forward pass, dropout has already multiplied the weights by rp_undrop.
template <typename Dropout>
__device__ float WeightScale(const Dropout& dropout) {
  if constexpr (std::is_empty_v<Dropout>) {
    return kWeightScale;
  } else {
    return kWeightScale / dropout.rp_undrop;
  }
}

template <typename Tile>
__device__ void Multiply(Tile& tile, typename Tile::DataType factor) {
  auto& values = tile.get_thread_buffer();
#pragma unroll
  for (int i = 0; i < Tile::get_thread_buffer_size(); ++i) values(i) *= factor;
}

template <typename Operand>
class Backward {
 public:
  // Powers of two round nothing. Each is the largest with which no operand can overflow; for dO,
  // 2^10 already makes the least subnormal value normal.
  __device__ void Load(const ValueNorms* all, int index) {
    if constexpr (kScalesGradients<Operand>) {
      const int dout_bits = __builtin_amdgcn_frexp_expf(all[index].dout);
      const int value_bits = __builtin_amdgcn_frexp_expf(all[index].values);
      if (kIsScaled<Operand>) dout_scale_ = PowerOfTwo(ck_tile::clamp(15 - dout_bits, 0, 10));
      gradient_scale_ = PowerOfTwo(14 - dout_bits - value_bits);
    }
  }

  // D is subtracted from a product of dO, so it takes the same scale.
  template <typename DOut, typename D>
  __device__ void ScaleDOut(DOut& dout, D& d) const {
    if constexpr (kIsScaled<Operand>) {
      Multiply(dout, static_cast<Operand>(dout_scale_));
      Multiply(d, dout_scale_);
    }
  }

  template <typename Tile>
  __device__ Tile Weights(Tile weights) const {
    if constexpr (kIsScaled<Operand>) Multiply(weights, kWeightScale);
    return weights;
  }

  // They come with dO's scale.
  template <typename Tile>
  __device__ Tile ScoreGradients(Tile gradients) const {
    if constexpr (kScalesGradients<Operand>) Multiply(gradients, gradient_scale_ / dout_scale_);
    return gradients;
  }

  // For the factor by which CK multiplies dQ and dK.
  __device__ float Undo(float factor) const { return factor / gradient_scale_; }

  template <typename Tile>
  __device__ void UndoInDv(Tile& dv) const {
    if constexpr (kIsScaled<Operand>) Multiply(dv, 1 / (kWeightScale * dout_scale_));
  }

 private:
  __device__ static float PowerOfTwo(int exponent) { return __builtin_ldexpf(1, exponent); }

  float dout_scale_ = 1;
  float gradient_scale_ = 1;
};

}  // namespace rfa::fp16_range

#endif  // KERNELS_PRIVATE_CK_FP16_RANGE_H_
