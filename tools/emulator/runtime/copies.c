// Copies and fills. The pointers tell the direction, as they do for AMD's runtime.
#include <string.h>

#include "tools/emulator/runtime/memory.h"
#include "tools/emulator/runtime/status.h"
#include "tools/emulator/runtime/streams.h"

static char* RowsView(const void* pointer, size_t pitch, size_t width, size_t height) {
  size_t size;
  if (__builtin_mul_overflow(pitch, height - 1, &size)) return NULL;
  return __builtin_add_overflow(size, width, &size) ? NULL : HostView(pointer, size);
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream) {
  TRY(CheckStream(stream));
  if (width == 0 || height == 0) return hipSuccess;
  REQUIRE(width <= to_pitch && width <= from_pitch, hipErrorInvalidPitchValue);
  char* target = RowsView(to, to_pitch, width, height);
  const char* source = RowsView(from, from_pitch, width, height);
  REQUIRE(target && source, hipErrorInvalidValue);
  for (size_t row = 0; row < height; ++row) {
    memmove(target + row * to_pitch, source + row * from_pitch, width);
  }
  return hipSuccess;
}

hipError_t hipMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind kind) {
  return hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, NULL);
}

static hipError_t Copy(void* to, const void* from, size_t size, hipStream_t stream) {
  return hipMemcpy2DAsync(to, size, from, size, size, 1, hipMemcpyDefault, stream);
}

hipError_t hipMemcpy(void* to, const void* from, size_t size, hipMemcpyKind kind) {
  return Copy(to, from, size, NULL);
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind kind,
                          hipStream_t stream) {
  return Copy(to, from, size, stream);
}

hipError_t hipMemcpyWithStream(void* to, const void* from, size_t size, hipMemcpyKind kind,
                               hipStream_t stream) {
  return Copy(to, from, size, stream);
}

#if HIP_VERSION_MAJOR >= 7
typedef const void* HostSource;
#else
typedef void* HostSource;
#endif

#define DEFINE_COPY(name, Source)                                                            \
  hipError_t name(void* to, Source from, size_t size) { return Copy(to, from, size, NULL); } \
  hipError_t name##Async(void* to, Source from, size_t size, hipStream_t stream) {           \
    return Copy(to, from, size, stream);                                                     \
  }
DEFINE_COPY(hipMemcpyHtoD, HostSource)
DEFINE_COPY(hipMemcpyDtoH, void*)
DEFINE_COPY(hipMemcpyDtoD, void*)

static hipError_t PartOfSymbol(char** part, const void* symbol, size_t size, size_t offset) {
  size_t symbol_size;
  TRY(hipGetSymbolAddress((void**)part, symbol));
  TRY(hipGetSymbolSize(&symbol_size, symbol));
  REQUIRE(offset <= symbol_size && size <= symbol_size - offset, hipErrorInvalidValue);
  *part += offset;
  return hipSuccess;
}

hipError_t hipMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset,
                                  hipMemcpyKind kind, hipStream_t stream) {
  char* to;
  TRY(PartOfSymbol(&to, symbol, size, offset));
  return Copy(to, from, size, stream);
}

hipError_t hipMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                    hipMemcpyKind kind, hipStream_t stream) {
  char* from;
  TRY(PartOfSymbol(&from, symbol, size, offset));
  return Copy(to, from, size, stream);
}

hipError_t hipMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                             hipMemcpyKind kind) {
  return hipMemcpyToSymbolAsync(symbol, from, size, offset, kind, NULL);
}

hipError_t hipMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                               hipMemcpyKind kind) {
  return hipMemcpyFromSymbolAsync(to, symbol, size, offset, kind, NULL);
}

static hipError_t Fill(void* to, int value, size_t value_size, size_t count, hipStream_t stream) {
  TRY(CheckStream(stream));
  if (count == 0) return hipSuccess;
  char* target = RowsView(to, value_size, value_size, count);
  REQUIRE(target, hipErrorInvalidValue);
  for (size_t i = 0; i < count; ++i) memcpy(target + i * value_size, &value, value_size);
  return hipSuccess;
}

#define DEFINE_FILL(name, Value, value_size)                                        \
  hipError_t name(void* to, Value value, size_t count) {                            \
    return Fill(to, value, value_size, count, NULL);                                \
  }                                                                                 \
  hipError_t name##Async(void* to, Value value, size_t count, hipStream_t stream) { \
    return Fill(to, value, value_size, count, stream);                              \
  }
DEFINE_FILL(hipMemset, int, 1)
DEFINE_FILL(hipMemsetD8, unsigned char, 1)
DEFINE_FILL(hipMemsetD16, unsigned short, 2)
DEFINE_FILL(hipMemsetD32, int, 4)
