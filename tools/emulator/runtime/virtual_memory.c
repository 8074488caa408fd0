// Memory of which the addresses and the storage are got in separate steps.
#include <sys/mman.h>

#include "tools/emulator/runtime/managed.h"
#include "tools/emulator/runtime/server.h"

// The wanted address is only a hint, in the real driver too.
Status hsa_amd_vmem_address_reserve_align(void** address, size_t size, uint64_t wanted,
                                          uint64_t alignment, uint64_t flags) {
  enum { kForManagedMemory = 1 };
  if (!(flags & kForManagedMemory)) return ASK(address, kReserve, size, alignment);
  *address =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return *address == MAP_FAILED ? kOutOfResources : kSuccess;
}

Status hsa_amd_vmem_address_reserve(void** address, size_t size, uint64_t wanted, uint64_t flags) {
  return hsa_amd_vmem_address_reserve_align(address, size, wanted, 0, flags);
}

Status hsa_amd_vmem_address_free(void* address, size_t size) {
  if (IsDeviceAddress(address)) return ASK(NULL, kUnreserve, (uintptr_t)address);
  return UnmapManaged(address, size) == 0 ? kSuccess : kInvalidAllocation;
}

Status hsa_amd_vmem_handle_create(Handle pool, size_t size, uint32_t type, uint64_t flags,
                                  Handle* handle) {
  return ASK(handle, kCreateHandle, pool, size);
}

Status hsa_amd_vmem_retain_alloc_handle(Handle* handle, void* address) {
  return ASK(handle, kRetainHandle, (uintptr_t)address);
}

Status hsa_amd_vmem_handle_release(Handle handle) { return ASK(NULL, kReleaseHandle, handle); }

Status hsa_amd_vmem_map(void* address, size_t size, size_t offset, Handle handle, uint64_t flags) {
  return CallToAllocate((struct Message){{kMap, {(uintptr_t)address, size, offset, handle}}}).code;
}

Status hsa_amd_vmem_unmap(void* address, size_t size) {
  return ASK(NULL, kUnmap, (uintptr_t)address, size);
}

struct Access {
  uint32_t permissions;
  Handle agent;
};

Status hsa_amd_vmem_set_access(void* address, size_t size, const struct Access* access,
                               size_t count) {
  for (size_t i = 0; i < count; ++i) {
    RETURN_UNLESS_SUCCESS(
        ASK(NULL, kSetAccess, (uintptr_t)address, size, access[i].agent, access[i].permissions));
  }
  return kSuccess;
}

Status hsa_amd_vmem_get_access(void* address, uint32_t* permissions, Handle agent) {
  uint64_t word;
  RETURN_UNLESS_SUCCESS(ASK(&word, kGetAccess, (uintptr_t)address, agent));
  *permissions = word;
  return kSuccess;
}
