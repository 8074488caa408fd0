#include "kernels/abi/error.h"

#include <hip/hip_runtime_api.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <exception>

namespace rfa {
namespace {

struct Failure {
  rfa_status status;
};

thread_local char last_error[1024];

}  // namespace

void Fail(rfa_status status, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(last_error, sizeof last_error, format, arguments);
  va_end(arguments);
  throw Failure{status};
}

void CheckHip(int error, const char* action, const char* object) {
  if (error != hipSuccess) {
    Fail(RFA_ERROR_HIP, "HIP could not %s %s: %s (error %d)", action, object,
         hipGetErrorString(static_cast<hipError_t>(error)), error);
  }
}

rfa_status StatusOfCurrentException() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::exception& exception) {
    snprintf(last_error, sizeof last_error, "internal error: %s", exception.what());
  } catch (...) {
    snprintf(last_error, sizeof last_error, "internal error: an unknown exception");
  }
  return RFA_ERROR_INTERNAL;
}

void Text::Append(const char* format, ...) {
  const size_t used = strlen(text_);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text_ + used, sizeof text_ - used, format, arguments);
  va_end(arguments);
}

}  // namespace rfa

const char* rfa_last_error() { return rfa::last_error; }

const char* rfa_status_name(rfa_status status) {
#define RFA_NAME(enumerator) \
  case enumerator:           \
    return #enumerator
  switch (status) {
    RFA_NAME(RFA_OK);
    RFA_NAME(RFA_ERROR_INVALID_ARGUMENT);
    RFA_NAME(RFA_ERROR_UNSUPPORTED);
    RFA_NAME(RFA_ERROR_MISALIGNED);
    RFA_NAME(RFA_ERROR_MISSING_INSTANCE);
    RFA_NAME(RFA_ERROR_WORKSPACE);
    RFA_NAME(RFA_ERROR_NO_RUNTIME);
    RFA_NAME(RFA_ERROR_NO_DEVICE);
    RFA_NAME(RFA_ERROR_WRONG_DEVICE);
    RFA_NAME(RFA_ERROR_HIP);
    RFA_NAME(RFA_ERROR_INTERNAL);
  }
#undef RFA_NAME
  return "unknown status";
}
