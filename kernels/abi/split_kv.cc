#include "kernels/abi/split_kv.h"

#include <algorithm>

#include "kernels/abi/device.h"
#include "kernels/abi/small_kernels.h"
#include "kernels/private/ck/call.h"

namespace rfa {
namespace {

constexpr int64_t kWorkgroupsPerComputeUnit = 2;

// Below two tiles of keys, a split adds more work to their merging than it saves.
constexpr int64_t kMinKeysPerSplit = 256;

// As many splits as fill the GPU once. True lengths are on the device, so their bound stands in.
int ChooseSplits(const Attention& a, const dispatch::Instance& instance) {
  const int64_t workgroups = a.batch * a.q.heads * CeilDiv(a.longest_q, instance.tile_q);
  const int64_t room = CurrentDevice().compute_units * kWorkgroupsPerComputeUnit / workgroups;
  return static_cast<int>(
      std::clamp<int64_t>(std::min(room, a.expected_k / kMinKeysPerSplit), 1, kMaxSplits));
}

}  // namespace

SplitKv PrepareSplitKv(Plan& plan, const Attention& a, int num_splits) {
  SplitKv split;
  split.instance = plan.Select(RequestFor(dispatch::Family::kSplitKv, a));
  if (num_splits == 0) num_splits = ChooseSplits(a, *split.instance);
  plan.set_num_splits(num_splits);
  split.out = ReservePartialSums(plan, "the splits' output", a, num_splits, a.v.head_dim);
  split.lse = ReservePartialSums(plan, "the splits' lse", a, num_splits, 1);
  return split;
}

void RunSplitKv(const Attention& a, const SplitKv& split, void* stream) {
  LaunchSplitKv(a, split, stream);
  MergeSplits(a.dtype, {{split.out, a.out, a.used_queries()}, split.lse, a.PerQuery(a.lse)},
              stream);
}

}  // namespace rfa
