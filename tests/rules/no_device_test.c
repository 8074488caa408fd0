// With the real runtime and no GPU, a launch reaches the runtime and is refused by it.
#include <hip/hip_runtime_api.h>
#include <stdio.h>

hipError_t LaunchDoubleAll(float* values, int count);

int main(void) {
  int count;
  hipError_t counted = hipGetDeviceCount(&count);
  hipError_t launched = LaunchDoubleAll(NULL, 1);
  printf("%s, %s\n", hipGetErrorName(counted), hipGetErrorName(launched));
  return counted != hipErrorNoDevice || launched != hipErrorNoDevice;
}
