#include "kernels/testing/cases.h"

#include <cmath>
#include <random>

namespace rfa::testing {

std::vector<Case> CasesFor(const Subject& subject, int head_dim) {
  // Lengths pass the edges of the kernels' tiles. The third case has queries that see no key.
  const std::vector<Sequence> square(2, {150, 150}), packed{{33, 140}, {0, 5}, {150, 17}, {5, 0}};
  const Case all[] = {
      {"no mask", "", square},
      {"causal, more keys", "", {{70, 200}, {70, 200}}, -1, 0},
      {"causal, more queries", "", {{200, 70}}, -1, 0},
      {"window", "", square, 20, 5},
      {"whole tiles", "", {{128, 256}}},
      {"one query", "", {{1, 90}, {1, 90}}},
      {"varlen", "varlen", packed},
      {"varlen, causal", "varlen", packed, -1, 0},
      {"varlen, window", "varlen", packed, 20, 5},
      {"ALiBi", "alibi", square},
      {"soft cap", "softcap", square, -1, 0},
      {"dropout", "dropout", square, -1, 0},
      {"deterministic", "deterministic", square},
      {"KV cache", "kvcache", {{3, 300}, {3, 300}}, -1, 0},
  };
  std::vector<Case> cases;
  for (const Case& one : all) {
    const std::string at_this_size = one.feature + "@" + std::to_string(head_dim);
    if (one.feature.empty() || subject.Has(one.feature) || subject.Has(at_this_size))
      cases.push_back(one);
  }
  return cases;
}

Problem::Problem(const Case& call, rfa_dtype dtype, int head_dim, bool backward)
    : Case(call),
      dtype(dtype),
      head_dim(head_dim),
      backward(backward && !Uses("kvcache")),
      scale(1 / std::sqrt(head_dim)) {
  for (const Sequence& sequence : sequences) {
    first_query.push_back(first_query.back() + sequence.queries);
    first_key.push_back(first_key.back() + sequence.keys);
  }
  std::mt19937 bits(1);
  const auto draw = [&](int rows, int heads) {
    std::vector<float> values(rows * heads * head_dim);
    for (float& value : values) value = Widen(dtype, Narrow(dtype, bits() / 1073741824.0 - 2));
    return values;
  };
  q = draw(first_query.back(), kHeads);
  dout = draw(first_query.back(), kHeads);
  k = draw(first_key.back(), kKeyHeads);
  v = draw(first_key.back(), kKeyHeads);
}

uint16_t Narrow(rfa_dtype dtype, float value) {
  if (dtype == RFA_DTYPE_FP16) return __builtin_bit_cast(uint16_t, static_cast<_Float16>(value));
  return (__builtin_bit_cast(uint32_t, value) + 0x8000) >> 16;
}

float Widen(rfa_dtype dtype, uint16_t bits) {
  if (dtype == RFA_DTYPE_FP16) return __builtin_bit_cast(_Float16, bits);
  return __builtin_bit_cast(float, uint32_t{bits} << 16);
}

}  // namespace rfa::testing
