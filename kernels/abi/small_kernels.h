// The steps around CK's kernels that upstream leaves to PyTorch. Each accepts an empty tensor.

#ifndef KERNELS_ABI_SMALL_KERNELS_H_
#define KERNELS_ABI_SMALL_KERNELS_H_

#include <cstdint>

#include "kernels/abi/head_sum.h"
#include "kernels/abi/rows.h"
#include "kernels/include/rocm_flash_attention.h"

namespace rfa {

// Makes each head of `to` the sum of the next from.heads / to.heads heads of `from`.
void SumHeadGroups(rfa_dtype dtype, const Rows& from, const Rows& to, UsedRows used, void* stream);

inline void CopyRows(rfa_dtype dtype, const Rows& from, const Rows& to, void* stream) {
  SumHeadGroups(dtype, from, to, {}, stream);
}

// A sum of no heads. Zero has the same bits in both types.
inline void ZeroRows(const Rows& rows, void* stream) {
  SumHeadGroups(RFA_DTYPE_BF16, {}, rows, {}, stream);
}

void FillWords(void* words, uint32_t value, int64_t count, void* stream);

// `lengths` and `sums` hold `count` int32 values.
void AddToLengths(const void* lengths, int64_t addend, void* sums, int64_t count, void* stream);

}  // namespace rfa

#endif  // KERNELS_ABI_SMALL_KERNELS_H_
