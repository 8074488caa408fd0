// Barriers that some threads go around, and correct code that looks like that. The cases that start
// with "ok" are correct.
#include <cassert>

#include "tests/emulator/checks/testdata/cases.h"

constexpr int kThreads = 256, kGroups = 3;

__device__ int Item() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void Some(int* out, unsigned limit) {
  if (threadIdx.x < limit) __syncthreads();
  out[Item()] = 1;
}

__global__ void SomeShare(int* out, unsigned limit) {
  __shared__ int tile[kThreads];
  int value = 0;
  if (threadIdx.x < limit) {
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    value = tile[limit - 1 - threadIdx.x];
  }
  out[Item()] = value;
}

__global__ void Strided(int* out, int count) {
  int sum = 0;
  for (int i = threadIdx.x; i < count; i += kThreads) {
    sum += i;
    __syncthreads();
  }
  out[Item()] = sum;
}

__global__ void BothBranches(int* out, unsigned limit) {
  if (threadIdx.x < limit) {
    out[Item()] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    atomicAdd(&out[Item()], 2);
  }
}

__global__ void OneOfTwo(int* out, unsigned limit) {
  if (threadIdx.x < limit) __syncthreads();
  out[Item()] += 1;
  __syncthreads();
  out[Item()] += 2;
}

__global__ void AtTheEndOfALoop(int* out, unsigned limit, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    out[Item()] += i;
    if (threadIdx.x < limit) __syncthreads();
  }
}

__device__ __noinline__ void Meet() { __syncthreads(); }

__device__ __noinline__ void Put(int* out, int value) { out[Item()] = value; }

__global__ void Calls(int* out, unsigned limit) {
  Meet();
  if (threadIdx.x < limit) Meet();
  Put(out, 1);
}

__global__ void Returns(int* out, unsigned limit) {
  __shared__ int tile[kThreads];
  if (threadIdx.x >= limit) return;
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[Item()] = tile[limit - 1 - threadIdx.x];
}

// The compiler merges the two stores, which gives the machine code of SomeShare.
__global__ void StoresAndReturns(int* out, unsigned limit) {
  __shared__ int tile[kThreads];
  if (threadIdx.x >= limit) {
    out[Item()] = 0;
    return;
  }
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[Item()] = tile[limit - 1 - threadIdx.x];
}

__global__ void CallsAndReturns(int* out, unsigned limit) {
  if (threadIdx.x >= limit) {
    Put(out, 0);
    return;
  }
  Meet();
  Put(out, 1);
}

// The compiler moves the store behind the loop.
__global__ void ReturnsFromALoop(int* out, unsigned limit) {
  for (unsigned i = 0;; ++i) {
    if (i * limit >= threadIdx.x) {
      out[Item()] = i;
      return;
    }
    __syncthreads();
  }
}

__global__ void HalvesReturn(int* out, unsigned) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = 1;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half) return;
    tile[threadIdx.x] += tile[threadIdx.x + half];
    __syncthreads();
  }
  out[blockIdx.x] = tile[0];
}

// Whole waves take turns in two roles, and the second has one barrier more.
__global__ void Roles(int* out, unsigned) {
  if (__builtin_amdgcn_readfirstlane(threadIdx.x / warpSize) % 2 == 0) {
    out[Item()] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    atomicAdd(&out[Item()], 2);
    __syncthreads();
  }
  out[kGroups * kThreads + Item()] = 3;
}

__global__ void WavesFinishInTurn(int* out, unsigned) {
  for (unsigned i = 0; i <= threadIdx.x / warpSize; ++i) {
    __syncthreads();
    out[Item()] += 1;
  }
  out[kGroups * kThreads + Item()] = 1;
}

__global__ void WholeWorkgroups(int* out, unsigned) {
  if (blockIdx.x == 1) __syncthreads();
  out[Item()] = 1;
}

__global__ void Talks(int* out, unsigned limit) {
  if (threadIdx.x >= limit) {
    if (Item() == limit) printf("%d returns\n", Item());
    return;
  }
  assert(out != nullptr);
  out[Item()] = __syncthreads_count(threadIdx.x % 2);
  if (Item() == 0) printf("%d stays\n", Item());
}

int* Ints() { return Zeros<int>(2 * kGroups * kThreads); }

template <class... Arguments>
std::function<void()> Run(void (*kernel)(int*, Arguments...), int threads, int first,
                          int second = 0) {
  return [=] {
    if constexpr (sizeof...(Arguments) == 1) {
      kernel<<<kGroups, threads>>>(Ints(), first);
    } else {
      kernel<<<kGroups, threads>>>(Ints(), first, second);
    }
  };
}

void RunCorrectKernels() {
  for (auto kernel : {Returns, StoresAndReturns, CallsAndReturns, ReturnsFromALoop, Roles,
                      WavesFinishInTurn, WholeWorkgroups, Talks}) {
    for (int threads : {40, 200, kThreads}) {
      for (int limit : {30, 100, 128}) {
        if (limit < threads) Run(kernel, threads, limit)();
      }
    }
  }
}

int main(int argc, char** argv) {
  return RunCases(argc, argv,
                  {
                      {"lanes", Run(Some, kThreads, 100)},
                      {"waves", Run(Some, kThreads, 128)},
                      {"one wave", Run(Some, 40, 30)},
                      {"ok all", Run(Some, 200, 200)},
                      {"ok none", Run(Some, kThreads, 0)},
                      {"lanes that share", Run(SomeShare, kThreads, 100)},
                      {"waves that share", Run(SomeShare, kThreads, 64)},
                      {"trip counts", Run(Strided, kThreads, 1000)},
                      {"ok trip counts", Run(Strided, kThreads, 1024)},
                      {"both branches", Run(BothBranches, kThreads, 100)},
                      {"ok both branches", Run(BothBranches, kThreads, 128)},
                      {"lanes at one of two", Run(OneOfTwo, kThreads, 100)},
                      {"waves at one of two", Run(OneOfTwo, kThreads, 64)},
                      {"end of a loop", Run(AtTheEndOfALoop, kThreads, 100, 5)},
                      {"lanes in a call", Run(Calls, kThreads, 100)},
                      {"waves in a call", Run(Calls, kThreads, 192)},
                      {"ok halves return", Run(HalvesReturn, kThreads, 0)},
                      {"ok others", RunCorrectKernels},
                  });
}
