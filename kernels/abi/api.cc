// The exported functions: struct versions, the order of checks, and the exception boundary.

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "kernels/abi/calls.h"
#include "kernels/abi/device.h"
#include "kernels/abi/error.h"
#include "kernels/abi/overlap.h"
#include "kernels/include/rocm_flash_attention.h"

namespace rfa {
namespace {

// Far more than any struct will hold; a larger struct_size was never set.
constexpr uint64_t kMaxStructSize = 1 << 14;

template <typename Struct>
void CheckStructSize(const char* name, const Struct* given, size_t least) {
  RFA_REQUIRE(given != nullptr, "%s is NULL", name);
  RFA_REQUIRE(given->struct_size >= least && given->struct_size <= kMaxStructSize,
              "%s->struct_size is %" PRIu64 ": set it to the struct's sizeof, at least %zu", name,
              given->struct_size, least);
}

// A caller with a newer header is served as long as it uses none of the newer fields. One with the
// first release's header has no field from `sinks` on.
template <typename Args>
Args Read(const Args* given) {
  CheckStructSize("args", given, offsetof(Args, sinks));
  const size_t known = std::min<size_t>(given->struct_size, sizeof(Args));
  const char* bytes = reinterpret_cast<const char*>(given);
  const char* end = bytes + given->struct_size;
  const char* set = std::find_if(bytes + known, end, [](char byte) { return byte != 0; });
  if (set != end) {
    Fail(
        RFA_ERROR_UNSUPPORTED,
        "args sets a field at byte %td, but this library knows only the first %zu: use a newer one",
        set - bytes, sizeof(Args));
  }
  Args args{};
  memcpy(&args, given, known);
  return args;
}

template <typename Body>
rfa_status Guard(const Body& body) noexcept {
  try {
    body();
    return RFA_OK;
  } catch (...) {
    return StatusOfCurrentException();
  }
}

// Nothing is queued until every check has passed.
template <typename Args>
rfa_status Execute(const Args* given) noexcept {
  return Guard([given] {
    const Args args = Read(given);
    Plan plan(&args.launch);
    const auto call = Prepare(args, plan);
    CurrentDevice();
    plan.CheckWorkspace();
    CheckOverlap(args, plan.summary().workspace_size);
    Run(call, plan.stream());
  });
}

template <typename Args>
rfa_status Report(const Args* given, rfa_plan* report) noexcept {
  return Guard([given, report] {
    CheckStructSize("plan", report, sizeof(rfa_plan));
    Plan plan(nullptr);
    Prepare(Read(given), plan);
    CurrentDevice();
    const uint64_t struct_size = report->struct_size;
    memset(report, 0, struct_size);
    *report = plan.summary();
    report->struct_size = struct_size;
  });
}

}  // namespace
}  // namespace rfa

rfa_status rfa_forward(const rfa_forward_args* args) { return rfa::Execute(args); }
rfa_status rfa_backward(const rfa_backward_args* args) { return rfa::Execute(args); }
rfa_status rfa_kvcache(const rfa_kvcache_args* args) { return rfa::Execute(args); }

rfa_status rfa_plan_forward(const rfa_forward_args* args, rfa_plan* plan) {
  return rfa::Report(args, plan);
}

rfa_status rfa_plan_backward(const rfa_backward_args* args, rfa_plan* plan) {
  return rfa::Report(args, plan);
}

rfa_status rfa_plan_kvcache(const rfa_kvcache_args* args, rfa_plan* plan) {
  return rfa::Report(args, plan);
}

rfa_status rfa_check_device() { return rfa::Guard(rfa::CurrentDevice); }

const char* rfa_architectures() { return rfa::Architectures(); }

int32_t rfa_instance_count() {
  return static_cast<int32_t>(rfa::dispatch::ThisLibrary().instances.size);
}

const char* rfa_instance_name(int32_t index) {
  if (index < 0 || index >= rfa_instance_count()) return nullptr;
  return rfa::dispatch::ThisLibrary().instances[index].name;
}
