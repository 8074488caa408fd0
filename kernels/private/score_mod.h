// Evaluates a score modifier, for kernels and for the host's reference alike. //tools/fmha writes
// its stages from the BUILD file's expressions. An edit recompiles every kernel that has one.

#ifndef KERNELS_PRIVATE_SCORE_MOD_H_
#define KERNELS_PRIVATE_SCORE_MOD_H_

#include <hip/hip_runtime.h>

#include <cmath>
#include <type_traits>

#include "kernels/private/score_params.h"

#define RFA_EVERYWHERE __host__ __device__ __forceinline__

namespace rfa::score {

struct Position {
  int batch_idx, head_idx, q_idx, v_idx;
};

// Stands for the score in an expression that only adds to it, or replaces it. Nothing else compiles
// with this type, so what does has the derivative `keeps_score`.
struct Shifted {
  bool keeps_score = true;
  float offset = -0.0f;  // Adding it changes nothing, so the compiler drops the addition.

  Shifted() = default;
  RFA_EVERYWHERE Shifted(float replacement) : keeps_score(false), offset(replacement) {}

  RFA_EVERYWHERE Shifted& operator+=(float term) { return offset += term, *this; }
  RFA_EVERYWHERE Shifted& operator-=(float term) { return offset -= term, *this; }
  RFA_EVERYWHERE friend Shifted operator+(Shifted score, float term) { return score += term; }
  RFA_EVERYWHERE friend Shifted operator-(Shifted score, float term) { return score -= term; }
  RFA_EVERYWHERE friend Shifted operator+(float term, Shifted score) { return score += term; }
};

// An expression gives either the result, or a functor to call for it.
template <typename Score, typename Given>
RFA_EVERYWHERE Score Result(const Given& given, Score score, int batch, int head, int q, int v) {
  if constexpr (std::is_arithmetic_v<Given> || std::is_same_v<Given, Shifted>) {
    return given;
  } else if constexpr (std::is_invocable_v<const Given&, Score>) {
    return given(score);
  } else {
    return given(score, batch, head, q, v);
  }
}

struct Modified {
  float score;
  float slope;  // The derivative by the unmodified score; NaN if it is not known.
};

// `Second` is void without a pre_softmax.
template <typename First, typename Second>
class Modifier {
 public:
  static constexpr bool kOnlyAdds =
      First::rfa_only_adds &&
      std::conditional_t<std::is_void_v<Second>, First, Second>::rfa_only_adds;

  RFA_EVERYWHERE explicit Modifier(const Params& params) : params_(params) {}

  // What is masked stays masked, whatever the second stage makes of minus infinity.
  RFA_EVERYWHERE Modified Apply(float score, Position at) const {
    const Modified first = ApplyStage<First>(score, at);
    if constexpr (std::is_void_v<Second>) {
      return first;
    } else {
      const Modified second = ApplyStage<Second>(first.score, at);
      return first.score == -INFINITY ? first : Modified{second.score, first.slope * second.slope};
    }
  }

  // With kOnlyAdds, the same for every score at once.
  RFA_EVERYWHERE Shifted Shift(Position at) const {
    const Shifted first = Evaluate<First>(Shifted(), at);
    if constexpr (std::is_void_v<Second>) {
      return first;
    } else {
      return first.offset == -INFINITY ? first : Evaluate<Second>(first, at);
    }
  }

 private:
  template <typename Stage, typename Score>
  RFA_EVERYWHERE Score Evaluate(Score score, Position at) const {
    return Stage{params_}.rfa_value(score, at.batch_idx, at.head_idx, at.q_idx, at.v_idx);
  }

  template <typename Stage>
  RFA_EVERYWHERE Modified ApplyStage(float score, Position at) const {
    const float value = Evaluate<Stage>(score, at);
    if constexpr (Stage::rfa_only_adds) {
      return {value, Evaluate<Stage>(Shifted(), at).keeps_score ? 1.0f : 0.0f};
    } else {
      return {value,
              Stage{params_}.rfa_slope(score, at.batch_idx, at.head_idx, at.q_idx, at.v_idx)};
    }
  }

  Params params_;
};

}  // namespace rfa::score

#endif  // KERNELS_PRIVATE_SCORE_MOD_H_
