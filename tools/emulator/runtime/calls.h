// Follows the program's HIP calls. Every function that the runtime exports jumps through one table,
// however the program has found it, so the followed ones are replaced there.
#pragma once

#include <stdint.h>

// `inside` is an address in a library that has called hsa_init, which may not be the HIP runtime.
void FollowCalls(const void* inside);

// A thread's first HIP call may have passed the table before it was changed. If that call
// allocates, this notes the memory that it has got.
void AdoptAllocation(uint64_t address, uint64_t size);
