// Failures travel as exceptions inside the library and leave it as a status and a message.

#ifndef KERNELS_ABI_ERROR_H_
#define KERNELS_ABI_ERROR_H_

#include <cinttypes>

#include "kernels/include/rocm_flash_attention.h"

namespace rfa {

// Throws, after making the formatted text this thread's message.
[[noreturn]] __attribute__((format(printf, 2, 3))) void Fail(rfa_status status, const char* format,
                                                             ...);

// Fails unless `error`, a hipError_t, is success.
void CheckHip(int error, const char* action, const char* object);

// Call only from a catch block.
rfa_status StatusOfCurrentException() noexcept;

// Message text that is cut short, never reallocated, when it is full.
class Text {
 public:
  __attribute__((format(printf, 2, 3))) void Append(const char* format, ...);
  const char* c_str() const { return text_; }
  bool empty() const { return text_[0] == '\0'; }

 private:
  char text_[384] = "";
};

}  // namespace rfa

// A macro, so that a passing check does not compute its message's arguments.
#define RFA_REQUIRE(condition, ...) \
  ((condition) ? void() : ::rfa::Fail(RFA_ERROR_INVALID_ARGUMENT, __VA_ARGS__))

#endif  // KERNELS_ABI_ERROR_H_
