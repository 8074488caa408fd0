// Finds the HIP runtime to bind to.
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rocm_toolchain/runtime/binding.h"

#define RUNTIME_VARIABLE "RULES_ROCM_HIP_RUNTIME"

// Matches by file name, since PyTorch's copy is not named after its soname.
static int copy_path_if_runtime(struct dl_phdr_info* object, size_t size, void* path) {
  (void)size;
  const char* slash = strrchr(object->dlpi_name, '/');
  const char* name = slash ? slash + 1 : object->dlpi_name;
  if (strncmp(name, "libamdhip64", strlen("libamdhip64")) != 0) return 0;
  snprintf(path, PATH_MAX, "%s", object->dlpi_name);
  return 1;
}

static void* open_checked(const char* path, const char* origin, char* error, size_t error_size) {
  void* runtime = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!runtime) {
    snprintf(error, error_size, "cannot load the HIP runtime %s: %s", origin, dlerror());
  } else if (!dlsym(runtime, "hipGetDevicePropertiesR0600")) {
    snprintf(error, error_size,
             "%s, %s, is not a HIP runtime of ROCm 6 or later. Install ROCm 6.1 or later", path,
             origin);
    dlclose(runtime);
    runtime = NULL;
  }
  return runtime;
}

static void* search_host(char* error, size_t error_size) {
  static const char* const kNames[] = {"libamdhip64.so.6", "libamdhip64.so.7", "libamdhip64.so"};
  // NULL stands for the loader's own search path.
  const char* rocm_path = secure_getenv("ROCM_PATH");
  const char* prefixes[] = {rocm_path, NULL, "/opt/rocm"};
  error[0] = '\0';
  for (size_t i = rocm_path && *rocm_path ? 0 : 1; i < sizeof prefixes / sizeof *prefixes; ++i) {
    for (size_t j = 0; j < sizeof kNames / sizeof *kNames; ++j) {
      char path[PATH_MAX], problem[512];
      snprintf(path, sizeof path, "%s%s%s", prefixes[i] ? prefixes[i] : "",
               prefixes[i] ? "/lib/" : "", kNames[j]);
      void* runtime = open_checked(path, "found on this host", problem, sizeof problem);
      if (runtime) return runtime;
      // A runtime that is there but unusable says more than the ones that are absent.
      char absent[PATH_MAX + 64];
      snprintf(absent, sizeof absent, ": %s: cannot open shared object file", path);
      if (!error[0] && !strstr(problem, absent)) snprintf(error, error_size, "%s", problem);
    }
  }
  if (!error[0]) {
    snprintf(error, error_size,
             "no HIP runtime (libamdhip64) is in $ROCM_PATH/lib, on the library path or in "
             "/opt/rocm/lib. Install ROCm 6.1 or later, or set " RUNTIME_VARIABLE
             " to the library's path");
  }
  return NULL;
}

void* rules_rocm_open_runtime(char* error, size_t error_size) {
  // Two runtimes in one process do not share memory or streams, so a loaded one always wins.
  char loaded[PATH_MAX];
  if (dl_iterate_phdr(copy_path_if_runtime, loaded)) {
    return open_checked(loaded, "which this process has loaded", error, error_size);
  }
  const char* named = secure_getenv(RUNTIME_VARIABLE);
  if (named && *named) return open_checked(named, "named by " RUNTIME_VARIABLE, error, error_size);
  return search_host(error, error_size);
}
