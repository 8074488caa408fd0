// Code objects: those that a program's constructors register, and those that it loads itself.
#ifndef RULES_ROCM_TOOLS_EMULATOR_RUNTIME_MODULES_H_
#define RULES_ROCM_TOOLS_EMULATOR_RUNTIME_MODULES_H_

#include "tools/emulator/runtime/connection.h"

// A kernel that the server has loaded.
struct ihipModuleSymbol_t {
  struct ihipModuleSymbol_t* next;  // In its module.
  char* name;
  int device;
  uint64_t id;
  uint64_t arguments_size;  // Of the arguments in the source; the server adds the hidden ones.
  uint64_t argument_count;
  const struct Argument {
    uint32_t offset, size;
  }* arguments;
};

// Whether the handle is that of a loaded kernel.
int IsKernel(hipFunction_t kernel);

// Loads the kernel that was registered under this host function, for the current device.
hipError_t FindRegisteredKernel(hipFunction_t* kernel, const void* host_function);

// The first fat binary that was registered, or NULL.
const void* FirstRegisteredCode(void);

// The size of a code object or fat binary, from its own headers; 0 if it is neither.
uint64_t CodeSize(const void* code);

#endif  // RULES_ROCM_TOOLS_EMULATOR_RUNTIME_MODULES_H_
