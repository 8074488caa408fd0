#ifndef RULES_ROCM_TOOLS_EMULATOR_RUNTIME_STREAMS_H_
#define RULES_ROCM_TOOLS_EMULATOR_RUNTIME_STREAMS_H_

#include <hip/hip_runtime_api.h>

// Whether the stream exists.
hipError_t CheckStream(hipStream_t stream);

// Whether it exists and belongs to the calling thread's device, as that of a launch must.
hipError_t CheckStreamOfCurrentDevice(hipStream_t stream);

#endif  // RULES_ROCM_TOOLS_EMULATOR_RUNTIME_STREAMS_H_
