// Modules that a program loads itself.
#include "tools/emulator/runtime/modules.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/emulator/runtime/devices.h"
#include "tools/emulator/runtime/handles.h"
#include "tools/emulator/runtime/status.h"

static const uint64_t kMaxCodeSize = UINT64_C(2) << 30;

struct ihipModule_t {
  int device;
  uint64_t id;
  hipFunction_t kernels;
};

static struct Handles modules, kernels;

int IsKernel(hipFunction_t kernel) { return FindHandle(&kernels, kernel) != NULL; }

static hipError_t Load(hipModule_t* module, const void* code, uint64_t size) {
  LOCKED();
  REQUIRE(size > 0 && size <= kMaxCodeSize, hipErrorInvalidImage);
  struct Message reply = Call((struct Message){kLoadModule, {CurrentDevice()}, size, code});
  TRY(reply.code);
  *module = AddHandle(&modules, NULL, sizeof **module);
  **module = (struct ihipModule_t){CurrentDevice(), reply.words[0]};
  return hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* code) {
  REQUIRE(module && code, hipErrorInvalidValue);
  return Load(module, code, CodeSize(code));
}

hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  REQUIRE(module && path, hipErrorInvalidValue);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  REQUIRE(file >= 0, hipErrorFileNotFound);
  struct stat status;
  void* code = fstat(file, &status) ? MAP_FAILED
                                    : mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  REQUIRE(code != MAP_FAILED, hipErrorInvalidImage);
  hipError_t error = Load(module, code, status.st_size);
  munmap(code, status.st_size);
  return error;
}

hipError_t hipModuleUnload(hipModule_t module) {
  LOCKED();
  REQUIRE(FindHandle(&modules, module), hipErrorInvalidHandle);
  Call((struct Message){kUnloadModule, {module->id}});
  while (module->kernels) {
    hipFunction_t kernel = module->kernels;
    module->kernels = kernel->next;
    free(kernel->name);
    free((void*)kernel->arguments);
    RemoveHandle(&kernels, kernel);
  }
  RemoveHandle(&modules, module);
  return hipSuccess;
}

static struct Message FindByName(enum Operation operation, hipModule_t module, const char* name) {
  if (!name) return (struct Message){hipErrorInvalidValue};
  if (!FindHandle(&modules, module)) return (struct Message){hipErrorInvalidHandle};
  return Call((struct Message){operation, {module->id}, strlen(name), name});
}

hipError_t hipModuleGetFunction(hipFunction_t* kernel, hipModule_t module, const char* name) {
  LOCKED();
  REQUIRE(kernel && name, hipErrorInvalidValue);
  REQUIRE(FindHandle(&modules, module), hipErrorInvalidHandle);
  for (*kernel = module->kernels; *kernel; *kernel = (*kernel)->next) {
    if (strcmp((*kernel)->name, name) == 0) return hipSuccess;
  }
  struct Message reply = FindByName(kFindKernel, module, name);
  TRY(reply.code);
  *kernel = AddHandle(&kernels, NULL, sizeof **kernel);
  **kernel = (struct ihipModuleSymbol_t){
      .next = module->kernels,
      .name = strcpy(NewZeroed(strlen(name) + 1), name),
      .device = module->device,
      .id = reply.words[0],
      .arguments_size = reply.words[1],
      .argument_count = reply.payload_size / sizeof(struct Argument),
      .arguments = reply.payload,
  };
  module->kernels = *kernel;
  return hipSuccess;
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* size, hipModule_t module,
                              const char* name) {
  LOCKED();
  struct Message reply = FindByName(kFindVariable, module, name);
  TRY(reply.code);
  if (pointer) *pointer = (void*)reply.words[0];
  if (size) *size = reply.words[1];
  return hipSuccess;
}
