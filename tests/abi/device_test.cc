// The library's dealings with the runtime: wrong GPUs, cached properties and failed launches.

#include <thread>

#include "tests/abi/examples.h"
#include "tests/abi/expect.h"
#include "tests/abi/fake_hip.h"

namespace {

void SwitchTo(int ordinal, FakeDevice device) {
  Fake().devices[ordinal] = device;
  Fake().current_device = ordinal;
}

void WrongGpusAreNamed() {
  SwitchTo(1, {"gfx942:sramecc+:xnack-", 304});
  EXPECT_ERROR(Call(Forward()), RFA_ERROR_WRONG_DEVICE,
               "device 1 (Fake GPU) is a gfx942, but this library was built for gfx90a: "
               "add \"gfx942\" to archs");
  SwitchTo(2, {"gfx1100", 48});
  EXPECT_ERROR(Call(KvCache()), RFA_ERROR_WRONG_DEVICE, "only for gfx90a, gfx942 and gfx950");
  SwitchTo(3, {"gfx90", 48});
  EXPECT_ERROR(rfa_check_device(), RFA_ERROR_WRONG_DEVICE, "is a gfx90,");
  EXPECT_EQ(Fake().work_count, 0);
}

void PropertiesAreReadOnceForEachDevice() {
  const rfa_kvcache_args decode = KvCache({1, 1, 32768, 8, 8});
  Fake().property_queries = 0;
  for (int round = 0; round < 3; ++round) {
    SwitchTo(4, {"gfx90a", 104});
    EXPECT_EQ(PlanOf(decode).num_splits, 26);
    SwitchTo(5, {"gfx90a", 8});
    EXPECT_EQ(PlanOf(decode).num_splits, 2);
    EXPECT_EQ(Call(decode), RFA_OK);
  }
  EXPECT_EQ(Fake().property_queries, 2);
}

void AFailedLaunchStopsTheCall() {
  Fake().work_count = 0;
  Fake().launch_error = 719;
  EXPECT_ERROR(Call(KvCache()), RFA_ERROR_HIP, "could not launch fmha_fwd_splitkv_d128");
  EXPECT_CONTAINS(rfa_last_error(), "fake failure (error 719)");
  EXPECT_EQ(Fake().work_count, 1);
  Fake().launch_error = 0;
  EXPECT_EQ(Call(KvCache()), RFA_OK);
}

void EachThreadHasItsOwnMessage() {
  EXPECT_EQ(CALL_WITH(Forward(), args.out = {}), RFA_ERROR_INVALID_ARGUMENT);
  std::thread([] {
    EXPECT_ERROR(rfa_forward(nullptr), RFA_ERROR_INVALID_ARGUMENT, "args is NULL");
  }).join();
  EXPECT_CONTAINS(rfa_last_error(), "out is required");
}

}  // namespace

int main() {
  WrongGpusAreNamed();
  PropertiesAreReadOnceForEachDevice();
  AFailedLaunchStopsTheCall();
  EachThreadHasItsOwnMessage();
  return test_result();
}
