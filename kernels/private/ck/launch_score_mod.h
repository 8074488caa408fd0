// Makes a kernel with a score modifier of one of CK's ALiBi kernels, whose pipelines hand each
// score to a position encoding of any type. An edit recompiles every such kernel.

#ifndef KERNELS_PRIVATE_CK_LAUNCH_SCORE_MOD_H_
#define KERNELS_PRIVATE_CK_LAUNCH_SCORE_MOD_H_

#include <utility>

#include "kernels/private/ck/launch.h"
#include "kernels/private/ck/score_mod_forward.h"
#include "rfa_score_mod.h"  // Generated for each modifier.

namespace rfa::score {

inline constexpr float kLog2E = 1.4426950408889634f;

// CK hands a pipeline none of its caller's own arguments, so these are read from where they lie.
template <typename Kargs>
struct Arguments {
  Params params;  // First.
  Kargs kargs;

  __device__ operator Kargs() const { return kargs; }
};

// CK's scores are in base-2 units. A modifier sees natural ones, unless it only adds to them.
template <typename Modifier>
struct Encoding : SubtractsInPairs {
  int batch_idx, head_idx;
  Modifier modifier{*(const Params*)__builtin_amdgcn_kernarg_segment_ptr()};

  // What CK is to multiply a dot product by, before it calls update.
  __device__ static float Scale(float in_base_2) {
    return Modifier::kOnlyAdds ? in_base_2 : in_base_2 * (1 / kLog2E);
  }

  // Returns the derivative.
  __device__ float update(float& score, int row, int column) const {
    const Position at{batch_idx, head_idx, row, column};
    if constexpr (Modifier::kOnlyAdds) {
      const Shifted shifted = modifier.Shift(at);
      score = (shifted.keeps_score ? score : -0.0f) + shifted.offset * kLog2E;
      return shifted.keeps_score;
    } else {
      const Modified modified = modifier.Apply(score, at);
      // Fused with the subtraction of the row's maximum, a score such as -1e30 would overflow.
      {
#pragma clang fp contract(off)
        score = modified.score * kLog2E;
      }
      return modified.slope;
    }
  }

  // backward_slope.patch calls this. Where the weight is 0, the derivative may be NaN.
  __device__ static void chain(float& gradient, float weight, float slope) {
    if constexpr (Modifier::kOnlyAdds) {
      gradient = slope == 0 ? 0 : gradient;
    } else {
      gradient = weight == 0 ? 0 : gradient * slope;
    }
  }
};

using UsersEncoding = Encoding<rfa_generated::Modifier>;

template <typename Kernel, typename Alibis, typename Pipeline = decltype(UseForwardMask(Alibis{}))>
struct Forward : Pipeline {
  template <typename Q, typename K, typename V, typename Bias, typename Random, typename Lse,
            typename Mask, typename Alibi, typename Variant, typename VariantParams, typename Block,
            typename Dropout>
  __device__ auto operator()(const Q& q, const K& k, const V& v, const Bias& bias, Random& random,
                             Lse& lse, Mask mask, Alibi, float scale, const Variant& variant,
                             const VariantParams& variant_params, const Block& block, void* lds,
                             Dropout& dropout) const {
    const ck_tile::identity same;
    return Pipeline::operator()(q, same, k, same, v, same, bias, same, random, lse, same,
                                ScaleInPairs{UsersEncoding::Scale(scale)}, same, same, mask,
                                UsersEncoding{{}, block.batch_idx, block.qo_head_idx},
                                /*scale=*/1.0f, variant, variant_params, block, lds, dropout);
  }
};

template <typename Kernel, typename Pipeline>
struct Backward : Pipeline {
  template <typename Q, typename K, typename V, typename Bias, typename Random, typename DOut,
            typename Lse, typename D, typename DQ, typename DBias, typename Mask, typename Alibi,
            typename... Rest>
  __device__ auto operator()(void* lds, const Q& q, const K& k, const V& v, const Bias& bias,
                             const Random& random, const DOut& dout, const Lse& lse, const D& d,
                             const DQ& dq, const DBias& dbias, Mask mask, Alibi, float raw_scale,
                             float scale, Rest&&... rest) const {
    const auto [key_tile, head_idx, batch_idx] = Kernel::GetTileIndex();
    return Pipeline::operator()(lds, q, k, v, bias, random, dout, lse, d, dq, dbias, mask,
                                UsersEncoding{{}, batch_idx, head_idx}, raw_scale,
                                UsersEncoding::Scale(scale), std::forward<Rest>(rest)...);
  }
};

template <template <typename...> class Wrapper, template <typename...> class Kernel,
          typename Pipeline, typename... Epilogues>
Kernel<Wrapper<Kernel<Pipeline, Epilogues...>, Pipeline>, Epilogues...> Wrap(
    Kernel<Pipeline, Epilogues...>);

// CK's `bias_ptr` points to the Params, on the host. The kernel drops its load of an ALiBi slope.
template <typename Gpus, typename Kernel, typename Plan>
int Launch(Plan plan, const void* params, void* stream) {
  auto [kargs, grid] = plan;
  kargs.alibi_slope_ptr = nullptr;
  const Arguments<decltype(kargs)> arguments{*static_cast<const Params*>(params), kargs};
  return rfa::Launch<Gpus, Kernel>(std::pair(arguments, grid), stream);
}

// A source includes CK's header for one direction only.
#ifdef KERNELS_PRIVATE_CK_LAUNCH_FORWARD_H_
template <typename Gpus, typename Alibi>
int LaunchForward(const fmha_fwd_args* args, void* stream) {
  using Kernel = decltype(Wrap<Forward>(Alibi{}));
  return Launch<Gpus, Kernel>(fmha_fwd_create_kargs_and_grids<Kernel>(*args), args->bias_ptr,
                              stream);
}
#else
template <typename Gpus, typename Alibi>
int LaunchBackward(const fmha_bwd_args* args, void* stream) {
  using Kernel = decltype(Wrap<Backward>(Alibi{}));
  return Launch<Gpus, Kernel>(PlanBackward<Kernel>(*args), args->bias_ptr, stream);
}
#endif

}  // namespace rfa::score

#endif  // KERNELS_PRIVATE_CK_LAUNCH_SCORE_MOD_H_
