// Memory that is never freed, and memory that only seems so.
#include "tests/emulator/checks/testdata/cases.h"

__global__ void UseTheRuntimesMemory(void** kept) { printf("%p\n", *kept = malloc(8)); }
__managed__ int variable;

struct FreedLast {
  void* memory = nullptr;
  ~FreedLast() { CHECK_HIP(hipFree(memory)); }
};
void *memory, *for_exit_handler;

int main(int argc, char** argv) {
  return RunCases(argc, argv,
                  {
                      {"first call", [] { CHECK_HIP(hipMalloc(&memory, 100)); }},
                      {"in a loop",
                       [] {
                         for (int i = 1; i <= 4; ++i) CHECK_HIP(hipMalloc(&memory, 10 * i));
                         CHECK_HIP(hipFree(memory));
                       }},
                      {"pinned", [] { CHECK_HIP(hipHostMalloc(&memory, 24)); }},
                      {"managed", [] { CHECK_HIP(hipMallocManaged(&memory, 32)); }},
                      {"from a pool",
                       [] {
                         CHECK_HIP(hipSetDevice(0));
                         CHECK_HIP(hipMallocAsync(&memory, 48, nullptr));
                       }},
                      {"ok each kind",
                       [] {
                         size_t pitch;
                         CHECK_HIP(hipMalloc(&memory, 8));
                         UseTheRuntimesMemory<<<1, 1>>>(static_cast<void**>(memory));
                         CHECK_HIP(hipFree(memory));
                         if (hipMallocPitch(&memory, &pitch, 100, 3) == hipSuccess)
                           CHECK_HIP(hipFree(memory));
                         CHECK_HIP(hipHostMalloc(&memory, 8));
                         CHECK_HIP(hipHostFree(memory));
                         CHECK_HIP(hipMallocManaged(&memory, 8));
                         CHECK_HIP(hipFree(memory));
                         CHECK_HIP(hipMallocAsync(&memory, 8, nullptr));
                         CHECK_HIP(hipFreeAsync(memory, nullptr));
                       }},
                      {"ok freed at exit",
                       [] {
                         CHECK_HIP(hipMalloc(&for_exit_handler, 8));
                         std::atexit([] { CHECK_HIP(hipFree(for_exit_handler)); });
                         static FreedLast holder;
                         CHECK_HIP(hipMalloc(&holder.memory, 8));
                       }},
                      {"reset",
                       [] {
                         CHECK_HIP(hipMalloc(&memory, 8));
                         CHECK_HIP(hipDeviceReset());
                       }},
                  });
}
