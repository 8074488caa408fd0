// Managed memory. The runtime maps it, and hands it to the driver by giving it attributes.
#include "tools/emulator/runtime/managed.h"

#include <string.h>
#include <sys/mman.h>

#include "tools/emulator/runtime/calls.h"
#include "tools/emulator/runtime/copies.h"
#include "tools/emulator/runtime/guards.h"
#include "tools/emulator/runtime/imports.h"
#include "tools/emulator/runtime/process.h"
#include "tools/emulator/runtime/server.h"

struct Attribute {
  uint64_t name, value;
};

int UnmapManaged(void* address, size_t size) {
  ASK(NULL, kUnmanage, (uintptr_t)address);  // It is refused for any other memory.
  return munmap(address, size);
}

// From ROCm 7 on, the runtime writes all of a __managed__ variable's first value before it hands
// the memory over. Swapping hides that from mincore, but not from reading.
static int HoldsData(const char* address) {
  static const char zeros[4096];
  unsigned char resident;
  if (mincore((void*)address, 1, &resident) != 0) return 1;
  return resident & 1 || memcmp(address, zeros, sizeof zeros) != 0;
}

Status hsa_amd_svm_attributes_set(void* address, size_t size, const struct Attribute* attributes,
                                  size_t count) {
  struct Header reply = CallToAllocate((struct Message){
      {kManage, {(uintptr_t)address, size, HoldsData(address)}, count * sizeof *attributes},
      attributes});
  RETURN_UNLESS_SUCCESS(reply.code);
  // The runtime frees it with munmap, of which only a driver in the kernel would hear.
  if (reply.words[0]) RedirectImport(__builtin_return_address(0), "munmap", (void*)UnmapManaged);
  if (reply.words[1] && mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                             machine.arena_file, reply.words[1]) == MAP_FAILED) {
    Die("cannot map managed memory: %m");
  }
  if (reply.words[0]) {
    AdoptAllocation((uintptr_t)address, size);
    StartGuarding();
  }
  return kSuccess;
}

Status hsa_amd_svm_attributes_get(void* address, size_t size, struct Attribute* attributes,
                                  size_t count) {
  return AskForPayload(
      attributes,
      (struct Message){{kManagedInfo, {(uintptr_t)address, size}, count * sizeof *attributes},
                       attributes});
}

Status hsa_amd_svm_prefetch_async(void* address, size_t size, Handle agent, uint32_t count,
                                  const Handle* after, Handle completion) {
  enum { kPrefetchLocation = 5 };
  RETURN_UNLESS_SUCCESS(
      hsa_amd_svm_attributes_set(address, size, &(struct Attribute){kPrefetchLocation, agent}, 1));
  return StartCopy((struct Block){0}, count, after, completion);
}
