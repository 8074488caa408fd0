// The launcher of the backward pass. An edit recompiles all of its batches.

#ifndef KERNELS_PRIVATE_CK_LAUNCH_BACKWARD_H_
#define KERNELS_PRIVATE_CK_LAUNCH_BACKWARD_H_

#include "fmha_bwd.hpp"
#include "kernels/private/ck/launch.h"

namespace rfa {

// No kernel has a bias gradient, so CK's `dbias_ptr` carries the norms.
template <typename Kernel>
auto PlanBackward(const fmha_bwd_args& args) {
  auto plan = fmha_bwd_dq_dk_dv_create_kargs_and_grids<Kernel>(args);
  plan.template get<0>().value_norms = static_cast<const ValueNorms*>(args.dbias_ptr);
  return plan;
}

template <typename Gpus, typename Kernel>
int LaunchBackward(const fmha_bwd_args* args, void* stream) {
  return Launch<Gpus, Kernel>(PlanBackward<Kernel>(*args), stream);
}

}  // namespace rfa

#endif  // KERNELS_PRIVATE_CK_LAUNCH_BACKWARD_H_
