// All that differs between NVIDIA's GPUs and AMD's, whose warps have 32 or 64 lanes.
#pragma once

#include <cuda_runtime.h>

#ifdef USE_ROCM
__device__ inline int Lane() { return __lane_id(); }
__device__ inline float ShuffleDown(float value, int by) { return __shfl_down(value, by); }
#else
__device__ inline int Lane() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
__device__ inline float ShuffleDown(float value, int by) {
  return __shfl_down_sync(~0u, value, by);
}
#endif

// Lane 0 gets the sum.
__device__ inline float WarpSum(float value) {
  for (int by = warpSize / 2; by > 0; by /= 2) value += ShuffleDown(value, by);
  return value;
}
