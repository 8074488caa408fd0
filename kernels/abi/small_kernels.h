// The steps around CK's kernels. CK has some of them too, but compiles those for each head size.

#ifndef KERNELS_ABI_SMALL_KERNELS_H_
#define KERNELS_ABI_SMALL_KERNELS_H_

#include <cstdint>

#include "kernels/abi/append.h"
#include "kernels/abi/head_sum.h"
#include "kernels/abi/merging.h"
#include "kernels/abi/norm_search.h"
#include "kernels/abi/row_dots.h"
#include "kernels/abi/rows.h"
#include "kernels/abi/sequences.h"
#include "kernels/abi/sinks.h"
#include "kernels/include/rocm_flash_attention.h"

namespace rfa {

// Makes each head of `to` the sum of the next from.heads / to.heads heads of `from`, cut or
// padded with zeros to its own head size.
void SumHeadGroups(rfa_dtype dtype, const Rows& from, const Rows& to, UsedRows used, void* stream);

// A sum of no heads. Zero has the same bits in both types.
inline void ZeroRows(const Rows& rows, void* stream) {
  SumHeadGroups(RFA_DTYPE_BF16, {}, rows, {nullptr, rows.batch, rows.length}, stream);
}

void FillWords(void* words, uint32_t value, int64_t count, void* stream);

void CheckSequences(const PackedCheck& check, void* stream);

// These go before and after the other kernels of a call.
void CheckSequences(const CacheCheck& check, void* stream);
void FinishSequences(const CacheCheck& check, void* stream);

void AppendRows(rfa_dtype dtype, const Append& append, void* stream);

// These do nothing for a call without sinks.
void AddSinks(rfa_dtype dtype, const Sinks& sinks, void* stream);
void SumSinkGradients(const SinkGradient& task, void* stream);

void FindNorms(const NormSearch& search, void* stream);
void DotRows(rfa_dtype dtype, const RowDots& task, void* stream);
void SumParts(rfa_dtype dtype, const PartSum& sum, void* stream);
void MergeSplits(rfa_dtype dtype, const SplitMerge& merge, void* stream);

}  // namespace rfa

#endif  // KERNELS_ABI_SMALL_KERNELS_H_
