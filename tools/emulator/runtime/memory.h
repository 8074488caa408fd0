#ifndef RULES_ROCM_TOOLS_EMULATOR_RUNTIME_MEMORY_H_
#define RULES_ROCM_TOOLS_EMULATOR_RUNTIME_MEMORY_H_

#include <stddef.h>

// Returns where this process can touch these bytes: `pointer` itself for host memory, and NULL
// for device memory that is not inside one allocation.
char* HostView(const void* pointer, size_t size);

// The server cannot see registered host memory, so kernels work on a copy of it.
void CopyRegisteredMemoryIn(void);
void CopyRegisteredMemoryOut(void);

#endif  // RULES_ROCM_TOOLS_EMULATOR_RUNTIME_MEMORY_H_
