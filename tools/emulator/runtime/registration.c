// The fat binaries that a program's constructors register. Each is loaded when first used.
#include <stdlib.h>
#include <string.h>

#include "tools/emulator/runtime/devices.h"
#include "tools/emulator/runtime/handles.h"
#include "tools/emulator/runtime/modules.h"
#include "tools/emulator/runtime/status.h"

// What clang passes to __hipRegisterFatBinary.
struct Wrapper {
  uint32_t magic, version;
  const void* code;
};

struct FatBinary {
  struct FatBinary* next;
  const void* code;
  struct Symbol* symbols;
  hipModule_t loaded[kMaxDevices];
};

// A kernel or variable, which the program names by the address of its host twin.
struct Symbol {
  struct Symbol* next;
  struct FatBinary* binary;
  const void* host;
  const char* name;
  void* managed;  // The memory of a __managed__ variable; the device's symbol points to it.
  size_t managed_size;
};

static struct FatBinary* binaries;
static struct Handles symbols;

const void* FirstRegisteredCode(void) { return binaries ? binaries->code : NULL; }

struct FatBinary* __hipRegisterFatBinary(const struct Wrapper* wrapper) {
  LOCKED();
  struct FatBinary** last = &binaries;
  while (*last) last = &(*last)->next;
  *last = NewZeroed(sizeof **last);
  (*last)->code = wrapper->code;
  return *last;
}

// The server keeps the code: this also runs at exit, in forked children too, which cannot reach it.
void __hipUnregisterFatBinary(struct FatBinary* binary) {
  LOCKED();
  struct FatBinary** link = &binaries;
  while (*link != binary) link = &(*link)->next;
  *link = binary->next;
  while (binary->symbols) {
    const void* host = binary->symbols->host;
    binary->symbols = binary->symbols->next;
    RemoveHandle(&symbols, host);
  }
  free(binary);
}

static struct Symbol* AddSymbol(struct FatBinary* binary, const void* host, const char* name) {
  LOCKED();
  // Several fat binaries hold the same template kernel.
  struct Symbol* symbol = FindHandle(&symbols, host);
  if (symbol) return symbol;
  symbol = AddHandle(&symbols, host, sizeof *symbol);
  *symbol = (struct Symbol){binary->symbols, binary, host, name};
  return binary->symbols = symbol;
}

// Later parameters of these three are not needed.
void __hipRegisterFunction(struct FatBinary* binary, const void* host, const char* name) {
  AddSymbol(binary, host, name);
}

void __hipRegisterVar(struct FatBinary* binary, const void* host, const char* name) {
  AddSymbol(binary, host, name);
}

void __hipRegisterManagedVar(struct FatBinary* binary, void** pointer, const void* initial,
                             const char* name, size_t size) {
  if (hipMallocManaged(pointer, size, 0) != hipSuccess) Die("no memory for variable %s", name);
  struct Symbol* symbol = AddSymbol(binary, *pointer, name);
  symbol->managed = memcpy(*pointer, initial, size);
  symbol->managed_size = size;
}

static hipError_t LoadBinary(hipModule_t* module, struct FatBinary* binary) {
  hipModule_t* loaded = &binary->loaded[CurrentDevice()];
  if (!*loaded) {
    TRY(hipModuleLoadData(loaded, binary->code));
    for (struct Symbol* symbol = binary->symbols; symbol; symbol = symbol->next) {
      if (!symbol->managed) continue;
      void* slot;
      TRY(hipModuleGetGlobal(&slot, NULL, *loaded, symbol->name));
      TRY(hipMemcpyHtoD(slot, &symbol->managed, sizeof symbol->managed));
    }
  }
  *module = *loaded;
  return hipSuccess;
}

hipError_t FindRegisteredKernel(hipFunction_t* kernel, const void* host_function) {
  LOCKED();
  struct Symbol* symbol = FindHandle(&symbols, host_function);
  REQUIRE(symbol, hipErrorInvalidDeviceFunction);
  hipModule_t module;
  TRY(LoadBinary(&module, symbol->binary));
  return hipModuleGetFunction(kernel, module, symbol->name);
}

static hipError_t FindVariable(void** pointer, size_t* size, const void* host) {
  LOCKED();
  struct Symbol* symbol = FindHandle(&symbols, host);
  REQUIRE(pointer && size, hipErrorInvalidValue);
  REQUIRE(symbol, hipErrorInvalidSymbol);
  *pointer = symbol->managed;
  *size = symbol->managed_size;
  if (symbol->managed) return hipSuccess;
  hipModule_t module;
  TRY(LoadBinary(&module, symbol->binary));
  return hipModuleGetGlobal(pointer, size, module, symbol->name);
}

hipError_t hipGetSymbolAddress(void** pointer, const void* host) {
  return FindVariable(pointer, &(size_t){0}, host);
}

hipError_t hipGetSymbolSize(size_t* size, const void* host) {
  return FindVariable(&(void*){NULL}, size, host);
}
