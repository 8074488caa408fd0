// Lengths and page tables lie in device memory, where the host cannot check them. So a small kernel
// does, and CK's kernels get only what passed. A sequence that fails gets NaN for its results.

#ifndef KERNELS_ABI_SEQUENCES_H_
#define KERNELS_ABI_SEQUENCES_H_

#include <cstdint>

#include "kernels/abi/rows.h"

namespace rfa {

// What sequences write. Those of `per_key` are empty but in the backward pass.
struct Results {
  Rows per_query;
  void* statistic = nullptr;  // fp32, contiguous [per_query.batch, heads, length].
  Rows per_key[2];
};

// A block_table. A cache_batch_idx is one too, whose pages are whole rows of the cache.
struct Pages {
  const int32_t* table = nullptr;  // Null if each sequence has a place of its own.
  int64_t table_stride = 0;
  int64_t size = 0;
  int64_t count = 0;
  int64_t window_left = -1;  // Pages before the window are not read, and may have been given back.
};

// A cu_seqlens.
struct Offsets {
  const int32_t* given = nullptr;
  int64_t rows = 0;
  int64_t longest = 0;
  Range* checked = nullptr;  // For each sequence. Empty if it failed.
};

struct PackedCheck {
  int64_t batch = 0;
  Offsets queries, keys;
  const int32_t* used_keys = nullptr;
  bool is_paged = false;
  Pages pages;
  Results results;
};

// The entries of CacheCheck::append_at for a sequence that appends nothing.
inline constexpr int32_t kPadding = -1;
inline constexpr int32_t kFailed = -2;

struct CacheCheck {
  int64_t batch = 0;
  const int32_t* lengths = nullptr;  // Null if each is `longest`.
  int64_t longest = 0;               // Before appending.
  int64_t queries = 0;
  int64_t new_keys = 0;
  const int32_t* leftpad = nullptr;
  Pages pages;
  Results results;

  int32_t* append_at = nullptr;  // For each sequence.
  int32_t* totals = nullptr;     // For each sequence, the keys that it attends to.

  // If sequences could append to a page that they share: 2 * pages.count counters. A page of
  // keys and one of values have the same counter if they are the same memory.
  int32_t* writers = nullptr;
  int64_t first_key_page = 0;
  int64_t first_value_page = 0;
};

}  // namespace rfa

#endif  // KERNELS_ABI_SEQUENCES_H_
