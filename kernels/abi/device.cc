#include "kernels/abi/device.h"

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <initializer_list>

#include "kernels/abi/error.h"
#include "kernels/private/dispatch.h"
#include "rocm_toolchain/runtime/runtime_loader.h"

namespace rfa {
namespace {

// Devices past this many still work, but are looked up on every call.
constexpr int kCachedDevices = 256;

// Zero until the device has been found usable.
std::atomic<int> known_compute_units[kCachedDevices];

int CurrentOrdinal() {
  int ordinal = 0;
  const hipError_t error = hipGetDevice(&ordinal);
  if (error == hipSuccess) return ordinal;
  if (const char* reason = rules_rocm_hip_load_error()) {
    Fail(RFA_ERROR_NO_RUNTIME, "%s", reason);
  }
  // Runtimes differ in what hipGetDevice says on a machine with no GPU.
  int count = 0;
  const hipError_t count_error = hipGetDeviceCount(&count);
  if (count_error == hipErrorNoDevice || (count_error == hipSuccess && count == 0)) {
    Fail(RFA_ERROR_NO_DEVICE,
         "no device: the HIP runtime sees no AMD GPU. Check that the amdgpu driver is loaded, that "
         "this user can open /dev/kfd and /dev/dri, and that HIP_VISIBLE_DEVICES and "
         "ROCR_VISIBLE_DEVICES do not hide the GPU");
  }
  CheckHip(error, "get", "the current device");
  return ordinal;
}

template <typename Names>
bool Contains(const Names& names, const char* name) {
  return std::any_of(names.begin(), names.end(),
                     [name](const char* each) { return strcmp(each, name) == 0; });
}

void CheckArchitecture(int ordinal, const char* product, const char* arch) {
  if (Contains(dispatch::ThisLibrary().archs, arch)) return;
  Text fix;
  if (Contains(std::initializer_list<const char*>{"gfx90a", "gfx942", "gfx950"}, arch)) {
    fix.Append("add \"%s\" to archs of its flash_attention_library", arch);
  } else {
    fix.Append("these kernels exist only for gfx90a, gfx942 and gfx950, so use another GPU");
  }
  Fail(RFA_ERROR_WRONG_DEVICE, "device %d (%.255s) is a %s, but this library was built for %s: %s",
       ordinal, product, arch, Architectures(), fix.c_str());
}

int LookUpComputeUnits(int ordinal) {
  hipDeviceProp_t properties{};
  CheckHip(hipGetDeviceProperties(&properties, ordinal), "get", "the device's properties");
  // Target features follow the name, as in "gfx90a:sramecc+:xnack-".
  Text arch;
  arch.Append("%.*s", static_cast<int>(strcspn(properties.gcnArchName, ":")),
              properties.gcnArchName);
  CheckArchitecture(ordinal, properties.name, arch.c_str());
  return std::max(properties.multiProcessorCount, 1);
}

}  // namespace

Device CurrentDevice() {
  const int ordinal = CurrentOrdinal();
  if (ordinal < 0 || ordinal >= kCachedDevices) return {LookUpComputeUnits(ordinal)};
  int compute_units = known_compute_units[ordinal].load(std::memory_order_relaxed);
  if (compute_units == 0) {
    compute_units = LookUpComputeUnits(ordinal);
    known_compute_units[ordinal].store(compute_units, std::memory_order_relaxed);
  }
  return {compute_units};
}

const char* Architectures() {
  static const Text joined = [] {
    Text text;
    for (const char* arch : dispatch::ThisLibrary().archs) {
      text.Append("%s%s", text.empty() ? "" : ",", arch);
    }
    return text;
  }();
  return joined.c_str();
}

}  // namespace rfa
