#pragma once

#include <hip/hip_runtime.h>

// Reads what another wave has written.
template <class T>
__device__ T Peek(const T* tile) {
  return tile[threadIdx.x ^ 64];  // peek
}
