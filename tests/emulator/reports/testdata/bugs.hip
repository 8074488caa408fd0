// Each argument names a step to take. The tests find lines by the comments that end them.
#include <hip/hip_runtime.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <cstdio>
#include <map>
#include <string>

#include "tests/emulator/reports/testdata/peek.h"

void LaunchFromCUDA(int* out);
int* AllocateInLibrary();

constexpr int kItems = 128;

namespace shapes {

template <class T>
__global__ void Shift(T* out) {
  __shared__ T tile[kItems];  // tile
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    tile[threadIdx.x] = threadIdx.x + i;  // fill
    __syncthreads();
    out[threadIdx.x] += Peek(tile);  // shift
  }
}

}  // namespace shapes

__shared__ int at_file_scope[kItems];

// Every word gets its value, but the one that `racy` chooses gets two.
__device__ __forceinline__ int Use(volatile int* words, int count, bool racy) {
  if (threadIdx.x < count) words[threadIdx.x] = 1;
  __syncthreads();
  if (racy && threadIdx.x % 64 == 0) words[count - 1] = threadIdx.x;
  __syncthreads();
  return words[0];
}

__device__ __forceinline__ int InHelper(bool racy) {
  __shared__ int in_helper[kItems];
  return Use(in_helper, kItems, racy);
}

__global__ void Variables(int* out, int racy) {
  __shared__ int zebra[kItems], ant[kItems], odd[5], never_used[77], single;
  __shared__ __attribute__((aligned(64))) int aligned[3];
  extern __shared__ int dynamic[];
  out[threadIdx.x] = Use(zebra, kItems, racy == 0) + Use(ant, kItems, racy == 1) +
                     Use(odd, 5, racy == 2) + Use(&single, 1, racy == 3) +
                     Use(aligned, 3, racy == 4) + Use(at_file_scope, kItems, racy == 5) +
                     InHelper(racy == 6) + Use(dynamic, 4, racy == 7);
}

__device__ int totals[4];

__global__ void Total() { totals[2] = blockIdx.x; }

__global__ void Overrun(int* out) {
  atomicAdd(&out[threadIdx.x + 1], 1);  // overrun
}

__global__ void Assert(int* out) {
  assert(*out == 1);  // assert
}

static int* Zeros() {
  int* words;
  if (hipMalloc(&words, kItems * sizeof *words) != hipSuccess) abort();  // allocate
  if (hipMemset(words, 0, kItems * sizeof *words) != hipSuccess) abort();
  return words;
}

int main(int count, char** steps) {
  const std::map<std::string, void (*)()> known = {
      {"shift", [] { shapes::Shift<<<1, kItems>>>(Zeros()); }},
      {"shift floats", [] { shapes::Shift<<<1, kItems>>>(reinterpret_cast<float*>(Zeros())); }},
      {"total", [] { Total<<<2, 1>>>(); }},
      {"overrun", [] { Overrun<<<1, kItems>>>(Zeros()); }},
      {"assert", [] { Assert<<<1, 1>>>(Zeros()); }},
      {"cuda", [] { LaunchFromCUDA(AllocateInLibrary()); }},
      {"exit raw", [] { syscall(SYS_exit_group, 0); }},
      {"crash", [] { std::raise(SIGSEGV); }},
  };
  for (int i = 1; i < count; ++i) {
    if (known.count(steps[i])) {
      known.at(steps[i])();
    } else {
      Variables<<<1, kItems, 16>>>(Zeros(), std::stoi(steps[i]));
    }
    if (hipDeviceSynchronize() != hipSuccess) return 1;
  }
  std::puts("went on");
}
