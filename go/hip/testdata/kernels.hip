#include <hip/hip_runtime.h>

#include <cstdint>

extern "C" __global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

struct Padded {
  int16_t small;
  double large;
  uint8_t bytes[3];
};

// Padding precedes most of these parameters.
extern "C" __global__ void echo(int8_t a, double* out, bool b, Padded c, uint16_t d, int64_t e,
                                const int* absent) {
  const double values[] = {double(a),          double(b), double(c.small), c.large,
                           double(c.bytes[2]), double(d), double(e),       double(!absent)};
  for (double value : values) *out++ = value;
}

// Reports the launch's sizes, by way of dynamic shared memory.
extern "C" __global__ void sizes(uint32_t* out) {
  extern __shared__ uint32_t shared[];
  const uint32_t values[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
  for (int i = 0; i < 6; ++i) shared[i] = values[i];
  __syncthreads();
  for (int i = 0; i < 6; ++i) out[i] = shared[i];
}
