#ifndef RULES_ROCM_TOOLS_EMULATOR_RUNTIME_STATUS_H_
#define RULES_ROCM_TOOLS_EMULATOR_RUNTIME_STATUS_H_

#include <hip/hip_runtime_api.h>

// Returns `status`, and keeps it for hipGetLastError if it is an error.
hipError_t Report(hipError_t status);

// Reports `error` from the calling function unless the condition holds.
#define REQUIRE(condition, error)           \
  do {                                      \
    if (!(condition)) return Report(error); \
  } while (0)

// Reports a failed step from the calling function.
#define TRY(step)                          \
  do {                                     \
    hipError_t tried = (hipError_t)(step); \
    REQUIRE(tried == hipSuccess, tried);   \
  } while (0)

#endif  // RULES_ROCM_TOOLS_EMULATOR_RUNTIME_STATUS_H_
