#include "tools/emulator/runtime/handles.h"

#include <search.h>
#include <stdlib.h>

#include "tools/emulator/runtime/connection.h"

struct Entry {
  uintptr_t key;
  max_align_t object[];
};

static int Compare(const void* left, const void* right) {
  uintptr_t a = ((const struct Entry*)left)->key, b = ((const struct Entry*)right)->key;
  return (a > b) - (a < b);
}

static struct Entry* FindEntry(const struct Handles* handles, const void* key) {
  struct Entry wanted = {(uintptr_t)key};
  struct Entry** node = tfind(&wanted, &handles->root, Compare);
  return node ? *node : NULL;
}

void* AddHandle(struct Handles* handles, const void* key, size_t size) {
  struct Entry* entry = NewZeroed(sizeof *entry + size);
  entry->key = (uintptr_t)(key ? key : entry->object);
  RemoveHandle(handles, (const void*)entry->key);
  if (!tsearch(entry, &handles->root, Compare)) Die("out of host memory");
  return entry->object;
}

void* FindHandle(const struct Handles* handles, const void* key) {
  struct Entry* entry = FindEntry(handles, key);
  return entry ? entry->object : NULL;
}

int RemoveHandle(struct Handles* handles, const void* key) {
  struct Entry* entry = FindEntry(handles, key);
  if (!entry) return 0;
  tdelete(entry, &handles->root, Compare);
  free(entry);
  return 1;
}
