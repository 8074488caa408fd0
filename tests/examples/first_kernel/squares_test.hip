#include <hip/hip_runtime.h>

__global__ void Square(int* x) { x[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int* x;
  if (hipMallocManaged(&x, 64 * sizeof(int)) != hipSuccess) return 1;
  Square<<<1, 64>>>(x);
  return hipDeviceSynchronize() == hipSuccess && x[63] == 63 * 63 ? 0 : 1;
}
