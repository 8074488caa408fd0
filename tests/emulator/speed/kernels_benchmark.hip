// Times three ordinary kernels on the emulator, beside the same work as plain loops on one core.
// The loops also check the kernels' results. Usage: kernels_benchmark [WORK SCALE]
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "tests/emulator/speed/cpu_time.h"

namespace {

constexpr int kWorkgroup = 256, kTile = 16;

using Floats = std::vector<float>;

void Require(bool holds, const char* problem) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", problem);
  std::exit(1);
}

void Finish() { Require(hipDeviceSynchronize() == hipSuccess, "a kernel failed"); }

// Whole numbers from 0 to 3, whose sums are exact in any order.
Floats SmallNumbers(int count, unsigned seed) {
  std::minstd_rand random(seed);
  Floats numbers(count);
  for (float& number : numbers) number = random() % 4;
  return numbers;
}

// The allocation has room for that many copies.
float* OnDevice(const Floats& numbers, int room = 1) {
  float* copy;
  const size_t size = numbers.size() * sizeof(float);
  Require(hipMalloc(&copy, room * size) == hipSuccess &&
              hipMemcpy(copy, numbers.data(), size, hipMemcpyDefault) == hipSuccess,
          "cannot copy to the device");
  return copy;
}

void RequireEqual(const float* on_device, const Floats& expected) {
  Floats got(expected.size());
  Require(
      hipMemcpy(got.data(), on_device, got.size() * sizeof(float), hipMemcpyDefault) == hipSuccess,
      "cannot copy from the device");
  Require(got == expected, "the result is wrong");
}

__global__ void Saxpy(int count, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] += a * x[i];
}

void TimeSaxpy(int count, int room) {
  Floats x = SmallNumbers(count, 1), y = SmallNumbers(count, 2);
  float *device_x = OnDevice(x, room), *device_y = OnDevice(y, room);
  const auto emulated = [&] {
    Saxpy<<<count / kWorkgroup, kWorkgroup>>>(count, 2, device_x, device_y);
    Finish();
  };
  CompareCpuTimes("saxpy", emulated, [&] {
    for (int i = 0; i < count; ++i) y[i] += 2 * x[i];
  });
  RequireEqual(device_y, y);
}

__global__ void Reduce(int count, const float* x, float* sum) {
  __shared__ float partial[kWorkgroup];
  const int thread = threadIdx.x, i = blockIdx.x * kWorkgroup + thread;
  partial[thread] = i < count ? x[i] : 0;
  for (int step = kWorkgroup / 2; step > 0; step /= 2) {
    __syncthreads();
    if (thread < step) partial[thread] += partial[thread + step];
  }
  if (thread == 0) atomicAdd(sum, partial[0]);
}

void TimeReduction(int count) {
  Floats x = SmallNumbers(1 << 22, 3), sum(1);
  x.resize(count);  // A larger sum would be rounded.
  float *device_x = OnDevice(x), *device_sum = OnDevice(sum);
  const auto emulated = [&] {
    Require(hipMemset(device_sum, 0, sizeof(float)) == hipSuccess, "cannot clear the sum");
    Reduce<<<count / kWorkgroup, kWorkgroup>>>(count, device_x, device_sum);
    Finish();
  };
  CompareCpuTimes("reduction", emulated, [&] {
    float total = 0;
    for (float number : x) total += number;
    sum[0] = total;
  });
  RequireEqual(device_sum, sum);
}

__global__ void Matmul(int side, const float* a, const float* b, float* c) {
  __shared__ float tile_a[kTile][kTile], tile_b[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < side; start += kTile) {
    tile_a[y][x] = a[row * side + start + x];
    tile_b[y][x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

void TimeMatmul(int side) {
  Floats a = SmallNumbers(side * side, 4), b = SmallNumbers(side * side, 5), c(side * side);
  float *device_a = OnDevice(a), *device_b = OnDevice(b), *device_c = OnDevice(c);
  const auto emulated = [&] {
    const dim3 grid(side / kTile, side / kTile), workgroup(kTile, kTile);
    Matmul<<<grid, workgroup>>>(side, device_a, device_b, device_c);
    Finish();
  };
  // In this order, the compiler vectorises the inner loop.
  CompareCpuTimes("matmul", emulated, [&] {
    std::fill(c.begin(), c.end(), 0.0f);
    for (int row = 0; row < side; ++row) {
      for (int k = 0; k < side; ++k) {
        const float factor = a[row * side + k];
        for (int column = 0; column < side; ++column) {
          c[row * side + column] += factor * b[k * side + column];
        }
      }
    }
  });
  RequireEqual(device_c, c);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string work = argc == 3 ? argv[1] : "";
  const int scale = argc == 3 ? std::atoi(argv[2]) : 1, count = scale << 22;
  if (work == "" || work == "saxpy") TimeSaxpy(count, 1);
  if (work == "sparse") TimeSaxpy(count, 100);
  if (work == "" || work == "reduction") TimeReduction(count);
  if (work == "" || work == "matmul") TimeMatmul(std::ceil(16 * std::cbrt(scale)) * kTile);
}
