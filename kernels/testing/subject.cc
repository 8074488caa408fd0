#include "kernels/testing/subject.h"

#include "rfa_score_mod.h"

namespace rfa::testing {

Subject TheSubject() {
  const auto& params = rfa_generated::rfa_declarations;
  return {RFA_TEST_DTYPES, RFA_TEST_HEAD_DIMS, RFA_TEST_FEATURES, {params.begin(), params.end()}};
}

Score Modify(const score::Params& params, float score, int batch, int head, int query, int key) {
  const auto [value, slope] =
      rfa_generated::Modifier(params).Apply(score, {batch, head, query, key});
  return {value, slope};
}

}  // namespace rfa::testing
