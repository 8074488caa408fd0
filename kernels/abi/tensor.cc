#include "kernels/abi/tensor.h"

#include <algorithm>
#include <utility>

#include "kernels/abi/error.h"

namespace rfa {
namespace {

// These keep every product of sizes in the library within 64 bits.
constexpr int64_t kMaxSize = int64_t{1} << 26;
constexpr int64_t kMaxElements = int64_t{1} << 40;

constexpr int64_t kMaxSpan = int64_t{1} << 31;

struct TypeInfo {
  const char* name;
  int bytes;
};

TypeInfo InfoOf(rfa_dtype dtype) {
  constexpr TypeInfo kTypes[] = {{"no known type", 1}, {"fp16", 2},  {"bf16", 2}, {"fp32", 4},
                                 {"int32", 4},         {"int64", 8}, {"uint8", 1}};
  return kTypes[dtype >= RFA_DTYPE_FP16 && dtype <= RFA_DTYPE_UINT8 ? dtype : 0];
}

Text Format(const int64_t* sizes, int count, const char* minus_one = "-1") {
  Text text;
  for (int i = 0; i < count; ++i) {
    text.Append("%s", i == 0 ? "[" : ", ");
    sizes[i] == -1 ? text.Append("%s", minus_one) : text.Append("%" PRId64, sizes[i]);
  }
  text.Append("]");
  return text;
}

void CheckLastStride(const char* name, const rfa_tensor& tensor) {
  const int last = tensor.rank - 1;
  RFA_REQUIRE(tensor.shape[last] == 1 || tensor.strides[last] == 1,
              "%s has strides %s, but its last stride must be 1", name,
              Format(tensor.strides, tensor.rank).c_str());
}

// A dimension of size 1 has no meaningful stride, and PyTorch leaves any value there.
int64_t OuterStride(const char* name, const rfa_tensor& tensor, int dimension) {
  if (dimension < 0 || tensor.shape[dimension] == 1) return 0;
  const int64_t stride = tensor.strides[dimension];
  RFA_REQUIRE(stride >= 0, "%s has strides %s, but none may be negative", name,
              Format(tensor.strides, tensor.rank).c_str());
  CheckStrideFits(name, stride);
  return stride;
}

// Whether each dimension steps over all those with smaller strides.
bool Disjoint(const Rows& rows) {
  std::pair<int64_t, int64_t> dimensions[] = {{rows.batch_stride, rows.batch},
                                              {rows.row_stride, rows.length},
                                              {rows.head_stride, rows.heads}};
  std::sort(std::begin(dimensions), std::end(dimensions));
  int64_t extent = rows.head_dim;
  for (const auto& [stride, size] : dimensions) {
    if (size > 1 && stride < extent) return false;
    extent += (size - 1) * stride;
  }
  return true;
}

}  // namespace

int64_t TensorChecker::Describe(const char* name, const rfa_tensor& tensor, rfa_dtype dtype,
                                Shape shape, int alignment) const {
  const int rank = static_cast<int>(shape.size());
  RFA_REQUIRE(Given(tensor), "%s is required", name);
  RFA_REQUIRE(tensor.rank == rank, "%s has rank %d, but must have rank %d", name, tensor.rank,
              rank);
  RFA_REQUIRE(tensor.dtype == dtype, "%s is of %s, but must be of %s", name,
              DTypeName(tensor.dtype), DTypeName(dtype));
  int64_t elements = 1;
  for (int i = 0; i < rank; ++i) {
    const int64_t size = tensor.shape[i], wanted = shape.begin()[i];
    RFA_REQUIRE(size >= 0 && (wanted == kAny || size == wanted),
                "%s has shape %s, but must have shape %s", name, Format(tensor.shape, rank).c_str(),
                Format(shape.begin(), rank, "*").c_str());
    if (size > kMaxSize || __builtin_mul_overflow(elements, size, &elements) ||
        elements > kMaxElements) {
      Fail(RFA_ERROR_UNSUPPORTED, "%s has shape %s; the limits are 2^26 a size and 2^40 elements",
           name, Format(tensor.shape, rank).c_str());
    }
  }
  if (elements == 0) return 0;
  RFA_REQUIRE(tensor.data != nullptr || !needs_data_, "%s.data is NULL", name);
  alignment = std::max(alignment, InfoOf(dtype).bytes);
  if (reinterpret_cast<uintptr_t>(tensor.data) % alignment != 0) {
    Fail(RFA_ERROR_MISALIGNED, "%s is misaligned: its address %p must be a multiple of %d bytes",
         name, tensor.data, alignment);
  }
  return elements;
}

Rows TensorChecker::Strided(const char* name, const rfa_tensor& tensor, rfa_dtype dtype,
                            Shape shape, Access access) const {
  const int64_t elements = Describe(name, tensor, dtype, shape, kVectorElements * kElementBytes);
  const int row = tensor.rank - 3;
  Rows rows{tensor.data, row == 0 ? 1 : tensor.shape[0], tensor.shape[row], tensor.shape[row + 1],
            tensor.shape[row + 2]};
  // Kernels count on the row after the last one being out of a buffer's range.
  rows.row_stride = rows.head_dim;
  if (elements == 0) return rows;

  CheckLastStride(name, tensor);
  rows.batch_stride = OuterStride(name, tensor, row - 1);
  if (rows.length > 1) rows.row_stride = OuterStride(name, tensor, row);
  rows.head_stride = OuterStride(name, tensor, row + 1);
  if ((rows.batch_stride | rows.row_stride | rows.head_stride) % kVectorElements != 0) {
    Fail(RFA_ERROR_MISALIGNED,
         "%s is misaligned: its strides are %s, but all except the last must be multiples of %d",
         name, Format(tensor.strides, tensor.rank).c_str(), kVectorElements);
  }
  RFA_REQUIRE(access == Access::kRead || Disjoint(rows),
              "%s is written, but its strides %s overlap or interleave its dimensions", name,
              Format(tensor.strides, tensor.rank).c_str());
  return rows;
}

void* TensorChecker::Contiguous(const char* name, const rfa_tensor& tensor, rfa_dtype dtype,
                                Shape shape) const {
  if (Describe(name, tensor, dtype, shape, 1) == 0) return tensor.data;
  int64_t stride = 1;
  for (int i = tensor.rank - 1; i >= 0; stride *= tensor.shape[i--]) {
    if (tensor.shape[i] == 1) continue;
    RFA_REQUIRE(
        tensor.strides[i] == stride, "%s has shape %s and strides %s, but must be contiguous", name,
        Format(tensor.shape, tensor.rank).c_str(), Format(tensor.strides, tensor.rank).c_str());
    CheckStrideFits(name, stride);
  }
  return tensor.data;
}

int64_t TensorChecker::Matrix(const char* name, const rfa_tensor& tensor, rfa_dtype dtype,
                              Shape shape) const {
  if (Describe(name, tensor, dtype, shape, 1) == 0) return 0;
  CheckLastStride(name, tensor);
  const int64_t stride = OuterStride(name, tensor, 0);
  CheckSpanFits(name, ((tensor.shape[0] - 1) * stride + tensor.shape[1]) * InfoOf(dtype).bytes);
  return stride;
}

const char* DTypeName(rfa_dtype dtype) { return InfoOf(dtype).name; }

int DTypeBytes(rfa_dtype dtype) { return InfoOf(dtype).bytes; }

void CheckStrideFits(const char* name, int64_t stride) {
  if (stride > INT32_MAX) {
    Fail(RFA_ERROR_UNSUPPORTED,
         "%s has a stride of %" PRId64 " elements, but strides must be below 2^31: split the call",
         name, stride);
  }
}

void CheckSpanFits(const char* name, int64_t bytes) {
  if (bytes > kMaxSpan) {
    Fail(RFA_ERROR_UNSUPPORTED,
         "%s spans %" PRId64
         " bytes where the kernels can address 2 GiB: "
         "use shorter sequences or a layout that keeps one head's rows closer together",
         name, bytes);
  }
}

void CheckAddressable(const char* name, const Rows& rows, int64_t longest) {
  CheckStrideFits(name, std::max({rows.batch_stride, rows.row_stride, rows.head_stride}));
  // The offset of a row that only fills a tile must not wrap around into the tensor.
  const int64_t last_row = RoundUp(std::min(longest, rows.length), kLargestTile) - 1;
  CheckSpanFits(name, (last_row * rows.row_stride + rows.head_dim) * kElementBytes);
}

int64_t AddressableRows(const Rows& rows) {
  if (rows.row_stride == 0) return kMaxSpan;
  const int64_t count = (kMaxSpan / kElementBytes - rows.head_dim) / rows.row_stride + 1;
  return count / kLargestTile * kLargestTile;
}

}  // namespace rfa
