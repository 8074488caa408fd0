// Inline assembly that lacks a wait or wait states. The cases that start with "ok" have them.
#include "tests/emulator/checks/testdata/cases.h"

using Floats = float __attribute__((ext_vector_type(4)));

template <bool kWaits>
__global__ void Load(float* data) {
  float value;
  asm volatile("global_load_dword %0, %1, off" : "=v"(value) : "v"(data + threadIdx.x));
  if (kWaits) asm volatile("s_waitcnt vmcnt(0)" : "+v"(value));
  data[threadIdx.x] = value + 1;
}

template <bool kWaits>
__global__ void Overwrite(float* data) {
  float value;
  asm volatile("global_load_dword %0, %1, off" : "=v"(value) : "v"(data + threadIdx.x));
  if (kWaits) asm volatile("s_waitcnt vmcnt(0)" : "+v"(value));
  asm volatile("v_mov_b32 %0, 1.0\n s_waitcnt vmcnt(0)" : "+v"(value));
  data[threadIdx.x] = value;
}

template <int kNops>
__global__ void Shift(float* data) {
  float value = data[threadIdx.x];
  asm volatile("v_add_f32 %0, 1.0, %0\n s_nop %1\n v_mov_b32 %0, %0 row_shr:1"
               : "+v"(value)
               : "n"(kNops - 1));
  data[threadIdx.x] = value;
}

// The compiler counts the wait states after its own MFMA only for its own instructions.
template <bool kWaits>
__global__ __launch_bounds__(1024) void Multiply(float* data, float factor) {
  Floats sums = __builtin_amdgcn_mfma_f32_16x16x4f32(factor, factor, Floats{}, 0, 0, 0);
  if (kWaits) asm volatile("s_nop 7\n s_nop 2" : "+v"(sums));
  asm volatile("v_add_f32 %0, 1.0, %0" : "+v"(sums[0]));
  data[threadIdx.x] = sums[0];
}

template <bool kWaits>
__global__ void Exponential(float* data) {
  float value = __builtin_amdgcn_exp2f(data[threadIdx.x]);
  if (kWaits) asm volatile("s_nop 0" : "+v"(value));
  asm volatile("v_add_f32 %0, 1.0, %0" : "+v"(value));
  data[threadIdx.x] = value;
}

int main(int argc, char** argv) {
  float* data = Zeros<float>(128);
  return RunCases(argc, argv,
                  {
                      {"read", [=] { Load<false><<<1, 128>>>(data); }},
                      {"ok read", [=] { Load<true><<<1, 128>>>(data); }},
                      {"write", [=] { Overwrite<false><<<1, 128>>>(data); }},
                      {"ok write", [=] { Overwrite<true><<<1, 128>>>(data); }},
                      {"shift", [=] { Shift<1><<<1, 128>>>(data); }},
                      {"ok shift", [=] { Shift<2><<<1, 128>>>(data); }},
                      {"multiply", [=] { Multiply<false><<<1, 128>>>(data, 2); }},
                      {"ok multiply", [=] { Multiply<true><<<1, 128>>>(data, 2); }},
                      {"exponential", [=] { Exponential<false><<<1, 128>>>(data); }},
                      {"ok exponential", [=] { Exponential<true><<<1, 128>>>(data); }},
                  });
}
