#define _GNU_SOURCE
#include "functions.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#define DEFINE(result, name, parameters, arguments) \
  static result(*bound_##name) parameters;          \
  result go_##name parameters { return bound_##name arguments; }
GO_HIP_FUNCTIONS(DEFINE)

const char* go_hip_bind(void* runtime) {
#define BIND(result, name, parameters, arguments) \
  if (!(bound_##name = dlsym(runtime, #name))) return #name;
  GO_HIP_FUNCTIONS(BIND)
  return NULL;
}

static int note_runtime(struct dl_phdr_info* object, size_t size, void* path) {
  (void)size;
  const char* name = basename(object->dlpi_name);
  if (strstr(name, "libamdhip64") != name) return 0;
  *(const char**)path = object->dlpi_name;
  return 1;
}

const char* go_hip_loaded_runtime(void) {
  const char* path = NULL;
  dl_iterate_phdr(note_runtime, &path);
  return path;
}

int go_hip_launch(go_hip_handle kernel, const unsigned grid[3], const unsigned block[3],
                  unsigned shared, go_hip_handle stream, void* arguments, size_t size) {
  // HIP_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_SIZE and HIP_LAUNCH_PARAM_END.
  void* extra[] = {(void*)1, arguments, (void*)2, &size, (void*)3};
  return go_hipModuleLaunchKernel(kernel, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                  shared, stream, NULL, extra);
}
