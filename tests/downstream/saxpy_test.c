#include "saxpy.h"

#include <stdio.h>

int main(void) {
  hipError_t error = Saxpy(1, 2, NULL, NULL);
  puts(hipGetErrorString(error));
  return error != hipErrorNoDevice;
}
