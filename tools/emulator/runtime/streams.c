// Streams and events. Work is done when it is queued, so these only keep track of handles.
#include "tools/emulator/runtime/streams.h"

#include <time.h>

#include "tools/emulator/runtime/connection.h"
#include "tools/emulator/runtime/devices.h"
#include "tools/emulator/runtime/handles.h"
#include "tools/emulator/runtime/status.h"

struct ihipStream_t {
  int device;
};

struct ihipEvent_t {
  int device;
  int is_timed;
  int is_recorded;
  struct timespec time;
};

static struct Handles streams, events;

// Returns -1 for a stream that does not exist.
static int DeviceOf(hipStream_t stream) {
  LOCKED();
  if (!stream || stream == hipStreamLegacy || stream == hipStreamPerThread) return CurrentDevice();
  return FindHandle(&streams, stream) ? stream->device : -1;
}

hipError_t CheckStream(hipStream_t stream) {
  return DeviceOf(stream) >= 0 ? hipSuccess : hipErrorInvalidHandle;
}

hipError_t CheckStreamOfCurrentDevice(hipStream_t stream) {
  return DeviceOf(stream) == CurrentDevice() ? hipSuccess : hipErrorInvalidHandle;
}

hipError_t hipStreamCreate(hipStream_t* stream) {
  LOCKED();
  REQUIRE(stream, hipErrorInvalidValue);
  *stream = AddHandle(&streams, NULL, sizeof **stream);
  (*stream)->device = CurrentDevice();
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return hipStreamCreate(stream);
}

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority) {
  return hipStreamCreate(stream);
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  LOCKED();
  REQUIRE(RemoveHandle(&streams, stream), hipErrorInvalidHandle);
  return hipSuccess;
}

int hipGetStreamDeviceId(hipStream_t stream) { return DeviceOf(stream); }
hipError_t hipStreamSynchronize(hipStream_t stream) { return Report(CheckStream(stream)); }
hipError_t hipStreamQuery(hipStream_t stream) { return Report(CheckStream(stream)); }

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  REQUIRE(status, hipErrorInvalidValue);
  *status = hipStreamCaptureStatusNone;
  return Report(CheckStream(stream));
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* argument) {
  REQUIRE(function, hipErrorInvalidValue);
  TRY(CheckStream(stream));
  function(argument);
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  LOCKED();
  REQUIRE(event, hipErrorInvalidValue);
  *event = AddHandle(&events, NULL, sizeof **event);
  (*event)->device = CurrentDevice();
  (*event)->is_timed = !(flags & hipEventDisableTiming);
  return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t* event) { return hipEventCreateWithFlags(event, 0); }

hipError_t hipEventDestroy(hipEvent_t event) {
  LOCKED();
  REQUIRE(RemoveHandle(&events, event), hipErrorInvalidHandle);
  return hipSuccess;
}

hipError_t hipEventQuery(hipEvent_t event) {
  LOCKED();
  REQUIRE(FindHandle(&events, event), hipErrorInvalidHandle);
  return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event) { return hipEventQuery(event); }

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  TRY(CheckStream(stream));
  return hipEventQuery(event);
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  LOCKED();
  TRY(hipEventQuery(event));
  REQUIRE(DeviceOf(stream) == event->device, hipErrorInvalidHandle);
  event->is_recorded = 1;
  clock_gettime(CLOCK_MONOTONIC, &event->time);
  return hipSuccess;
}

// The emulator's own time, which says nothing about a GPU's.
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  LOCKED();
  REQUIRE(milliseconds, hipErrorInvalidValue);
  TRY(hipEventQuery(start));
  TRY(hipEventQuery(stop));
  REQUIRE(start->is_recorded && stop->is_recorded, hipErrorInvalidHandle);
  REQUIRE(start->is_timed && stop->is_timed && start->device == stop->device,
          hipErrorInvalidHandle);
  *milliseconds = (stop->time.tv_sec - start->time.tv_sec) * 1e3 +
                  (stop->time.tv_nsec - start->time.tv_nsec) * 1e-6;
  return hipSuccess;
}
