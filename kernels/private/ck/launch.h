// Launches one CK kernel. Every kernel batch includes this file, so an edit recompiles them all.

#ifndef KERNELS_PRIVATE_CK_LAUNCH_H_
#define KERNELS_PRIVATE_CK_LAUNCH_H_

#include <hip/hip_runtime.h>

#include <type_traits>

#include "ck_tile/core.hpp"
#include "ck_tile/host/kernel_launch.hpp"

namespace rfa {

// The host sees a kernel's threads as if its waves had 64 lanes. CK's BlockSize would ask the
// runtime for the device's properties at every launch.
template <typename Gpus, typename Kernel>
inline constexpr int kThreadsOfWaves =
    Kernel::kBlockSize / (std::is_same_v<Gpus, ck_tile::gfx12_t> ? 2 : 1);

// `Gpus` is CK's tag for a family of GPUs, which keeps the symbols of their kernels apart. `plan`
// is the pair of kernel arguments and grid that CK's *_create_kargs_and_grids return. CK's own
// launcher throws, and reads the thread's last error, which may be the caller's.
template <typename Gpus, typename Kernel, int kThreads = kThreadsOfWaves<Gpus, Kernel>,
          typename Plan>
int Launch(Plan plan, void* stream) {
  auto [arguments, grid] = plan;
  const auto entry = ck_tile::kentry<Gpus, Kernel::kBlockPerCu, Kernel, decltype(arguments)>;
  void* parameters[] = {&arguments};
  return hipLaunchKernel(reinterpret_cast<const void*>(entry), grid, dim3(kThreads), parameters, 0,
                         static_cast<hipStream_t>(stream));
}

}  // namespace rfa

#endif  // KERNELS_PRIVATE_CK_LAUNCH_H_
