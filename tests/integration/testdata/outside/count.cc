// The host's own compiler builds this.
#include <hip/hip_runtime_api.h>

#include <cstdio>

int main() {
  int count = 0;
  const hipError_t error = hipGetDeviceCount(&count);
  printf("HIP %d.%d, devices: %d\n", HIP_VERSION_MAJOR, HIP_VERSION_MINOR, count);
  return error;
}
