// HIP's functions take code by its address alone.
#include <elf.h>
#include <string.h>

#include "tools/emulator/runtime/modules.h"

static uint64_t ReadInteger(const char* at, size_t size) {
  uint64_t value = 0;
  memcpy(&value, at, size);
  return value;
}

static int StartsWith(const char* code, const char* magic) {
  return strncmp(code, magic, strlen(magic)) == 0;
}

static uint64_t BundleSize(const char* bundle) {
  uint64_t size = 32;
  const char* entry = bundle + 32;
  for (uint64_t count = ReadInteger(bundle + 24, 8); count > 0; --count) {
    uint64_t end = ReadInteger(entry, 8) + ReadInteger(entry + 8, 8);
    entry += 24 + ReadInteger(entry + 16, 8);
    if (end > size) size = end;
  }
  return size;
}

uint64_t CodeSize(const void* code) {
  const char* bytes = code;
  if (StartsWith(bytes, "__CLANG_OFFLOAD_BUNDLE__")) return BundleSize(bytes);
  if (StartsWith(bytes, "CCOB")) {
    uint64_t format = ReadInteger(bytes + 4, 2);
    if (format < 2) Die("compressed bundles of format 1 do not state their size; do not compress");
    return ReadInteger(bytes + 8, format == 2 ? 4 : 8);
  }
  if (StartsWith(bytes, ELFMAG)) {
    // The linker writes the section headers last.
    Elf64_Ehdr header;
    memcpy(&header, bytes, sizeof header);
    return header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;
  }
  return 0;
}
