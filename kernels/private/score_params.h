// The run-time parameters of a score modifier. An edit recompiles every kernel that has one.

#ifndef KERNELS_PRIVATE_SCORE_PARAMS_H_
#define KERNELS_PRIVATE_SCORE_PARAMS_H_

#include <cstdint>

namespace rfa::score {

inline constexpr int kMaxParams = 16;

struct Declaration {
  const char* name;
  bool is_integer;
  double default_value;
};

union Value {
  float real;
  int32_t integer;
};

inline Value ValueOf(const Declaration& declared, double value) {
  Value converted;
  if (declared.is_integer) {
    converted.integer = static_cast<int32_t>(value);
  } else {
    converted.real = static_cast<float>(value);
  }
  return converted;
}

// In the order of their declarations.
struct Params {
  Value values[kMaxParams];
};

}  // namespace rfa::score

#endif  // KERNELS_PRIVATE_SCORE_PARAMS_H_
