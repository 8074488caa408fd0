#include "kernels/abi/plan.h"

#include "kernels/abi/error.h"

namespace rfa {
namespace {

constexpr int kWorkspaceAlignment = 16;

// Parts of an aligned workspace start on cache lines of their own.
constexpr int kPartAlignment = 256;

[[noreturn]] void FailMissing(const dispatch::Request& request,
                              const dispatch::Selection& selection) {
  Text additions;
  for (int i = 0; i < selection.missing_count; ++i) {
    const char* separator = i == 0 ? "" : i + 1 == selection.missing_count ? " and " : ", ";
    additions.Append("%s%s to %s", separator, selection.missing[i].value,
                     selection.missing[i].attribute);
  }
  Fail(RFA_ERROR_MISSING_INSTANCE,
       "this library was built without the %s kernel that this call needs (%s, head size %d): "
       "add %s in its flash_attention_library",
       dispatch::FamilyName(request.family), dispatch::DTypeName(request.dtype), request.head_dim,
       additions.c_str());
}

}  // namespace

const dispatch::Instance* Plan::Select(const dispatch::Request& request) {
  const dispatch::Library& library = dispatch::ThisLibrary();
  const dispatch::Selection selection = dispatch::Select(library, request);
  if (selection.unsupported != nullptr) Fail(RFA_ERROR_UNSUPPORTED, "%s", selection.unsupported);
  if (selection.instance == nullptr) FailMissing(request, selection);
  summary_.instances[summary_.num_instances++] =
      static_cast<int32_t>(selection.instance - library.instances.begin());
  return selection.instance;
}

void* Plan::Reserve(int64_t bytes) {
  const uintptr_t base = launch_ == nullptr ? 0 : reinterpret_cast<uintptr_t>(launch_->workspace);
  const uintptr_t address = base + summary_.workspace_size;
  summary_.workspace_size += RoundUp(bytes, kPartAlignment);
  return reinterpret_cast<void*>(address);
}

Rows Plan::ReserveRows(const char* name, Rows shape, int64_t longest) {
  // Heads lie outside rows, which keeps the span of one head as short as it can be.
  shape.row_stride = shape.head_dim;
  shape.head_stride = shape.length * shape.row_stride;
  shape.batch_stride = shape.batch > 1 ? shape.heads * shape.head_stride : 0;
  CheckAddressable(name, shape, longest);
  shape.data = Reserve(shape.batch * shape.heads * shape.head_stride * kElementBytes);
  return shape;
}

void Plan::CheckWorkspace() const {
  if (summary_.workspace_size == 0) return;
  const uint64_t given = launch_->workspace == nullptr ? 0 : launch_->workspace_size;
  if (given < summary_.workspace_size) {
    Fail(RFA_ERROR_WORKSPACE,
         "this call needs a workspace of %" PRIu64 " bytes, but launch.workspace has %" PRIu64
         ": get the size from the call's rfa_plan function",
         summary_.workspace_size, given);
  }
  if (reinterpret_cast<uintptr_t>(launch_->workspace) % kWorkspaceAlignment != 0) {
    Fail(RFA_ERROR_MISALIGNED,
         "launch.workspace is misaligned: its address %p must be a multiple of %d bytes",
         launch_->workspace, kWorkspaceAlignment);
  }
}

void Launch(const dispatch::Instance& instance, const void* ck_args, void* stream) {
  CheckHip(instance.launch(ck_args, stream), "launch", instance.name);
}

}  // namespace rfa
