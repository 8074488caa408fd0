// Counts, on the emulator, what a score modifier adds to a forward call's instructions.

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstdlib>

#include "rocm_flash_attention.h"

namespace {

constexpr int64_t kHeadDim = 128;

void Require(bool holds, const char* problem) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", problem);
  std::exit(1);
}

template <typename Function>
Function* Find(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  void* function = handle ? dlsym(handle, name) : nullptr;
  Require(function != nullptr, name);
  return reinterpret_cast<Function*>(function);
}

void* Zeros(size_t bytes) {
  void* data;
  Require(hipMalloc(&data, bytes) == hipSuccess && hipMemset(data, 0, bytes) == hipSuccess,
          "no memory");
  return data;
}

double Count(const char* library, int64_t length, rfa_mask mask, bool alibi) {
  const auto rows = [length] {
    return rfa_tensor{Zeros(length * kHeadDim * 2),
                      RFA_DTYPE_BF16,
                      4,
                      {1, length, 1, kHeadDim},
                      {0, kHeadDim, 0, 1}};
  };
  rfa_forward_args args{sizeof args, {nullptr, Zeros(1 << 16), 1 << 16}, rows(), rows(), rows(),
                        rows()};
  args.scores = {0.1f, 0, mask};
  if (alibi) args.scores.alibi_slopes = {Zeros(4), RFA_DTYPE_FP32, 1, {1}, {1}};
  const auto counter = Find<uint64_t()>("libamdhip64.so.6", "rulesRocmEmulatorInstructionCount");
  const uint64_t before = counter();
  const rfa_status status = Find<decltype(rfa_forward)>(library, "rfa_forward")(&args);
  Require(status == RFA_OK, Find<decltype(rfa_last_error)>(library, "rfa_last_error")());
  return counter() - before;
}

}  // namespace

int main(int, char** argv) {
  const char *built_in = argv[1], *identity = argv[2], *relative = argv[3];
  bool passes = true;
  for (const int64_t length : {256, 1000, 2048}) {
    for (const rfa_mask mask : {RFA_MASK_NONE, RFA_MASK_CAUSAL}) {
      const double over_plain =
          Count(identity, length, mask, false) / Count(built_in, length, mask, false);
      const double over_alibi =
          Count(relative, length, mask, false) / Count(built_in, length, mask, true);
      std::printf("length %4ld, %s: identity / plain %.3f, relative position / ALiBi %.3f\n",
                  length, mask == RFA_MASK_NONE ? "no mask" : "causal ", over_plain, over_alibi);
      passes &= over_plain <= 1.05 && over_alibi <= 1.05;
    }
  }
  return passes ? 0 : 1;
}
