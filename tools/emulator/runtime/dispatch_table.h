// The HIP runtime's table of its own functions. Its order is fixed, and releases only add to it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct DispatchTable {
  void** slots;
  int count;
  const char* (*name_of_call)(uint32_t id);
  void (*set_tracer)(int (*)(uint32_t domain, uint32_t id, void* details));
};

// Looks in the library that holds an address. It leaves `table` alone if that has none.
bool FindDispatchTable(const void* inside, struct DispatchTable* table);
