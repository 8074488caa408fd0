// RDNA's assembly that lacks a wait, or that relies on more than a split barrier gives. The cases
// that start with "ok" are correct.
#include "tests/emulator/checks/testdata/cases.h"

#ifdef __GFX12__
#define WAIT_FOR_LOADS "s_wait_loadcnt %1"
#define WAIT_FOR_LDS "s_wait_dscnt 0"
#define WAIT_FOR_SCALARS "s_wait_kmcnt 0"
#define SIGNAL "s_barrier_signal -1"
#define AWAIT "s_barrier_wait -1"
#else
#define WAIT_FOR_LOADS "s_waitcnt vmcnt(%1)"
#define WAIT_FOR_LDS "s_waitcnt lgkmcnt(0)"
#define WAIT_FOR_SCALARS WAIT_FOR_LDS
#define SIGNAL ""
#define AWAIT "s_barrier"
#endif

// On CDNA the store would count, and leaving one outstanding would cover the load.
template <int kOutstanding>
__global__ void LoadThenStore(float* data) {
  float value;
  asm volatile("global_load_b32 %0, %1, off\n global_store_b32 %1, %2, off offset:512"
               : "=&v"(value)
               : "v"(data + threadIdx.x), "v"(1.0f));
  asm volatile(WAIT_FOR_LOADS : "+v"(value) : "n"(kOutstanding));
  data[threadIdx.x] = value + 1;
}

template <bool kRightCounter>
__global__ void LoadScalar(float* data) {
  float value;
  asm volatile("s_load_b32 %0, %1, 1020" : "=&s"(value) : "s"(data));
  if (kRightCounter) {
    asm volatile(WAIT_FOR_SCALARS : "+s"(value));
  } else {
    asm volatile(WAIT_FOR_LDS : "+s"(value));
  }
  data[threadIdx.x] = value;
}

template <bool kBeforeSignal>
__global__ void SplitBarrier(float* data) {
  __shared__ float tile[128];
  if (!kBeforeSignal) asm volatile(SIGNAL ::: "memory");
  tile[threadIdx.x] = threadIdx.x;
  asm volatile(WAIT_FOR_LDS ::: "memory");
  if (kBeforeSignal) asm volatile(SIGNAL ::: "memory");
  asm volatile(AWAIT ::: "memory");
  data[threadIdx.x] = tile[127 - threadIdx.x];
}

__global__ void NoSignal(float*) { asm volatile(AWAIT); }

template <bool kParted>
__global__ void ChainedProducts(float* data) {
  using Registers = float __attribute__((ext_vector_type(8)));
#ifdef __GFX12__
  using Halves = float __attribute__((ext_vector_type(4)));
#else
  using Halves = Registers;
#endif
  Halves first = data[0], second;
  asm volatile(
      "v_wmma_f16_16x16x16_f16 %0, %2, %2, %2\n .if %3\n v_nop\n .endif\n"
      "v_wmma_f16_16x16x16_f16 %1, %0, %2, %2"
      : "+&v"(first), "=&v"(second)
      : "v"(Halves(data[1])), "n"(int(kParted)));
}

template <bool kWaits>
__global__ void Exponential(float* data) {
  float value = data[threadIdx.x];
  asm volatile("v_exp_f32 %0, %0\n .if %1\n s_waitcnt_depctr 0xfff\n .endif\n v_add_f32 %0, 1.0, %0"
               : "+v"(value)
               : "n"(int(kWaits)));
  data[threadIdx.x] = value;
}

int main(int argc, char** argv) {
  const auto run = [](void (*kernel)(float*)) {
    return [=] { kernel<<<1, 128>>>(Zeros<float>(256)); };
  };
  return RunCases(argc, argv,
                  {
                      {"load then store", run(LoadThenStore<1>)},
                      {"ok load then store", run(LoadThenStore<0>)},
                      {"scalar", run(LoadScalar<false>)},
                      {"ok scalar", run(LoadScalar<true>)},
                      {"split barrier", run(SplitBarrier<false>)},
                      {"ok split barrier", run(SplitBarrier<true>)},
                      {"no signal", run(NoSignal)},
                      {"products", run(ChainedProducts<false>)},
                      {"ok products", run(ChainedProducts<true>)},
                      {"exponential", run(Exponential<false>)},
                      {"ok exponential", run(Exponential<true>)},
                  });
}
