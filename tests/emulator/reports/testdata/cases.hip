#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

__device__ int owner;

static __global__ void Claim() { owner = blockIdx.x; }

// No case waits for its kernel.
TEST(Kernels, Racy) { Claim<<<2, 1>>>(); }
TEST(Kernels, Innocent) { Claim<<<1, 1>>>(); }
