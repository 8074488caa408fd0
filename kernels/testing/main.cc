// Compares a library's results with the reference's. Its arguments are score parameters, as
// NAME=VALUE.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <stdexcept>

#include "kernels/testing/device_run.h"
#include "kernels/testing/reference.h"

namespace rfa::testing {
namespace {

std::vector<rfa_score_param> ReadParams(int argc, char** argv) {
  std::vector<rfa_score_param> given;
  for (int i = 1; i < argc; ++i) {
    char *equals = std::strchr(argv[i], '='), *end = equals;
    const double value = equals ? std::strtod(equals + 1, &end) : 0;
    if (!equals || end == equals + 1 || *end != '\0') {
      throw std::runtime_error(std::string(argv[i]) + " is not NAME=NUMBER");
    }
    *equals = '\0';
    given.push_back({argv[i], value});
  }
  return given;
}

// The library has accepted `given` by now.
score::Params WithDefaults(const Subject& subject, const std::vector<rfa_score_param>& given) {
  score::Params params{};
  for (size_t i = 0; i < subject.params.size(); ++i) {
    double value = subject.params[i].default_value;
    for (const rfa_score_param& param : given) {
      if (std::strcmp(param.name, subject.params[i].name) == 0) value = param.value;
    }
    params.values[i] = ValueOf(subject.params[i], value);
  }
  return params;
}

// Prints the largest error as a share of the limit, which grows with the largest value.
bool Agrees(const char* name, const std::vector<float>& found, const std::vector<float>& expected,
            double relative, double floor) {
  double largest = 0, error = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (std::isfinite(expected[i])) largest = std::max<double>(largest, std::abs(expected[i]));
    const double difference = found[i] == expected[i] ? 0 : std::abs(found[i] - expected[i]);
    error = std::isnan(difference) ? INFINITY : std::max(error, difference);
  }
  const double share = error / (relative * largest + floor);
  std::printf(" %s %.2f%s", name, share, share <= 1 ? "" : " (WRONG)");
  return share <= 1;
}

bool Passes(const Subject& subject, const Problem& problem,
            const std::vector<rfa_score_param>& params) {
  const Results found = RunOnDevice(problem, params);
  const Results expected = Reference(problem, WithDefaults(subject, params), found);
  const double four_roundings = problem.dtype == RFA_DTYPE_FP16 ? 0x1p-9 : 0x1p-6;
  bool passes = Agrees("out", found.out, expected.out, four_roundings, 1e-4);
  passes &= Agrees("lse", found.lse, expected.lse, 1e-5, 1e-3);
  if (problem.backward) {
    passes &= Agrees("dq", found.dq, expected.dq, four_roundings, 1e-4);
    passes &= Agrees("dk", found.dk, expected.dk, four_roundings, 1e-4);
    passes &= Agrees("dv", found.dv, expected.dv, four_roundings, 1e-4);
  }
  return passes;
}

int CountFailures(const Subject& subject, const std::vector<rfa_score_param>& params) {
  int failures = 0;
  std::istringstream dtypes(subject.dtypes);
  for (std::string dtype; dtypes >> dtype;) {
    std::istringstream head_dims(subject.head_dims);
    for (int head_dim; head_dims >> head_dim;) {
      for (const Case& call : CasesFor(subject, head_dim)) {
        std::printf("%s, head size %d, %s:", dtype.c_str(), head_dim, call.name.c_str());
        const Problem problem(call, dtype == "fp16" ? RFA_DTYPE_FP16 : RFA_DTYPE_BF16, head_dim,
                              subject.Has("backward"));
        failures += !Passes(subject, problem, params);
        std::printf("\n");
      }
    }
  }
  return failures;
}

}  // namespace
}  // namespace rfa::testing

int main(int argc, char** argv) try {
  using namespace rfa::testing;
  std::puts("Each figure is the largest error, as a share of its limit.");
  const int failures = CountFailures(TheSubject(), ReadParams(argc, argv));
  std::printf("%d cases failed\n", failures);
  return failures > 0;
} catch (const std::exception& error) {
  std::printf("\nFAILED: %s\n", error.what());
  return 1;
}
