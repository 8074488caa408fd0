#include "tools/emulator/runtime/status.h"

static __thread hipError_t last_error;

// Those that the emulator returns.
#define STATUS(name, text) {name, #name, text}
static const struct Status {
  hipError_t code;
  const char* name;
  const char* text;
} kStatuses[] = {
    STATUS(hipErrorUnknown, "unknown error"),
    STATUS(hipSuccess, "no error"),
    STATUS(hipErrorInvalidValue, "invalid argument"),
    STATUS(hipErrorOutOfMemory, "out of memory"),
    STATUS(hipErrorInvalidConfiguration, "invalid configuration argument"),
    STATUS(hipErrorInvalidPitchValue, "invalid pitch argument"),
    STATUS(hipErrorInvalidSymbol, "invalid device symbol"),
    STATUS(hipErrorInvalidDeviceFunction, "invalid device function"),
    STATUS(hipErrorInvalidDevice, "invalid device ordinal"),
    STATUS(hipErrorInvalidImage, "device kernel image is invalid"),
    STATUS(hipErrorNoBinaryForGpu, "no kernel image is available for execution on the device"),
    STATUS(hipErrorFileNotFound, "file not found"),
    STATUS(hipErrorInvalidHandle, "invalid resource handle"),
    STATUS(hipErrorNotFound, "named symbol not found"),
    STATUS(hipErrorHostMemoryAlreadyRegistered, "part or all of the memory is already registered"),
    STATUS(hipErrorHostMemoryNotRegistered, "the memory is not registered"),
};

static const struct Status* Find(hipError_t code) {
  for (size_t i = 0; i < sizeof kStatuses / sizeof *kStatuses; ++i) {
    if (kStatuses[i].code == code) return &kStatuses[i];
  }
  return &kStatuses[0];
}

hipError_t Report(hipError_t status) {
  if (status != hipSuccess) last_error = status;
  return status;
}

const char* hipGetErrorName(hipError_t code) { return Find(code)->name; }
const char* hipGetErrorString(hipError_t code) { return Find(code)->text; }
hipError_t hipPeekAtLastError(void) { return last_error; }

hipError_t hipGetLastError(void) {
  hipError_t error = last_error;
  last_error = hipSuccess;
  return error;
}
