// Checks of the caller's tensor descriptors.

#ifndef KERNELS_ABI_TENSOR_H_
#define KERNELS_ABI_TENSOR_H_

#include <cstdint>
#include <initializer_list>

#include "kernels/abi/rows.h"
#include "kernels/include/rocm_flash_attention.h"

namespace rfa {

using Shape = std::initializer_list<int64_t>;

// In a Shape, any size.
inline constexpr int64_t kAny = -1;

enum class Access { kRead, kWrite };

// A descriptor that is only partly filled in counts as given, so that its checks report it.
inline bool Given(const rfa_tensor& tensor) { return tensor.rank != 0 || tensor.data != nullptr; }

// Checks a tensor's type, shape, layout and address; `name` is its field, for messages.
class TensorChecker {
 public:
  // Plans are made before the caller has allocated anything.
  explicit TensorChecker(bool needs_data) : needs_data_(needs_data) {}

  // `shape` is [batch, length, heads, head_dim], or the last three of those.
  Rows Strided(const char* name, const rfa_tensor& tensor, rfa_dtype dtype, Shape shape,
               Access access) const;

  // Returns the data.
  void* Contiguous(const char* name, const rfa_tensor& tensor, rfa_dtype dtype, Shape shape) const;

  const int32_t* Integers(const char* name, const rfa_tensor& tensor, int64_t count) const {
    return static_cast<const int32_t*>(Contiguous(name, tensor, RFA_DTYPE_INT32, {count}));
  }

  // For a matrix with contiguous rows. Returns the stride between them.
  int64_t Matrix(const char* name, const rfa_tensor& tensor, rfa_dtype dtype, Shape shape) const;

 private:
  // Checks all but the strides, and returns the number of elements.
  int64_t Describe(const char* name, const rfa_tensor& tensor, rfa_dtype dtype, Shape shape,
                   int alignment) const;

  bool needs_data_;
};

const char* DTypeName(rfa_dtype dtype);
int DTypeBytes(rfa_dtype dtype);

// CK's kernels take 32-bit strides.
void CheckStrideFits(const char* name, int64_t stride);

// CK's kernels reach all that one workgroup reads of a tensor by 31-bit byte offsets.
void CheckSpanFits(const char* name, int64_t bytes);

// Both of the above, for sequences of up to `longest` rows.
void CheckAddressable(const char* name, const Rows& rows, int64_t longest);

// The most rows, in whole tiles, that those offsets reach.
int64_t AddressableRows(const Rows& rows);

}  // namespace rfa

#endif  // KERNELS_ABI_TENSOR_H_
