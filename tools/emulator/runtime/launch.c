#include <stdlib.h>
#include <string.h>

#include "tools/emulator/runtime/devices.h"
#include "tools/emulator/runtime/memory.h"
#include "tools/emulator/runtime/modules.h"
#include "tools/emulator/runtime/status.h"
#include "tools/emulator/runtime/streams.h"

// The <<<...>>> of a launch, kept while its arguments, which may launch too, are evaluated.
static __thread struct Configuration {
  struct Configuration* outer;
  dim3 grid, block;
  size_t lds_size;
  hipStream_t stream;
}* configuration;

static uint64_t instruction_count;

// Wave instructions run so far. Only the emulator has this function.
uint64_t rulesRocmEmulatorInstructionCount(void) {
  LOCKED();
  return instruction_count;
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t lds_size, hipStream_t stream) {
  struct Configuration* pushed = NewZeroed(sizeof *pushed);
  *pushed = (struct Configuration){configuration, grid, block, lds_size, stream};
  configuration = pushed;
  return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* lds_size,
                                     hipStream_t* stream) {
  struct Configuration* popped = configuration;
  REQUIRE(popped, hipErrorInvalidConfiguration);
  *grid = popped->grid;
  *block = popped->block;
  *lds_size = popped->lds_size;
  *stream = popped->stream;
  configuration = popped->outer;
  free(popped);
  return hipSuccess;
}

static hipError_t PackArguments(char* packed, hipFunction_t kernel, void** arguments,
                                void** extra) {
  if (arguments && !extra) {
    for (uint64_t i = 0; i < kernel->argument_count; ++i) {
      memcpy(packed + kernel->arguments[i].offset, arguments[i], kernel->arguments[i].size);
    }
    return hipSuccess;
  }
  if (!extra) return kernel->argument_count ? hipErrorInvalidValue : hipSuccess;
  if (arguments || extra[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER ||
      extra[2] != HIP_LAUNCH_PARAM_BUFFER_SIZE || *(size_t*)extra[3] < kernel->arguments_size) {
    return hipErrorInvalidValue;
  }
  memcpy(packed, extra[1], kernel->arguments_size);
  return hipSuccess;
}

static hipError_t Launch(hipFunction_t kernel, dim3 grid, dim3 block, size_t lds_size,
                         hipStream_t stream, void** arguments, void** extra) {
  LOCKED();
  REQUIRE(IsKernel(kernel) && kernel->device == CurrentDevice(), hipErrorInvalidHandle);
  TRY(CheckStreamOfCurrentDevice(stream));
  char* packed = NewZeroed(kernel->arguments_size);
  hipError_t error = PackArguments(packed, kernel, arguments, extra);
  if (error == hipSuccess) {
    CopyRegisteredMemoryIn();
    struct Message reply = Call((struct Message){
        kLaunch,
        {kernel->id, grid.x, grid.y, grid.z, block.x, block.y, block.z, lds_size},
        kernel->arguments_size,
        packed,
    });
    CopyRegisteredMemoryOut();
    instruction_count += reply.words[0];
    error = reply.code;
  }
  free(packed);
  return Report(error);
}

hipError_t hipLaunchKernel(const void* host_function, dim3 grid, dim3 block, void** arguments,
                           size_t lds_size, hipStream_t stream) {
  hipFunction_t kernel;
  TRY(FindRegisteredKernel(&kernel, host_function));
  return Launch(kernel, grid, block, lds_size, stream, arguments, NULL);
}

hipError_t hipModuleLaunchKernel(hipFunction_t kernel, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned lds_size, hipStream_t stream,
                                 void** arguments, void** extra) {
  return Launch(kernel, (dim3){grid_x, grid_y, grid_z}, (dim3){block_x, block_y, block_z}, lds_size,
                stream, arguments, extra);
}

// Its attributes are hints about the cache and LDS, of which a kernel can always have all.
hipError_t hipFuncSetAttribute(const void* host_function, hipFuncAttribute attribute, int value) {
  return FindRegisteredKernel(&(hipFunction_t){NULL}, host_function);
}
