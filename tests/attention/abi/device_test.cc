// The library's dealings with the runtime: wrong GPUs, cached properties and failed launches.

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <thread>

#include "tests/attention/abi/examples.h"
#include "tests/attention/abi/expect.h"
#include "tests/attention/abi/fake_hip.h"

namespace {

constexpr FakeDevice kMi210 = {"gfx90a:sramecc+:xnack-", 104};
constexpr FakeDevice kMi300 = {"gfx942:sramecc+:xnack-", 304};
constexpr FakeDevice kIntegrated = {"gfx1036", 1};

// The library remembers a device that it could use, so the tests of refusals come first.
void Install(std::initializer_list<FakeDevice> devices, int current) {
  std::fill(std::copy(devices.begin(), devices.end(), Fake().devices), std::end(Fake().devices),
            FakeDevice{});
  Fake().current_device = current;
}

void WrongGpusAreNamed() {
  Install({kMi210, kMi300, {"gfx1030", 48}, {"gfx90", 48}}, 1);
  EXPECT_ERROR(Call(Forward()), RFA_ERROR_WRONG_DEVICE,
               "device 1 (Fake GPU) is a gfx942, but this library was built for gfx90a: "
               "add \"gfx942\" to archs");
  Fake().current_device = 2;
  EXPECT_ERROR(Call(KvCache()), RFA_ERROR_WRONG_DEVICE, "only for the MI100 and later");
  Fake().current_device = 3;
  EXPECT_ERROR(rfa_check_device(), RFA_ERROR_WRONG_DEVICE, "is a gfx90,");
  EXPECT_EQ(Fake().work_count, 0);
}

void AnEarlierGpuWithNoCodeIsNamed() {
  for (const char* name : {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    unsetenv(name);
  }
  Install({kIntegrated, kMi210, kMi210}, 0);
  EXPECT_ERROR(rfa_check_device(), RFA_ERROR_WRONG_DEVICE, "ROCR_VISIBLE_DEVICES=1,2");
  Fake().current_device = 2;
  EXPECT_ERROR(Call(Forward()), RFA_ERROR_WRONG_DEVICE,
               "no code for device 0 (Fake GPU), a gfx1036, which comes before it: "
               "hide that GPU with ROCR_VISIBLE_DEVICES=1,2");

  Install({kMi210, kMi300, kMi210}, 2);
  EXPECT_ERROR(Call(KvCache()), RFA_ERROR_WRONG_DEVICE, "device 1 (Fake GPU), a gfx942");
  EXPECT_CONTAINS(rfa_last_error(), "ROCR_VISIBLE_DEVICES=0,2");
  setenv("ROCR_VISIBLE_DEVICES", "GPU-1f,0,5", 1);
  EXPECT_ERROR(rfa_check_device(), RFA_ERROR_WRONG_DEVICE, "ROCR_VISIBLE_DEVICES=GPU-1f,5");
  setenv("HIP_VISIBLE_DEVICES", "2,1,0", 1);
  EXPECT_ERROR(rfa_check_device(), RFA_ERROR_WRONG_DEVICE, "HIP_VISIBLE_DEVICES=2,0");
  EXPECT_EQ(Fake().work_count, 0);
}

void ARuntimeTooOldForGfx950IsNamed() {
  Install({}, 0);
  EXPECT_ERROR(rfa_check_device(), RFA_ERROR_NO_DEVICE,
               "It is of ROCm 6.4, and a gfx950 (MI350, MI355) needs ROCm 7 or later");
  for (int version : {70'226'015, 100'200'000}) {
    Fake().runtime_version = version;
    EXPECT_ERROR(rfa_check_device(), RFA_ERROR_NO_DEVICE, "AMD GPU. Check that the amdgpu driver");
  }
}

void PropertiesAreReadOnceForEachDevice() {
  const rfa_kvcache_args decode = KvCache({1, 1, 32768, 8, 8});
  for (int round = 0; round < 2; ++round) {
    Fake().property_queries = 0;
    Install({kMi210, {"gfx90a", 8}, kIntegrated}, 0);
    EXPECT_EQ(PlanOf(decode).num_splits, 26);
    Fake().current_device = 1;
    EXPECT_EQ(PlanOf(decode).num_splits, 2);
    EXPECT_EQ(Call(decode), RFA_OK);
  }
  EXPECT_EQ(Fake().property_queries, 0);
}

void AFailedLaunchStopsTheCall() {
  Fake().work_count = 0;
  Fake().launch_error = 719;
  EXPECT_ERROR(Call(KvCache()), RFA_ERROR_HIP,
               "could not launch the kernel that checks cache_seqlens");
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
  AnEarlierGpuWithNoCodeIsNamed();
  ARuntimeTooOldForGfx950IsNamed();
  PropertiesAreReadOnceForEachDevice();
  AFailedLaunchStopsTheCall();
  EachThreadHasItsOwnMessage();
  return test_result();
}
