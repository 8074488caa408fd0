#include "kernels/abi/device.h"

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include "kernels/abi/error.h"
#include "kernels/private/ck/dispatch.h"
#include "rocm_toolchain/stub/binding.h"

namespace rfa {
namespace {

// Devices past this many still work, but are looked up on every call.
constexpr int kCachedDevices = 256;

// Zero until the device has been found usable.
std::atomic<Device> known_devices[kCachedDevices];

// A runtime before ROCm 7 leaves a gfx950 out of its count. Empty for a later one.
Text OldRuntimeAdvice() {
  Text advice;
  int version = 0;
  if (hipRuntimeGetVersion(&version) == hipSuccess && version < 70'000'000) {
    advice.Append("It is of ROCm %d.%d, and a gfx950 (MI350, MI355) needs ROCm 7 or later",
                  version / 10'000'000, version / 100'000 % 100);
  }
  return advice;
}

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
    const Text advice = OldRuntimeAdvice();
    Fail(RFA_ERROR_NO_DEVICE,
         "no device: the HIP runtime sees no AMD GPU. %s%s that the amdgpu driver is loaded, that "
         "this user can open /dev/kfd and /dev/dri, and that HIP_VISIBLE_DEVICES and "
         "ROCR_VISIBLE_DEVICES do not hide the GPU",
         advice.c_str(), advice.empty() ? "Check" : ". For another GPU, check");
  }
  CheckHip(error, "get", "the current device");
  return ordinal;
}

template <typename Names>
bool Contains(const Names& names, const char* name) {
  return std::any_of(names.begin(), names.end(),
                     [name](const char* each) { return strcmp(each, name) == 0; });
}

struct Gpu {
  Text product;
  Text arch;
  int compute_units;

  bool HasCode() const { return Contains(dispatch::ThisLibrary().archs, arch.c_str()); }
};

Gpu Describe(int ordinal) {
  hipDeviceProp_t properties{};
  CheckHip(hipGetDeviceProperties(&properties, ordinal), "get", "the device's properties");
  Gpu gpu{{}, {}, std::max(properties.multiProcessorCount, 1)};
  gpu.product.Append("%.255s", properties.name);
  // Target features follow the name, as in "gfx90a:sramecc+:xnack-".
  gpu.arch.Append("%.*s", static_cast<int>(strcspn(properties.gcnArchName, ":")),
                  properties.gcnArchName);
  return gpu;
}

int DeviceCount() {
  int count = 0;
  CheckHip(hipGetDeviceCount(&count), "count", "the devices");
  return count;
}

// The variable whose entries HIP's ordinals count, if it is set.
const char* VisibleDevicesVariable() {
  for (const char* name : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    if (getenv(name)) return name;
  }
  return "ROCR_VISIBLE_DEVICES";
}

// Says how to leave only the GPUs that this library has code for.
Text HidingAdvice() {
  const char* variable = VisibleDevicesVariable();
  const char* value = getenv(variable);
  std::string_view entries = value ? value : "";
  Text kept;
  for (int ordinal = 0, count = DeviceCount(); ordinal < count; ++ordinal) {
    const std::string_view entry = entries.substr(0, entries.find(','));
    entries.remove_prefix(std::min(entry.size() + 1, entries.size()));
    if (!Describe(ordinal).HasCode()) continue;
    if (!kept.empty()) kept.Append(",");
    if (value) {
      kept.Append("%.*s", static_cast<int>(entry.size()), entry.data());
    } else {
      kept.Append("%d", ordinal);
    }
  }
  Text advice;
  advice.Append("hide that GPU with %s=%s", variable, kept.c_str());
  if (strcmp(variable, "ROCR_VISIBLE_DEVICES") != 0) {
    advice.Append(" (or unset that, and use ROCR_VISIBLE_DEVICES)");
  }
  return advice;
}

bool ALaterDeviceHasCode(int ordinal) {
  for (int later = ordinal + 1, count = DeviceCount(); later < count; ++later) {
    if (Describe(later).HasCode()) return true;
  }
  return false;
}

[[noreturn]] void FailForLackOfCode(int ordinal, const Gpu& gpu) {
  const char* arch = gpu.arch.c_str();
  Text fix;
  if (Contains(dispatch::ThisLibrary().possible_archs, arch)) {
    fix.Append("add \"%s\" to archs of its flash_attention_library", arch);
  } else {
    fix.Append(
        "these kernels exist only for the MI100 and later, and for RDNA 3 and 4, so use another "
        "GPU");
  }
  if (ALaterDeviceHasCode(ordinal)) {
    fix.Append(". To use a later device, %s", HidingAdvice().c_str());
  } else if (Contains(dispatch::ThisLibrary().archs, "gfx950")) {
    const Text advice = OldRuntimeAdvice();
    if (!advice.empty()) fix.Append(". The HIP runtime may not see every GPU. %s", advice.c_str());
  }
  Fail(RFA_ERROR_WRONG_DEVICE, "device %d (%s) is a %s, but this library was built for %s: %s",
       ordinal, gpu.product.c_str(), arch, Architectures(), fix.c_str());
}

Device LookUp(int ordinal) {
  const Gpu gpu = Describe(ordinal);
  if (!gpu.HasCode()) FailForLackOfCode(ordinal, gpu);
  // The runtime gives a fat binary to its devices in order, and stops at the first that has no code
  // in it. A launch on a later one fails in ROCm 6, and crashes in ROCm 7.
  for (int before = 0; before < ordinal; ++before) {
    const Gpu earlier = Describe(before);
    if (earlier.HasCode()) continue;
    Fail(RFA_ERROR_WRONG_DEVICE,
         "HIP loads none of this library's kernels on device %d, a %s, because the library has no "
         "code for device %d (%s), a %s, which comes before it: %s",
         ordinal, gpu.arch.c_str(), before, earlier.product.c_str(), earlier.arch.c_str(),
         HidingAdvice().c_str());
  }
  return {gpu.compute_units, dispatch::GpusOf(gpu.arch.c_str())};
}

}  // namespace

Device CurrentDevice() {
  const int ordinal = CurrentOrdinal();
  if (ordinal < 0 || ordinal >= kCachedDevices) return LookUp(ordinal);
  Device device = known_devices[ordinal].load(std::memory_order_relaxed);
  if (device.compute_units == 0) {
    device = LookUp(ordinal);
    known_devices[ordinal].store(device, std::memory_order_relaxed);
  }
  return device;
}

dispatch::Gpus CurrentGpus() {
  const auto& archs = dispatch::ThisLibrary().archs;  // Sorted, so each family's lie together.
  const dispatch::Gpus first = dispatch::GpusOf(archs[0]);
  return first == dispatch::GpusOf(archs[archs.size - 1]) ? first : CurrentDevice().gpus;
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
