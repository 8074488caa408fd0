#include <hip/hip_runtime.h>

__global__ void Reverse(int* numbers) {
  __shared__ int tile[128];
  tile[threadIdx.x] = numbers[threadIdx.x];
  __syncthreads();
  numbers[threadIdx.x] = tile[127 - threadIdx.x];
}

int main() {
  int* numbers;
  if (hipMallocManaged(&numbers, 128 * sizeof(int)) != hipSuccess) return 1;
  for (int i = 0; i < 128; ++i) numbers[i] = i;
  Reverse<<<1, 128>>>(numbers);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  return numbers[127] == 0 ? 0 : 1;
}
