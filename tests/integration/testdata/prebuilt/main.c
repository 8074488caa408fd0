// Prints what the attention library was built for.

#include <rocm_flash_attention.h>
#include <stdio.h>

int main(void) {
#ifdef NO_KERNELS
  puts("no kernels");
#else
  printf("kernels for %s\n", rfa_architectures());
#endif
  return 0;
}
