// Objects that the program holds by pointer, so that a stale or made-up one is an error.
#ifndef RULES_ROCM_TOOLS_EMULATOR_RUNTIME_HANDLES_H_
#define RULES_ROCM_TOOLS_EMULATOR_RUNTIME_HANDLES_H_

#include <stddef.h>

// A map from pointers to objects. Zeroed, it is empty. The caller holds the lock.
struct Handles {
  void* root;
};

// Adds and returns a zeroed object, under `key`, or under its own address if that is NULL.
void* AddHandle(struct Handles* handles, const void* key, size_t size);

// Returns NULL if there is none.
void* FindHandle(const struct Handles* handles, const void* key);

// Frees the object. Returns whether there was one.
int RemoveHandle(struct Handles* handles, const void* key);

#endif  // RULES_ROCM_TOOLS_EMULATOR_RUNTIME_HANDLES_H_
