// The copy engines.
#include "tools/emulator/runtime/copies.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "tools/emulator/runtime/call_log.h"
#include "tools/emulator/runtime/process.h"
#include "tools/emulator/runtime/signals.h"

Status StartCopy(struct Block block, uint32_t count, const Handle* after, Handle completion) {
  size_t size = sizeof block + count * sizeof *after;
  struct Block* payload = NewZeroed(size);
  *payload = block;
  if (count) memcpy(payload + 1, after, count * sizeof *after);
  Status status =
      Call((struct Message){{kCopy, {completion, current_call}, size}, payload}).header.code;
  free(payload);
  return status;
}

Status hsa_amd_memory_async_copy(void* to, Handle to_agent, const void* from, Handle from_agent,
                                 size_t size, uint32_t count, const Handle* after,
                                 Handle completion) {
  struct Block row = {
      .to = (uintptr_t)to, .from = (uintptr_t)from, .width = size, .height = 1, .depth = 1};
  return StartCopy(row, count, after, completion);
}

Status hsa_amd_memory_async_copy_on_engine(void* to, Handle to_agent, const void* from,
                                           Handle from_agent, size_t size, uint32_t count,
                                           const Handle* after, Handle completion, uint32_t engine,
                                           bool forced) {
  return hsa_amd_memory_async_copy(to, to_agent, from, from_agent, size, count, after, completion);
}

struct Pitched {
  uint64_t base, row, slice;
};

static uint64_t Corner(const struct Pitched* p, const uint32_t at[3]) {
  return p->base + at[0] + at[1] * p->row + at[2] * p->slice;
}

Status hsa_amd_memory_async_copy_rect(const struct Pitched* to, const uint32_t to_corner[3],
                                      const struct Pitched* from, const uint32_t from_corner[3],
                                      const uint32_t size[3], Handle agent, uint32_t direction,
                                      uint32_t count, const Handle* after, Handle completion) {
  struct Block block = {Corner(to, to_corner),
                        to->row,
                        to->slice,
                        Corner(from, from_corner),
                        from->row,
                        from->slice,
                        size[0],
                        size[1],
                        size[2]};
  return StartCopy(block, count, after, completion);
}

Status hsa_memory_copy(void* to, const void* from, size_t size) {
  Handle done;
  RETURN_UNLESS_SUCCESS(hsa_signal_create(1, 0, NULL, &done));
  Status status = hsa_amd_memory_async_copy(to, 0, from, 0, size, 0, NULL, done);
  if (status == kSuccess) hsa_signal_wait_scacquire(done, kEqual, 0, UINT64_MAX, 0);
  hsa_signal_destroy(done);
  return status;
}

// Both engines are always free.
Status hsa_amd_memory_copy_engine_status(Handle to, Handle from, uint32_t* engines) {
  *engines = 3;
  return kSuccess;
}

Status hsa_amd_memory_get_preferred_copy_engine(Handle to, Handle from, uint32_t* engines) {
  return hsa_amd_memory_copy_engine_status(to, from, engines);
}
