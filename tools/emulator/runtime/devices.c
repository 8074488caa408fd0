#include "tools/emulator/runtime/devices.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "tools/emulator/runtime/connection.h"
#include "tools/emulator/runtime/status.h"

static __thread int current_device;

int CurrentDevice(void) { return current_device; }

static hipError_t CheckDevice(int device) {
  return device >= 0 && device < TheMachine()->device_count ? hipSuccess : hipErrorInvalidDevice;
}

static hipError_t Give(int* result, int value) {
  REQUIRE(result, hipErrorInvalidValue);
  *result = value;
  return hipSuccess;
}

hipError_t hipInit(unsigned flags) { return Report(flags ? hipErrorInvalidValue : CheckDevice(0)); }
hipError_t hipRuntimeGetVersion(int* version) { return Give(version, HIP_VERSION); }
hipError_t hipDriverGetVersion(int* version) { return Give(version, HIP_VERSION); }
hipError_t hipGetDeviceCount(int* count) { return Give(count, TheMachine()->device_count); }
hipError_t hipGetDevice(int* device) { return Give(device, current_device); }

// Every call finishes its work before it returns, so there is nothing to wait for or schedule.
hipError_t hipDeviceSynchronize(void) { return hipSuccess; }
hipError_t hipSetDeviceFlags(unsigned flags) { return hipSuccess; }

// Programs end with this. Their memory goes with the process.
hipError_t hipDeviceReset(void) { return hipSuccess; }

hipError_t hipSetDevice(int device) {
  TRY(CheckDevice(device));
  current_device = device;
  return hipSuccess;
}

hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) {
  TRY(CheckDevice(ordinal));
  return Give(device, ordinal);
}

hipError_t hipMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  struct Message reply = Call((struct Message){kMemoryInfo});
  if (free_bytes) *free_bytes = reply.words[0];
  if (total_bytes) *total_bytes = reply.words[1];
  return hipSuccess;
}

// The limits are those of an MI210 or an MI300X, since programs size their launches by them.
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  REQUIRE(properties, hipErrorInvalidValue);
  TRY(CheckDevice(device));
  const char* target = TheMachine()->target;
  int is_gfx942 = strncmp(target, "gfx942", strlen("gfx942")) == 0;
  *properties = (hipDeviceProp_t){
      .major = 9,
      .minor = is_gfx942 ? 4 : 0,
      .multiProcessorCount = is_gfx942 ? 304 : 104,
      .warpSize = 64,
      .maxThreadsPerBlock = 1024,
      .maxThreadsPerMultiProcessor = 2048,
      .maxThreadsDim = {1024, 1024, 1024},
      .maxGridSize = {INT_MAX, 65536, 65536},
      .regsPerBlock = 65536,
      .sharedMemPerBlock = 65536,
      .sharedMemPerMultiprocessor = 65536,
      .maxSharedMemoryPerMultiProcessor = 65536,
      .totalConstMem = INT_MAX,
      .memPitch = INT_MAX,
      .canMapHostMemory = 1,
      .managedMemory = 1,
      .unifiedAddressing = 1,
      .hostRegisterSupported = 1,
      .pciBusID = device,
  };
  snprintf(properties->name, sizeof properties->name, "rules_rocm emulator (%.6s)", target);
  snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", target);
  return hipMemGetInfo(NULL, &properties->totalGlobalMem);
}

hipError_t hipDeviceGetName(char* name, int size, hipDevice_t device) {
  hipDeviceProp_t properties;
  REQUIRE(name && size > 0, hipErrorInvalidValue);
  TRY(hipGetDeviceProperties(&properties, device));
  snprintf(name, size, "%s", properties.name);
  return hipSuccess;
}

hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  TRY(CheckDevice(device));
  return hipMemGetInfo(NULL, bytes);
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  hipDeviceProp_t properties;
  TRY(hipGetDeviceProperties(&properties, device));
#define ATTRIBUTE(name, field)   \
  case hipDeviceAttribute##name: \
    return Give(value, properties.field)
  switch (attribute) {
    ATTRIBUTE(CanMapHostMemory, canMapHostMemory);
    ATTRIBUTE(ComputeCapabilityMajor, major);
    ATTRIBUTE(ComputeCapabilityMinor, minor);
    ATTRIBUTE(CooperativeLaunch, cooperativeLaunch);
    ATTRIBUTE(ManagedMemory, managedMemory);
    ATTRIBUTE(MaxBlockDimX, maxThreadsDim[0]);
    ATTRIBUTE(MaxBlockDimY, maxThreadsDim[1]);
    ATTRIBUTE(MaxBlockDimZ, maxThreadsDim[2]);
    ATTRIBUTE(MaxGridDimX, maxGridSize[0]);
    ATTRIBUTE(MaxGridDimY, maxGridSize[1]);
    ATTRIBUTE(MaxGridDimZ, maxGridSize[2]);
    ATTRIBUTE(MaxRegistersPerBlock, regsPerBlock);
    ATTRIBUTE(MaxSharedMemoryPerBlock, sharedMemPerBlock);
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, maxSharedMemoryPerMultiProcessor);
    ATTRIBUTE(MaxThreadsPerBlock, maxThreadsPerBlock);
    ATTRIBUTE(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor);
    ATTRIBUTE(MultiprocessorCount, multiProcessorCount);
    ATTRIBUTE(WarpSize, warpSize);
    default:
      Die("hipDeviceGetAttribute: attribute %d is not emulated", attribute);
  }
}
