// Runs a problem through the C ABI.

#ifndef KERNELS_TESTING_DEVICE_RUN_H_
#define KERNELS_TESTING_DEVICE_RUN_H_

#include "kernels/testing/cases.h"

namespace rfa::testing {

// Throws the library's or HIP's message if a call fails.
Results RunOnDevice(const Problem& problem, const std::vector<rfa_score_param>& params);

}  // namespace rfa::testing

#endif  // KERNELS_TESTING_DEVICE_RUN_H_
