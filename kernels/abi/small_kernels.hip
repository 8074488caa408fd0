#include <hip/hip_runtime.h>

#include "kernels/abi/error.h"
#include "kernels/abi/small_kernels.h"

namespace rfa {
namespace {

constexpr int kThreads = 256;

__device__ uint32_t ThreadIndex() { return blockIdx.x * kThreads + threadIdx.x; }

template <typename Element>
__global__ __launch_bounds__(kThreads) void SumHeadGroupsKernel(HeadSum sum) {
  SumVector<Element>(sum, blockIdx.z, blockIdx.y, ThreadIndex());
}

struct LengthSum {
  const int32_t* lengths;
  int32_t* sums;
  int32_t addend;
  uint32_t count;
};

__global__ __launch_bounds__(kThreads) void AddToLengthsKernel(LengthSum sum) {
  const uint32_t index = ThreadIndex();
  if (index < sum.count) sum.sums[index] = sum.lengths[index] + sum.addend;
}

// Unlike <<<>>>, this returns the launch's own error, not one that the caller left behind.
template <typename Argument>
void LaunchKernel(const char* name, void (*kernel)(Argument), dim3 grid, Argument argument,
                  void* stream) {
  void* arguments[] = {&argument};
  CheckHip(hipLaunchKernel(reinterpret_cast<const void*>(kernel), grid, dim3(kThreads), arguments,
                           0, static_cast<hipStream_t>(stream)),
           "launch", name);
}

}  // namespace

void SumHeadGroups(rfa_dtype dtype, const Rows& from, const Rows& to, UsedRows used, void* stream) {
  if (to.elements() == 0) return;
  const dim3 grid(CeilDiv(to.length * to.head_dim / kVectorElements, kThreads), to.heads, to.batch);
  LaunchKernel("the kernel that sums heads",
               dtype == RFA_DTYPE_FP16 ? SumHeadGroupsKernel<_Float16> : SumHeadGroupsKernel<Bf16>,
               grid, HeadSum{from, to, used, static_cast<int>(from.heads / to.heads)}, stream);
}

void FillWords(void* words, uint32_t value, int64_t count, void* stream) {
  if (count == 0) return;
  CheckHip(
      hipMemsetD32Async(words, static_cast<int>(value), count, static_cast<hipStream_t>(stream)),
      "fill", "device memory");
}

void AddToLengths(const void* lengths, int64_t addend, void* sums, int64_t count, void* stream) {
  if (count == 0) return;
  LaunchKernel("the kernel that adds key lengths", AddToLengthsKernel,
               dim3(CeilDiv(count, kThreads)),
               LengthSum{static_cast<const int32_t*>(lengths), static_cast<int32_t*>(sums),
                         static_cast<int32_t>(addend), static_cast<uint32_t>(count)},
               stream);
}

}  // namespace rfa
