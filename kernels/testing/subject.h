// The library under test, as its BUILD file declares it.

#ifndef KERNELS_TESTING_SUBJECT_H_
#define KERNELS_TESTING_SUBJECT_H_

#include <string>
#include <vector>

#include "kernels/private/score_params.h"

namespace rfa::testing {

struct Subject {
  std::string dtypes, head_dims, features;  // Separated by spaces.
  std::vector<score::Declaration> params;

  bool Has(const std::string& feature) const {
    return (" " + features + " ").find(" " + feature + " ") != std::string::npos;
  }
};

Subject TheSubject();

struct Score {
  float value, slope;
};

Score Modify(const score::Params& params, float score, int batch, int head, int query, int key);

}  // namespace rfa::testing

#endif  // KERNELS_TESTING_SUBJECT_H_
