#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/abi/error.h"
#include "kernels/abi/scores.h"
#include "kernels/private/ck/dispatch.h"

namespace rfa {
namespace {

using Declarations = dispatch::List<score::Declaration>;

size_t IndexOf(const Declarations& declared, const char* name) {
  RFA_REQUIRE(name != nullptr, "an entry of score_params has no name");
  for (size_t i = 0; i < declared.size; ++i) {
    if (std::strcmp(declared[i].name, name) == 0) return i;
  }
  Text names;
  for (const score::Declaration& one : declared) {
    names.Append("%s%s", names.empty() ? "" : ", ", one.name);
  }
  Fail(RFA_ERROR_INVALID_ARGUMENT, "the score_mod has no parameter \"%.64s\": it has %s", name,
       names.c_str());
}

void CheckValue(const score::Declaration& declared, double value) {
  RFA_REQUIRE(!std::isnan(value), "score parameter %s is NaN", declared.name);
  RFA_REQUIRE(!declared.is_integer ||
                  (value == std::trunc(value) && value >= INT32_MIN && value <= INT32_MAX),
              "score parameter %s is %g, but must be a whole number of 32 bits, as its default is",
              declared.name, value);
}

}  // namespace

std::optional<score::Params> CheckScoreParams(const rfa_score_param* given, uint64_t count) {
  const dispatch::Library& library = dispatch::ThisLibrary();
  const Declarations& declared = library.score_params;
  RFA_REQUIRE(count == 0 || declared.size > 0,
              "score_params are given, but this library has none: declare them in the "
              "score_mod_params of its flash_attention_library");
  RFA_REQUIRE(count == 0 || (given != nullptr && count <= score::kMaxParams),
              "num_score_params is %" PRIu64 ", but must be at most %d, and 0 without score_params",
              count, score::kMaxParams);
  if (!library.has_score_mod) return std::nullopt;

  score::Params params{};
  for (size_t i = 0; i < declared.size; ++i) {
    params.values[i] = ValueOf(declared[i], declared[i].default_value);
  }
  bool seen[score::kMaxParams] = {};
  std::for_each(given, given + count, [&](const rfa_score_param& param) {
    const size_t i = IndexOf(declared, param.name);
    RFA_REQUIRE(!seen[i], "score parameter %s is given twice", param.name);
    seen[i] = true;
    CheckValue(declared[i], param.value);
    params.values[i] = ValueOf(declared[i], param.value);
  });
  return params;
}

}  // namespace rfa
