// What one call will run, and the workspace that it needs.

#ifndef KERNELS_ABI_PLAN_H_
#define KERNELS_ABI_PLAN_H_

#include <cstdint>

#include "kernels/abi/rows.h"
#include "kernels/abi/tensor.h"
#include "kernels/include/rocm_flash_attention.h"
#include "kernels/private/ck/dispatch.h"

namespace rfa {

// Planning and running share one path, so they cannot disagree: a call is prepared against a Plan,
// and is then either reported or, once the workspace has been checked, run.
class Plan {
 public:
  // `launch` is null for a call that will only be reported.
  explicit Plan(const rfa_launch* launch) : launch_(launch) {}

  TensorChecker checker() const { return TensorChecker(launch_ != nullptr); }
  void* stream() const { return launch_->stream; }

  // Picks the request's instance, or fails with the attributes to add.
  const dispatch::Instance* Select(const dispatch::Request& request);

  // Sets aside part of the workspace. The address is good only after CheckWorkspace.
  void* Reserve(int64_t bytes);

  template <typename Element>
  Element* ReserveArray(int64_t count) {
    return static_cast<Element*>(Reserve(count * sizeof(Element)));
  }

  // The same, for a tensor with the sizes of `shape`.
  Rows ReserveRows(const char* name, Rows shape, int64_t longest);

  void set_num_splits(int num_splits) { summary_.num_splits = num_splits; }

  void CheckWorkspace() const;
  const rfa_plan& summary() const { return summary_; }

 private:
  const rfa_launch* launch_;
  rfa_plan summary_{sizeof(rfa_plan), 0, 1, 0, {}};
};

// Queues an instance; `ck_args` points to its CK struct.
void Launch(const dispatch::Instance& instance, const void* ck_args, void* stream);

}  // namespace rfa

#endif  // KERNELS_ABI_PLAN_H_
