// Launchers for the forward and split-KV families. An edit recompiles all of their batches.

#ifndef KERNELS_PRIVATE_CK_LAUNCH_FORWARD_H_
#define KERNELS_PRIVATE_CK_LAUNCH_FORWARD_H_

#include "fmha_fwd.hpp"
#include "kernels/private/ck/launch.h"

namespace rfa {

template <typename Gpus, typename Kernel>
int LaunchForward(const fmha_fwd_args* args, void* stream) {
  return Launch<Gpus, Kernel>(fmha_fwd_create_kargs_and_grids<Kernel>(*args), stream);
}

// A split-KV instance is a template of <uneven splits, merged head groups>, up to four kernels.
// The even-split kernels need a cache that is exactly full, and dense calls fold head groups into
// the query length before they get here, so neither is compiled.
template <typename Gpus, template <bool, bool> class Instance>
int LaunchSplitKv(const fmha_fwd_splitkv_args* args, void* stream) {
  using Kernel = typename Instance<true, false>::fmha_kernel;
  using Pipeline = typename Kernel::FmhaPipeline;
  if constexpr (Kernel::kIsGroupMode && Pipeline::kQKHeaddim == 128 && !Kernel::kHasMask &&
                Kernel::BiasEnum == ck_tile::BlockAttentionBiasEnum::NO_BIAS) {
    // In group mode the merged kernel skips every block of rows but the first.
    const int group_size = args->nhead_q / args->nhead_k;
    if (args->max_seqlen_q == 1 && group_size > 1 && group_size <= Pipeline::kM0) {
      using Merged = typename Instance<true, true>::fmha_kernel;
      return Launch<Gpus, Merged>(fmha_fwd_splitkv_create_kargs_and_grids<Merged>(*args), stream);
    }
  }
  return Launch<Gpus, Kernel>(fmha_fwd_splitkv_create_kargs_and_grids<Kernel>(*args), stream);
}

}  // namespace rfa

#endif  // KERNELS_PRIVATE_CK_LAUNCH_FORWARD_H_
