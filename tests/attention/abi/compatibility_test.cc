// Programs and bindings that were built against any released version of the header must keep
// working.

#include <cstddef>
#include <cstring>

#include "tests/attention/abi/examples.h"
#include "tests/attention/abi/expect.h"
#include "tests/attention/abi/fake_hip.h"

namespace {

void LayoutIsFrozen() {
  EXPECT_EQ(sizeof(rfa_tensor), 80);
  EXPECT_EQ(sizeof(rfa_scores), 104);
  EXPECT_EQ(sizeof(rfa_varlen), 168);
  EXPECT_EQ(sizeof(rfa_dropout), 88);
  EXPECT_EQ(sizeof(rfa_launch), 24);
  EXPECT_EQ(offsetof(rfa_forward_args, block_table), 952);
  EXPECT_EQ(offsetof(rfa_backward_args, reserved), 1196);
  EXPECT_EQ(offsetof(rfa_forward_args, num_score_params), 1040);
  EXPECT_EQ(offsetof(rfa_backward_args, num_score_params), 1208);
  EXPECT_EQ(offsetof(rfa_kvcache_args, num_splits), 1100);
  EXPECT_EQ(offsetof(rfa_forward_args, sinks), 1048);
  EXPECT_EQ(offsetof(rfa_backward_args, dsinks), 1296);
  EXPECT_EQ(offsetof(rfa_kvcache_args, cache_leftpad), 1184);
  EXPECT_EQ(offsetof(rfa_plan, instances), 24);
}

void UnsetSizesAreRefused() {
  EXPECT_ERROR(rfa_forward(nullptr), RFA_ERROR_INVALID_ARGUMENT, "args is NULL");
  for (const uint64_t size : {uint64_t{0}, uint64_t{1032}, UINT64_MAX}) {
    EXPECT_ERROR(CALL_WITH(Forward(), args.struct_size = size), RFA_ERROR_INVALID_ARGUMENT,
                 "args->struct_size");
  }
  const rfa_forward_args args = Forward();
  rfa_plan plan{};
  EXPECT_ERROR(rfa_plan_forward(&args, &plan), RFA_ERROR_INVALID_ARGUMENT, "plan->struct_size");
  EXPECT_ERROR(rfa_plan_forward(&args, nullptr), RFA_ERROR_INVALID_ARGUMENT, "plan is NULL");
}

// What follows such a caller's struct is not its own.
template <typename Args>
void ExpectServedWithSize(Args args, uint64_t size, rfa_status (*plan_of)(const Args*, rfa_plan*)) {
  memset(reinterpret_cast<char*>(&args) + size, 0xff, sizeof args - size);
  args.struct_size = size;
  rfa_plan plan{};
  plan.struct_size = sizeof plan;
  EXPECT_EQ(plan_of(&args, &plan), RFA_OK);
}

void CallersOfTheFirstReleaseAreServed() {
  ExpectServedWithSize(Forward(), 1048, rfa_plan_forward);
  ExpectServedWithSize(BackwardOf(Forward()), 1216, rfa_plan_backward);
  ExpectServedWithSize(KvCache(), 1104, rfa_plan_kvcache);
}

template <typename Struct>
struct Newer {
  Struct known;
  uint64_t new_field;
};

void NewerCallersAreServedIfTheyCanBe() {
  Newer<rfa_forward_args> args{Forward(), 0};
  args.known.struct_size = sizeof args;
  Newer<rfa_plan> plan{{}, 99};
  plan.known.struct_size = sizeof plan;
  EXPECT_EQ(rfa_plan_forward(&args.known, &plan.known), RFA_OK);
  EXPECT_EQ(plan.known.struct_size, sizeof plan);
  EXPECT_EQ(plan.new_field, 0);
  args.new_field = 1;
  EXPECT_ERROR(rfa_forward(&args.known), RFA_ERROR_UNSUPPORTED, "use a newer one");
}

}  // namespace

int main() {
  LayoutIsFrozen();
  UnsetSizesAreRefused();
  CallersOfTheFirstReleaseAreServed();
  NewerCallersAreServedIfTheyCanBe();
  EXPECT_CONTAINS(rfa_status_name(1000), "unknown");
  EXPECT_EQ(Fake().work_count, 0);
  return test_result();
}
