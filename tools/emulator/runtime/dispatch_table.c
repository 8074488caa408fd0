#include "tools/emulator/runtime/dispatch_table.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

// The table is not exported. It is its size in bytes, and then this many functions or more.
enum { kFewestSlots = 400, kMostSlots = 4000 };

struct Search {
  const char* base;
  struct DispatchTable table;
};

static const char* (*original_name)(uint32_t);
static bool was_asked;

static const char* NameAndTell(uint32_t id) {
  was_asked = true;
  return original_name(id);
}

// The first slot is that of hipApiName.
static bool IsInUse(const struct DispatchTable* table) {
  original_name = table->slots[0];
  table->slots[0] = (void*)NameAndTell;
  table->name_of_call(0);
  table->slots[0] = (void*)original_name;
  return was_asked;
}

// Runtime 6.1 leaves some slots empty.
static bool PointsInto(void* const* slots, const char* start, const char* end) {
  for (int i = 0; i < kFewestSlots; ++i) {
    const char* function = slots[i];
    if ((function || i == 0) && (function < start || function >= end)) return false;
  }
  return true;
}

static int SearchObject(struct dl_phdr_info* object, size_t size, void* data) {
  struct Search* search = data;
  if ((const char*)object->dlpi_addr != search->base) return 0;
  // The variables are in the last segment, after the code.
  const Elf64_Phdr* last = NULL;
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    if (object->dlpi_phdr[i].p_type == PT_LOAD) last = &object->dlpi_phdr[i];
  }
  if (!last || !(last->p_flags & PF_W)) return 0;
  const char* start = search->base + (last->p_vaddr & ~UINT64_C(7));
  for (uint64_t *word = (uint64_t*)start, *end = word + last->p_memsz / 8; word < end; ++word) {
    uint64_t words = *word / 8;
    if (*word % 8 || words <= kFewestSlots || words > kMostSlots || word + words > end) continue;
    search->table.slots = (void**)(word + 1);
    search->table.count = words - 1;
    if (PointsInto(search->table.slots, search->base, start) && IsInUse(&search->table)) return 1;
  }
  return 0;
}

bool FindDispatchTable(const void* inside, struct DispatchTable* table) {
  Dl_info library, owner;
  void* handle = dladdr(inside, &library) ? dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : 0;
  if (!handle) return false;
  struct Search search = {library.dli_fbase,
                          {.name_of_call = dlsym(handle, "hipApiName"),
                           .set_tracer = dlsym(handle, "hipRegisterTracerCallback")}};
  dlclose(handle);
  dlerror();  // The program has had no failure.
  if (!search.table.name_of_call || !dladdr((void*)search.table.set_tracer, &owner) ||
      owner.dli_fbase != library.dli_fbase) {
    return false;
  }
  search.table.name_of_call(0);  // The first call fills the table.
  if (!dl_iterate_phdr(SearchObject, &search)) {
    fprintf(stderr,
            "rules_rocm emulator: cannot follow the calls of %s, so missing synchronisations and "
            "leaks go unnoticed; use a HIP runtime from 6.1 to 7.2\n",
            library.dli_fname);
    return false;
  }
  *table = search.table;
  return true;
}
