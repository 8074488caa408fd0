// Stands in for a batch. VGPRS decides whether `pressed` spills.

#include <hip/hip_runtime.h>

extern "C" {

__global__ __attribute__((amdgpu_num_vgpr(VGPRS))) void pressed(volatile float* values) {
  float kept[40];
#pragma unroll
  for (int i = 0; i < 40; i++) kept[i] = values[i];
#pragma unroll
  for (int i = 0; i < 40; i++) values[39 - i] = kept[i];
}

__global__ void constant(int* value) { *value = 1; }

// The builds differ in one operand, and in nothing that the metadata shows.
__global__ void operand(int* value) { *value = 1000 + VGPRS; }

#ifdef UNREACHABLE
__global__ void unreachable() {}
#endif
}
