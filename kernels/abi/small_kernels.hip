#include <hip/hip_runtime.h>

#include <algorithm>

#include "kernels/abi/error.h"
#include "kernels/abi/sequence_checks.h"
#include "kernels/abi/small_kernels.h"

namespace rfa {
namespace {

constexpr int kThreads = 256;

__device__ uint32_t ThreadIndex() { return blockIdx.x * kThreads + threadIdx.x; }

template <typename Element>
__global__ __launch_bounds__(kThreads) void SumHeadGroupsKernel(HeadSum sum) {
  SumVector<Element>(sum, blockIdx.z, blockIdx.y, ThreadIndex());
}

template <typename Element>
__global__ __launch_bounds__(kThreads) void DotRowsKernel(RowDots task) {
  DotRow<Element>(task, blockIdx.z, blockIdx.y, ThreadIndex());
}

template <typename Element>
__global__ __launch_bounds__(kThreads) void SumPartsKernel(PartSum sum) {
  const Place at = Place::Of(sum.to, sum.used, blockIdx.z, blockIdx.y, ThreadIndex());
  if (at.IsIn(sum.to)) SumPartsAt<Element>(sum, at);
}

template <typename Element>
__global__ __launch_bounds__(kThreads) void MergeSplitsKernel(SplitMerge merge) {
  const Place at = Place::Of(merge.out.to, merge.out.used, blockIdx.z, blockIdx.y, ThreadIndex());
  if (at.IsIn(merge.out.to)) MergeSplitsAt<Element>(merge, at);
}

template <typename Element>
__global__ __launch_bounds__(kThreads) void AppendKernel(Append append) {
  AppendVector<Element>(append, blockIdx.z, blockIdx.y, ThreadIndex());
}

template <typename Element>
__global__ __launch_bounds__(kThreads) void AddSinksKernel(Sinks sinks) {
  AddSinkToRow<Element>(sinks, blockIdx.z, blockIdx.y, ThreadIndex());
}

__global__ __launch_bounds__(kThreads) void SinkGradientKernel(SinkGradient task) {
  static_assert(kThreads == SinkGradient::kThreads);
  SumSinkGradient(task);
}

__global__ __launch_bounds__(kThreads) void CheckPackedKernel(PackedCheck check) {
  CheckPackedSequence(check);
}

__global__ __launch_bounds__(kThreads) void CheckCacheKernel(CacheCheck check) {
  CheckCachedSequence(check);
}

__global__ __launch_bounds__(kThreads) void FinishCacheKernel(CacheCheck check) {
  FinishCachedSequence(check);
}

__global__ __launch_bounds__(kThreads) void FindNormsKernel(NormSearch search) {
  SearchNorms(search);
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

dim3 GridFor(const Rows& rows, UsedRows used, int64_t threads_per_row) {
  return dim3(CeilDiv(used.longest * threads_per_row, kThreads), rows.heads, used.batch);
}

dim3 GridOfVectors(const Rows& rows, UsedRows used) {
  return GridFor(rows, used, rows.head_dim / kVectorElements);
}

}  // namespace

void SumHeadGroups(rfa_dtype dtype, const Rows& from, const Rows& to, UsedRows used, void* stream) {
  if (to.elements() == 0) return;
  LaunchKernel("the kernel that sums heads",
               dtype == RFA_DTYPE_FP16 ? SumHeadGroupsKernel<_Float16> : SumHeadGroupsKernel<Bf16>,
               GridOfVectors(to, used),
               HeadSum{from, to, used, static_cast<int>(from.heads / to.heads)}, stream);
}

void DotRows(rfa_dtype dtype, const RowDots& task, void* stream) {
  if (task.out.elements() == 0) return;
  LaunchKernel("the kernel that multiplies out by dout",
               dtype == RFA_DTYPE_FP16 ? DotRowsKernel<_Float16> : DotRowsKernel<Bf16>,
               GridFor(task.out, task.used, RowDots::kLanesPerRow), task, stream);
}

void SumParts(rfa_dtype dtype, const PartSum& sum, void* stream) {
  if (sum.to.elements() == 0) return;
  LaunchKernel("the kernel that sums dq",
               dtype == RFA_DTYPE_FP16 ? SumPartsKernel<_Float16> : SumPartsKernel<Bf16>,
               GridOfVectors(sum.to, sum.used), sum, stream);
}

void MergeSplits(rfa_dtype dtype, const SplitMerge& merge, void* stream) {
  LaunchKernel("the kernel that merges splits",
               dtype == RFA_DTYPE_FP16 ? MergeSplitsKernel<_Float16> : MergeSplitsKernel<Bf16>,
               GridOfVectors(merge.out.to, merge.out.used), merge, stream);
}

void AppendRows(rfa_dtype dtype, const Append& append, void* stream) {
  if (append.vectors() == 0) return;
  LaunchKernel("the kernel that appends keys",
               dtype == RFA_DTYPE_FP16 ? AppendKernel<_Float16> : AppendKernel<Bf16>,
               dim3(CeilDiv(append.vectors(), kThreads), append.k_new.heads, append.k_new.batch),
               append, stream);
}

void AddSinks(rfa_dtype dtype, const Sinks& sinks, void* stream) {
  if (sinks.logits == nullptr) return;
  LaunchKernel("the kernel that adds sinks",
               dtype == RFA_DTYPE_FP16 ? AddSinksKernel<_Float16> : AddSinksKernel<Bf16>,
               GridFor(sinks.out, sinks.used, Sinks::kLanesPerRow), sinks, stream);
}

void SumSinkGradients(const SinkGradient& task, void* stream) {
  if (task.gradients == nullptr) return;
  LaunchKernel("the kernel that sums dsinks", SinkGradientKernel, dim3(task.lse.heads), task,
               stream);
}

void FillWords(void* words, uint32_t value, int64_t count, void* stream) {
  if (count == 0) return;
  CheckHip(
      hipMemsetD32Async(words, static_cast<int>(value), count, static_cast<hipStream_t>(stream)),
      "fill", "device memory");
}

void CheckSequences(const PackedCheck& check, void* stream) {
  LaunchKernel("the kernel that checks cu_seqlens", CheckPackedKernel, dim3(check.batch), check,
               stream);
}

void CheckSequences(const CacheCheck& check, void* stream) {
  if (check.writers != nullptr) FillWords(check.writers, 0, 2 * check.pages.count, stream);
  LaunchKernel("the kernel that checks cache_seqlens", CheckCacheKernel, dim3(check.batch), check,
               stream);
}

void FinishSequences(const CacheCheck& check, void* stream) {
  LaunchKernel("the kernel that marks failed sequences", FinishCacheKernel, dim3(check.batch),
               check, stream);
}

void FindNorms(const NormSearch& search, void* stream) {
  const int64_t longest = std::max(search.queries.longest, search.keys.longest);
  const dim3 grid(CeilDiv(longest, NormSearch::kRowsPerWorkgroup), search.dout.heads,
                  search.queries.batch);
  FillWords(search.norms, 0, int64_t{grid.y} * grid.z * sizeof(ValueNorms) / sizeof(uint32_t),
            stream);
  LaunchKernel("the kernel that measures gradients", FindNormsKernel, grid, search, stream);
}

}  // namespace rfa
