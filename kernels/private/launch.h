// Launches one CK kernel. Every kernel batch includes this file, so an edit recompiles them all.

#ifndef KERNELS_PRIVATE_LAUNCH_H_
#define KERNELS_PRIVATE_LAUNCH_H_

#include <hip/hip_runtime.h>

#include "ck_tile/core.hpp"
#include "ck_tile/host/kernel_launch.hpp"

namespace rfa {

// `plan` is the pair of kernel arguments and grid that CK's *_create_kargs_and_grids return.
// CK's own launcher throws, and reads the thread's last error, which may be the caller's.
template <typename Kernel, typename Plan>
int Launch(Plan plan, void* stream) {
  auto [arguments, grid] = plan;
  constexpr dim3 block = Kernel::BlockSize();
  const auto entry = ck_tile::kentry<block.x, Kernel::kBlockPerCu, Kernel, decltype(arguments)>;
  void* parameters[] = {&arguments};
  return hipLaunchKernel(reinterpret_cast<const void*>(entry), grid, block, parameters, 0,
                         static_cast<hipStream_t>(stream));
}

}  // namespace rfa

#endif  // KERNELS_PRIVATE_LAUNCH_H_
