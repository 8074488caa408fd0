// Where a split-KV kernel that gathers its keys finds them. An edit recompiles every split-KV
// batch.

#ifndef KERNELS_PRIVATE_CK_GATHER_H_
#define KERNELS_PRIVATE_CK_GATHER_H_

#include <cstdint>

#include "fmha_fwd.hpp"

namespace rfa {

// Strides count elements. Sequences lie apart either by their pages or by `sequence_stride`.
struct GatheredRows {
  const void* data;
  int32_t sequence_stride, page_stride, row_stride, head_stride;
  int32_t head_dim;
};

struct Gather {
  GatheredRows k, v;
  const int32_t* table;  // Never null, so that no load waits for a branch.
  int32_t table_stride;
  ck_tile::mdiv page_size;
  const int32_t* leftpad;  // For each sequence, the rows before its first key; or null.
};

// What every split-KV instance is launched with.
struct SplitKvArgs : fmha_fwd_splitkv_args {
  Gather gather;
};

}  // namespace rfa

#endif  // KERNELS_PRIVATE_CK_GATHER_H_
