// The device's side of sequences.h. One workgroup checks one sequence.

#ifndef KERNELS_ABI_SEQUENCE_CHECKS_H_
#define KERNELS_ABI_SEQUENCE_CHECKS_H_

#include <hip/hip_runtime.h>

#include <algorithm>

#include "kernels/abi/sequences.h"

namespace rfa {

// Whether `holds` is true of any number in the range. The workgroup's threads share the work.
template <typename Predicate>
__device__ bool AnyOf(Range range, const Predicate& holds) {
  bool found = false;
  for (int i = range.begin + threadIdx.x; i < range.end; i += blockDim.x) found |= holds(i);
  return __syncthreads_or(found);
}

__device__ inline void FillWithNan(const Rows& rows, int64_t batch, Range range) {
  constexpr uint16_t kNanInBothTypes = 0x7fff;
  for (int64_t head = 0; head < rows.heads; ++head) {
    for (int64_t row = range.begin; row < range.end; ++row) {
      auto* first = static_cast<uint16_t*>(rows.data) + batch * rows.batch_stride +
                    row * rows.row_stride + head * rows.head_stride;
      for (int i = threadIdx.x; i < rows.head_dim; i += blockDim.x) first[i] = kNanInBothTypes;
    }
  }
}

__device__ inline void FillWithNan(const Results& results, int64_t batch, Range queries,
                                   Range keys) {
  const Rows& shape = results.per_query;
  FillWithNan(shape, batch, queries);
  for (const Rows& rows : results.per_key) FillWithNan(rows, batch, keys);
  for (int64_t head = 0; head < shape.heads; ++head) {
    auto* first =
        static_cast<float*>(results.statistic) + (batch * shape.heads + head) * shape.length;
    for (int i = queries.begin + threadIdx.x; i < queries.end; i += blockDim.x) first[i] = NAN;
  }
}

// The columns of the page table that hold these keys.
__device__ inline Range Slots(const Pages& pages, int32_t first_key, int32_t end_key) {
  if (pages.table == nullptr || first_key >= end_key) return {};
  const auto size = static_cast<int32_t>(pages.size);
  return {first_key / size, (end_key - 1) / size + 1};
}

// Those that a sequence reads, or appends its last `new_keys` keys to.
__device__ inline Range UsedSlots(const Pages& pages, int64_t queries, int64_t keys,
                                  int64_t new_keys) {
  int64_t first = pages.window_left < 0 ? 0 : keys - queries - pages.window_left;
  if (queries == 0) first = keys;
  return Slots(pages, std::clamp<int64_t>(first, 0, keys - new_keys), keys);
}

__device__ inline int32_t PageAt(const Pages& pages, int32_t slot) {
  return pages.table[blockIdx.x * pages.table_stride + slot];
}

__device__ inline bool AreInRange(const Pages& pages, Range slots) {
  return !AnyOf(slots, [&](int slot) {
    return PageAt(pages, slot) < 0 || PageAt(pages, slot) >= pages.count;
  });
}

__device__ inline Range RangeOf(const Offsets& offsets, int sequence) {
  return {offsets.given[sequence], offsets.given[sequence + 1]};
}

__device__ inline bool IsInRange(const Offsets& offsets, Range range) {
  return 0 <= range.begin && range.begin <= range.end && range.end <= offsets.rows;
}

__device__ inline Range Clamped(const Offsets& offsets, Range range) {
  const int32_t rows = offsets.rows;
  return {std::clamp(range.begin, 0, rows), std::clamp(range.end, 0, rows)};
}

// After a decreasing entry, two sequences can both be in range and share rows.
__device__ inline bool SharesRows(const Offsets& offsets, int32_t batch) {
  const Range own = RangeOf(offsets, blockIdx.x);
  return AnyOf({0, batch}, [&](int sequence) {
    const Range other = RangeOf(offsets, sequence);
    return sequence != static_cast<int>(blockIdx.x) && IsInRange(offsets, other) &&
           std::max(own.begin, other.begin) < std::min(own.end, other.end);
  });
}

// Returns whether the entries for the keys are in range. Paged keys have only a length.
__device__ inline bool FindKeys(const PackedCheck& check, Range& keys) {
  keys = RangeOf(check.keys, blockIdx.x);
  if (check.is_paged && check.used_keys != nullptr) keys = {0, INT32_MAX};
  if (!IsInRange(check.keys, keys)) return false;
  if (check.is_paged) keys = {0, keys.length()};
  if (check.used_keys != nullptr) {
    const int32_t used = std::max(check.used_keys[blockIdx.x], 0);
    if (used > keys.length()) return false;
    keys.end = keys.begin + used;
  }
  return keys.length() <= check.keys.longest;
}

// Runs before CK's kernels, so a sound sequence overwrites any NaN that strays into its rows.
__device__ inline void CheckPackedSequence(const PackedCheck& check) {
  const Range queries = RangeOf(check.queries, blockIdx.x);
  const bool writes_keys = check.results.per_key[0].heads > 0;
  Range keys;
  const bool is_sound =
      IsInRange(check.queries, queries) && queries.length() <= check.queries.longest &&
      FindKeys(check, keys) && !SharesRows(check.queries, check.batch) &&
      !(writes_keys && SharesRows(check.keys, check.batch)) &&
      AreInRange(check.pages, UsedSlots(check.pages, queries.length(), keys.length(), 0));
  if (threadIdx.x == 0) {
    check.queries.checked[blockIdx.x] = is_sound ? queries : Range{};
    check.keys.checked[blockIdx.x] = is_sound ? keys : Range{};
  }
  if (is_sound) return;
  FillWithNan(check.results, 0, Clamped(check.queries, queries),
              Clamped(check.keys, RangeOf(check.keys, blockIdx.x)));
}

__device__ inline void CheckCachedSequence(const CacheCheck& check) {
  const Pages& pages = check.pages;
  int32_t length = check.lengths == nullptr ? check.longest : check.lengths[blockIdx.x];
  const int32_t leftpad = check.leftpad == nullptr ? 0 : check.leftpad[blockIdx.x];
  if (length < 0) {
    length = kPadding;
  } else if (length > check.longest || leftpad < 0 || leftpad > length ||
             !AreInRange(
                 pages, UsedSlots(pages, check.queries, length + check.new_keys, check.new_keys))) {
    length = kFailed;
  }
  const int32_t total = length < 0 ? 0 : length + check.new_keys;
  if (threadIdx.x == 0) {
    check.append_at[blockIdx.x] = length;
    check.totals[blockIdx.x] = length < 0 ? 0 : total - leftpad;
  }
  if (length < 0 || check.writers == nullptr) return;
  const Range written = Slots(pages, length, total);
  for (int slot = written.begin + threadIdx.x; slot < written.end; slot += blockDim.x) {
    atomicAdd(&check.writers[check.first_key_page + PageAt(pages, slot)], 1);
    atomicAdd(&check.writers[check.first_value_page + PageAt(pages, slot)], 1);
  }
}

// Whether a key that the sequence attended to may be one that was appended for another position.
__device__ inline bool ReadsForeignKeys(const CacheCheck& check, int32_t length) {
  const int32_t total = length + check.new_keys;
  const Range written = Slots(check.pages, length, total);
  return AnyOf(UsedSlots(check.pages, check.queries, total, check.new_keys), [&](int slot) {
    const int32_t* writers = check.writers + PageAt(check.pages, slot);
    const int32_t own = slot >= written.begin ? 1 : 0;
    return writers[check.first_key_page] > own || writers[check.first_value_page] > own;
  });
}

// Runs after CK's kernels, which write zeros for a sequence that failed.
__device__ inline void FinishCachedSequence(const CacheCheck& check) {
  const int32_t length = check.append_at[blockIdx.x];
  if (length == kFailed ||
      (length >= 0 && check.writers != nullptr && ReadsForeignKeys(check, length))) {
    const Range queries{0, static_cast<int32_t>(check.results.per_query.length)};
    FillWithNan(check.results, blockIdx.x, queries, {});
  }
}

}  // namespace rfa

#endif  // KERNELS_ABI_SEQUENCE_CHECKS_H_
