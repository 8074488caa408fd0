#include <cuda_runtime.h>

__global__ void Claim(int* owner) {
  *owner = blockIdx.x;  // claim
}

int* AllocateInLibrary() {
  int* owner = nullptr;
  if (cudaMalloc(&owner, 12) != cudaSuccess) abort();  // cuda allocate
  return owner;
}

void LaunchFromCUDA(int* out) { Claim<<<2, 1>>>(out); }
