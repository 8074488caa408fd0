// Memory pools, and the program's own memory when it is pinned.
#include <string.h>

#include "tools/emulator/runtime/calls.h"
#include "tools/emulator/runtime/server.h"

Status hsa_amd_agent_iterate_memory_pools(Handle agent, Status (*visit)(Handle, void*),
                                          void* data) {
  struct Header pools = Call((struct Message){{kListPools, {agent}}}).header;
  for (size_t i = 0; i < sizeof pools.words / sizeof(Handle) && pools.words[i]; ++i) {
    RETURN_UNLESS_SUCCESS(visit(pools.words[i], data));
  }
  return kSuccess;
}

Status hsa_amd_memory_pool_get_info(Handle pool, uint32_t attribute, void* value) {
  return QUERY(value, kPoolInfo, pool, attribute);
}

Status hsa_amd_agent_memory_pool_get_info(Handle agent, Handle pool, uint32_t attribute,
                                          void* value) {
  return QUERY(value, kLinkInfo, agent, pool, attribute);
}

Status hsa_amd_memory_pool_allocate(Handle pool, size_t size, uint32_t flags, void** address) {
  struct Header reply = CallToAllocate((struct Message){{kAllocate, {pool, size}}});
  RETURN_UNLESS_SUCCESS(reply.code);
  *address = (void*)reply.words[0];
  AdoptAllocation(reply.words[0], size);
  return kSuccess;
}

Status hsa_amd_memory_pool_free(void* address) {
  return address ? ASK(NULL, kFree, (uintptr_t)address) : kSuccess;
}

Status hsa_amd_agents_allow_access(uint32_t count, const Handle* agents, const uint32_t* flags,
                                   const void* address) {
  return Call(
             (struct Message){{kAllowAccess, {(uintptr_t)address}, count * sizeof *agents}, agents})
      .header.code;
}

Status hsa_amd_memory_lock_to_pool(void* address, size_t size, const Handle* agents, int count,
                                   Handle pool, uint32_t flags, void** for_agents) {
  RETURN_UNLESS_SUCCESS(CallToAllocate((struct Message){{kPin, {(uintptr_t)address, size}}}).code);
  AdoptAllocation((uintptr_t)address, size);
  *for_agents = address;
  return kSuccess;
}

Status hsa_amd_memory_unlock(void* address) { return ASK(NULL, kUnpin, (uintptr_t)address); }

// The caller's record starts with its size, which grows from release to release.
Status hsa_amd_pointer_info(const void* address, uint32_t* info, void* (*allocate)(size_t),
                            uint32_t* agent_count, Handle** agents) {
  char known[256] = {0};
  if (*info <= sizeof *info || *info > sizeof known || agent_count) return kInvalidArgument;
  RETURN_UNLESS_SUCCESS(QUERY(known, kPointerInfo, (uintptr_t)address));
  memcpy(info + 1, known, *info - sizeof *info);
  return kSuccess;
}
