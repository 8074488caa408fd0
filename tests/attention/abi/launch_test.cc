// What valid calls plan and queue. The kernels do not run, so no values are compared here.

#include <cstring>

#include "tests/attention/abi/examples.h"
#include "tests/attention/abi/expect.h"
#include "tests/attention/abi/fake_hip.h"

namespace {

constexpr const char* kForward = "FmhaFwdKernel";
constexpr const char* kSplit = "FmhaFwdSplitKVKernel";
constexpr const char* kMerge = "MergeSplitsKernel";
constexpr const char* kAppend = "AppendKernel";
constexpr const char* kDot = "DotRowsKernel";
constexpr const char* kBackward = "FmhaBwdDQDKDVKernel";
constexpr const char* kSumParts = "SumPartsKernel";
constexpr const char* kSumHeads = "SumHeadGroupsKernel";
constexpr const char* kCheckPacked = "CheckPackedKernel";
constexpr const char* kCheckCache = "CheckCacheKernel";
constexpr const char* kFinish = "FinishCacheKernel";
constexpr const char* kMemset = "memset";

// Runs a call with just the workspace that its plan asks for, and returns the plan.
template <typename Args>
rfa_plan ExpectWork(Args args, std::initializer_list<const char*> names) {
  Fake().work_count = 0;
  const rfa_plan plan = PlanOf(args);
  EXPECT_EQ(Fake().work_count, 0);
  args.launch.workspace_size = plan.workspace_size;
  EXPECT_EQ(Call(args), RFA_OK);
  EXPECT_EQ(Fake().work_count, names.size());
  const FakeWork* work = Fake().work;
  int instances = 0;
  for (const char* name : names) {
    instances += strncmp(name, "Fmha", 4) == 0;
    EXPECT_CONTAINS(work->name, name);
    EXPECT_EQ((work++)->stream, args.launch.stream);
  }
  EXPECT_EQ(plan.num_instances, instances);
  return plan;
}

const char* InstanceOf(const rfa_plan& plan) { return rfa_instance_name(plan.instances[0]); }

void ExpectStrides(const int32_t (&actual)[4], std::initializer_list<int32_t> wanted) {
  for (int i = 0; i < 4; ++i) EXPECT_EQ(actual[i], wanted.begin()[i]);
}

void ForwardPassesEachTensorsOwnStrides() {
  rfa_forward_args args = Forward({1, 113, 257, 6, 2});
  args.q.strides[0] = -3;  // The stride of a dimension of size 1 means nothing.
  args.k.strides[1] = 128, args.k.strides[2] = 40000;
  args.v.strides[1] = 512, args.v.strides[2] = 0;
  args.out.strides[1] = 1024, args.out.strides[2] = 136;
  EXPECT_EQ(ExpectWork(args, {kForward}).workspace_size, 0);
  const ForwardKernelArguments& got = Fake().work[0].forward;
  EXPECT(got.q == args.q.data && got.k == args.k.data && got.v == args.v.data);
  EXPECT_EQ(got.out, args.out.data);
  EXPECT(got.seqlen_q == 113 && got.seqlen_k == 257 && got.heads == 6 && got.group == 3);
  ExpectStrides(got.row_strides, {768, 128, 512, 1024});
  ExpectStrides(got.head_strides, {128, 40000, 0, 136});
}

void DecodingFoldsGroupsIntoRows() {
  rfa_forward_args args = Forward({2, 1, 257, 6, 2});
  args.scores.mask = RFA_MASK_CAUSAL;  // It hides nothing from the last query.
  EXPECT_CONTAINS(InstanceOf(ExpectWork(args, {kForward})), "_nmask");
  const ForwardKernelArguments& got = Fake().work[0].forward;
  EXPECT(got.seqlen_q == 3 && got.heads == 2 && got.group == 1);
  ExpectStrides(got.row_strides, {128, 256, 256, 128});
  ExpectStrides(got.head_strides, {384, 128, 128, 384});

  args.scores.mask = RFA_MASK_WINDOW;
  args.scores.window_left = 16;
  EXPECT_CONTAINS(InstanceOf(ExpectWork(args, {kForward})), "_mask");
  EXPECT(got.seqlen_q == 1 && got.heads == 6);
}

// With 113 queries and 257 keys, a query is at most 256 after a key and 112 before one.
void MasksAreDroppedOnlyIfTheyHideNothing() {
  const auto instance = [](rfa_mask mask, int left, int right) {
    rfa_forward_args args = Forward();
    args.scores = {args.scores.scale, 0, mask, left, right, 0, {}};
    return InstanceOf(PlanOf(args));
  };
  EXPECT_CONTAINS(instance(RFA_MASK_NONE, 0, 0), "_nmask");
  EXPECT_CONTAINS(instance(RFA_MASK_CAUSAL, 0, 0), "_mask");
  EXPECT_CONTAINS(instance(RFA_MASK_WINDOW, 256, 112), "_nmask");
  EXPECT_CONTAINS(instance(RFA_MASK_WINDOW, 255, -1), "_mask");
  EXPECT_CONTAINS(instance(RFA_MASK_WINDOW, -1, 111), "_mask");
}

void ForwardVariants() {
  rfa_forward_args args = Forward();
  args.lse = {};
  EXPECT(ExpectWork(args, {kForward}).workspace_size >= 2 * 6 * 113 * sizeof(float));
  args.q.data = args.k.data = args.v.data = args.out.data = nullptr;
  EXPECT_CONTAINS(InstanceOf(PlanOf(args)), "fmha_fwd_d128_bf16_batch");
  EXPECT_CONTAINS(InstanceOf(ExpectWork(VarlenForward(), {kCheckPacked, kForward})), "_group_");
  EXPECT_CONTAINS(InstanceOf(ExpectWork(PagedForward(), {kCheckPacked, kSplit, kMerge})),
                  "_pagedkv");
}

void BackwardClearsDqAndSumsGroups() {
  const rfa_backward_args args = BackwardOf(Forward());
  const rfa_plan plan = ExpectWork(args, {kMemset, kDot, kBackward, kSumParts});
  const FakeWork& clear = Fake().work[0];
  const auto offset = static_cast<char*>(clear.address) - static_cast<char*>(args.launch.workspace);
  EXPECT(clear.value == 0 && clear.words == 2 * 113 * 6 * 128);
  EXPECT(offset >= 0 && offset + clear.words * sizeof(float) <= plan.workspace_size);

  const rfa_plan grouped = ExpectWork(BackwardOf(Forward({2, 113, 257, 6, 2})),
                                      {kMemset, kDot, kBackward, kSumParts, kSumHeads, kSumHeads});
  EXPECT_EQ(grouped.workspace_size - plan.workspace_size, 2 * (2 * 257 * 6 * 128) * 2);
}

void KvCacheSteps() {
  ExpectWork(KvCache(), {kCheckCache, kSplit, kMerge, kFinish});
  ExpectWork(AppendingKvCache(), {kCheckCache, kAppend, kSplit, kMerge, kFinish});
  const rfa_plan paged =
      ExpectWork(PagedKvCache(), {kMemset, kCheckCache, kAppend, kSplit, kMerge, kFinish});
  EXPECT_CONTAINS(InstanceOf(paged), "_pssk_nlogits_nbias_nmask_lse_nsquant_pagedkv");

  ExpectWork(RotaryKvCache({2, 1, 257, 6, 2}), {kCheckCache, kAppend, kSplit, kMerge, kFinish});
  EXPECT_EQ(Fake().work[2].grid[1], 2);  // The rotated queries are folded too.

  rfa_kvcache_args full = KvCache();
  full.cache_seqlens = {};
  ExpectWork(full, {kCheckCache, kSplit, kMerge, kFinish});
}

// The fake GPU has room for 208 workgroups.
void SplitsFollowTheKeyLength() {
  const auto splits = [](const Sizes& sizes) { return PlanOf(KvCache(sizes)).num_splits; };
  EXPECT_EQ(splits({1, 1, 300, 32, 8}), 1);
  EXPECT_EQ(splits({1, 1, 2048, 32, 8}), 8);
  EXPECT_EQ(splits({1, 1, 65536, 32, 8}), 26);
  EXPECT_EQ(splits({1, 1, 65536, 32, 1}), 128);
  EXPECT_EQ(splits({64, 1, 65536, 32, 8}), 1);

  rfa_kvcache_args args = KvCache({2, 1, 257});
  args.num_splits = 5;
  const rfa_plan plan = ExpectWork(args, {kCheckCache, kSplit, kMerge, kFinish});
  EXPECT(plan.num_splits == 5 && Fake().work[1].grid[0] == 5);
  EXPECT(plan.workspace_size >= 5 * 2 * 6 * (128 + 1) * sizeof(float));
}

void EmptyCallsStillDefineTheirOutputs() {
  for (const Sizes& no_queries : {Sizes{0}, Sizes{2, 0}}) {
    ExpectWork(Forward(no_queries), {});
    ExpectWork(VarlenForward(no_queries), {});
    ExpectWork(KvCache(no_queries), {});
  }
  ExpectWork(AppendingKvCache({2, 0}), {kCheckCache, kAppend});
  ExpectWork(Forward({2, 113, 0}), {kSumHeads, kMemset});
  EXPECT_EQ(Fake().work[1].value, 0xff800000);
  ExpectWork(VarlenForward({2, 113, 0}), {kCheckPacked, kForward});
  ExpectWork(BackwardOf(Forward({2, 0})), {kSumHeads, kSumHeads});
  ExpectWork(BackwardOf(Forward({2, 113, 0})), {kSumHeads, kMemset});
  ExpectWork(BackwardOf(VarlenForward({0})), {});
  // Only the masked kernel gives zeros, not NaN, for a sequence with no queries.
  const rfa_plan plan = ExpectWork(BackwardOf(VarlenForward({2, 0})), {kCheckPacked, kBackward});
  EXPECT_CONTAINS(InstanceOf(plan), "_mask");
}

}  // namespace

int main() {
  ForwardPassesEachTensorsOwnStrides();
  DecodingFoldsGroupsIntoRows();
  MasksAreDroppedOnlyIfTheyHideNothing();
  ForwardVariants();
  BackwardClearsDqAndSumsGroups();
  KvCacheSteps();
  SplitsFollowTheKeyLength();
  EmptyCallsStillDefineTheirOutputs();
  return test_result();
}
