// Without the toolchain's rdna_flags, clang 21 makes the last sum of each thread from one item.

#include <hip/hip_bfloat16.h>

#include <cstdio>
#include <rocprim/block/block_adjacent_difference.hpp>
#include <rocprim/block/block_load_func.hpp>
#include <rocprim/block/block_store_func.hpp>

constexpr int kThreads = 192, kItems = 4, kTile = kThreads * kItems;

__global__ __launch_bounds__(kThreads) void AddLeft(const hip_bfloat16* in, hip_bfloat16* out) {
  using Neighbours = rocprim::block_adjacent_difference<hip_bfloat16, kThreads>;
  __shared__ Neighbours::storage_type storage;
  const unsigned start = blockIdx.x * kTile;
  hip_bfloat16 items[kItems], sums[kItems];
  rocprim::block_load_direct_blocked(threadIdx.x, in + start, items);
  if (blockIdx.x % 2 == 1) {
    Neighbours().subtract_left(items, sums, rocprim::plus<>(), in[start - 1], storage);
  } else {
    Neighbours().subtract_left(items, sums, rocprim::plus<>(), storage);
  }
  rocprim::block_store_direct_blocked(threadIdx.x, out + start, sums);
}

int main() {
  constexpr int kSize = 2 * kTile;
  hip_bfloat16* in;
  if (hipMallocManaged(&in, 2 * kSize * sizeof *in) != hipSuccess) return 1;
  hip_bfloat16* out = in + kSize;
  for (int i = 0; i < kSize; ++i) in[i] = hip_bfloat16(static_cast<float>(i % 100));
  AddLeft<<<2, kThreads>>>(in, out);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  for (int i = 1; i < kSize; ++i) {
    if (static_cast<float>(out[i]) != static_cast<float>(in[i]) + static_cast<float>(in[i - 1])) {
      std::printf("sum %d is %g\n", i, static_cast<float>(out[i]));
      return 1;
    }
  }
}
