// What the programs of these tests share. Each runs the cases that its arguments name.
#ifndef RULES_ROCM_TESTS_EMULATOR_CHECKS_TESTDATA_CASES_H_
#define RULES_ROCM_TESTS_EMULATOR_CHECKS_TESTDATA_CASES_H_

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#define CHECK(condition)                                                   \
  do {                                                                     \
    if (!(condition)) {                                                    \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
      std::exit(1);                                                        \
    }                                                                      \
  } while (0)

#define CHECK_HIP(call) CHECK((call) == hipSuccess)

using Cases = std::map<std::string, std::function<void()>>;

template <class T>
T* Zeros(size_t count) {
  T* memory;
  CHECK_HIP(hipMalloc(&memory, count * sizeof(T)));
  CHECK_HIP(hipMemset(memory, 0, count * sizeof(T)));
  return memory;
}

template <class T>
T Read(const T* on_device) {
  T value;
  CHECK_HIP(hipMemcpy(&value, on_device, sizeof value, hipMemcpyDeviceToHost));
  return value;
}

// An argument that ends in a star stands for each case that starts with the rest of it.
inline int RunCases(int argc, char** argv, const Cases& cases) {
  for (int i = 1; i < argc; ++i) {
    const std::string wanted = argv[i], start = wanted.substr(0, wanted.find('*'));
    int count = 0;
    for (const auto& [name, run] : cases) {
      if (start == wanted ? name != wanted : name.rfind(start, 0) != 0) continue;
      run();
      CHECK_HIP(hipDeviceSynchronize());
      ++count;
    }
    CHECK(count > 0);
  }
  return 0;
}

#endif  // RULES_ROCM_TESTS_EMULATOR_CHECKS_TESTDATA_CASES_H_
