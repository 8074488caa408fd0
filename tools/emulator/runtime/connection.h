// The line to the emulator's server, which owns device memory and runs kernels.
// //tools/emulator/internal/protocol is the other end, and describes each operation.
#ifndef RULES_ROCM_TOOLS_EMULATOR_RUNTIME_CONNECTION_H_
#define RULES_ROCM_TOOLS_EMULATOR_RUNTIME_CONNECTION_H_

#include <hip/hip_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

enum Operation {
  kStart,
  kAllocate,
  kFree,
  kLocate,
  kMemoryInfo,
  kLoadModule,
  kUnloadModule,
  kFindKernel,
  kFindVariable,
  kLaunch,
};

enum MemoryKind { kDeviceMemory, kHostMemory, kManagedMemory, kRegisteredMemory };

enum { kMaxDevices = 8, kMessageWords = 8 };

struct Message {
  uint64_t code;  // An Operation in a request, a hipError_t in a reply.
  uint64_t words[kMessageWords];
  uint64_t payload_size;
  const void* payload;  // A reply's is the caller's to free.
};

struct Machine {
  char target[64];  // Such as "gfx90a:sramecc+:xnack-".
  int device_count;
  uint64_t arena_size;
  char* arena;         // All device memory, as this process may touch it.
  char* device_arena;  // Where device pointers point. Touching it here is a crash, as with a GPU.
};

// Starts the server if it is not running.
const struct Machine* TheMachine(void);

// Sends a request and waits for the reply.
struct Message Call(struct Message request);

// One recursive lock for all of the library's state. Every HIP function holds it.
void Lock(void);
void Unlock(int* unused);
#define LOCKED() __attribute__((cleanup(Unlock), unused)) int held = (Lock(), 0)

// Prints the message and ends the process.
__attribute__((noreturn, format(printf, 1, 2))) void Die(const char* format, ...);

// calloc that cannot fail.
void* NewZeroed(size_t size);

#endif  // RULES_ROCM_TOOLS_EMULATOR_RUNTIME_CONNECTION_H_
