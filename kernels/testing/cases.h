// The calls that a library is checked with, and their inputs and results on the host.

#ifndef KERNELS_TESTING_CASES_H_
#define KERNELS_TESTING_CASES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/testing/subject.h"
#include "rocm_flash_attention.h"

namespace rfa::testing {

inline constexpr int kHeads = 4, kKeyHeads = 2;

struct Sequence {
  int queries, keys;
};

struct Case {
  std::string name;
  std::string feature;  // The one that it is there for, if any.
  std::vector<Sequence> sequences;
  int window_left = -1, window_right = -1;

  bool Uses(const char* name) const { return feature == name; }
  float softcap() const { return Uses("softcap") ? 2 : 0; }
  float dropout() const { return Uses("dropout") ? 0.25 : 0; }
  float alibi_slope(int head) const { return Uses("alibi") ? 0.02f * (head + 1) : 0; }
};

std::vector<Case> CasesFor(const Subject& subject, int head_dim);

// Tensors are [rows of all sequences, heads, head size], with values that the type holds exactly.
struct Problem : Case {
  Problem(const Case& call, rfa_dtype dtype, int head_dim, bool backward);

  rfa_dtype dtype;
  int head_dim;
  bool backward;
  float scale;
  std::vector<int32_t> first_query{0}, first_key{0};  // Of each sequence, and then the totals.
  std::vector<float> q, k, v, dout;
};

struct Results {
  std::vector<float> out, dq, dk, dv;
  std::vector<float> lse;              // [rows, heads].
  std::vector<uint8_t> dropout_bytes;  // [sequences, heads, queries, keys].
};

uint16_t Narrow(rfa_dtype dtype, float value);
float Widen(rfa_dtype dtype, uint16_t bits);

}  // namespace rfa::testing

#endif  // KERNELS_TESTING_CASES_H_
