#include <hip/hip_runtime.h>

__device__ void Mark(volatile int* word) {
  *word = 3;  // helper
}

__global__ void Branch(volatile int* words, int limit) {
  words[threadIdx.x] = 1;  // all
  if (threadIdx.x < 10) {
    Mark(words + threadIdx.x);  // some
  }
  if (threadIdx.x > limit) {
    words[threadIdx.x] = 4;  // none
  }
}

__global__ void NeverLaunched(int* words) {
  *words = 5;  // never launched
}

int main(int count, char**) {
  if (count > 1) return 0;
  int* words;
  if (hipMalloc(&words, 400) != hipSuccess) return 1;  // host
  Branch<<<1, 100>>>(words, 100);
}
