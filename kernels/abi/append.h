// Writes new keys and values into a cache, and applies rotary embedding to the keys and the
// queries.

#ifndef KERNELS_ABI_APPEND_H_
#define KERNELS_ABI_APPEND_H_

#include <cstdint>

#include "kernels/abi/rows.h"
#include "kernels/abi/sequences.h"
#include "kernels/abi/vectors.h"

namespace rfa {

struct Rotary {
  const void* cos = nullptr;  // [positions, pairs].
  const void* sin = nullptr;
  int64_t positions = 0;
  int64_t pairs = 0;  // 0 for no rotation.
  bool interleaved = false;
  bool queries_advance = false;  // Whether each query has a position of its own.
};

struct Append {
  Rows k_new, v_new, k_cache, v_cache;
  Rows q, rotated_q;  // Empty without rotation.
  Rotary rotary;
  Pages pages;
  const int32_t* append_at = nullptr;  // For each sequence; negative if it appends nothing.

  // Each head of the cache has a thread for every vector of these, in this order.
  constexpr int64_t key_vectors() const { return VectorsOf(k_new); }
  constexpr int64_t value_vectors() const { return VectorsOf(v_new); }
  constexpr int64_t query_vectors() const { return VectorsOf(q) * (q.heads / k_cache.heads); }
  constexpr int64_t vectors() const { return key_vectors() + value_vectors() + query_vectors(); }

  static constexpr int64_t VectorsOf(const Rows& rows) {
    return rows.length * rows.head_dim / kVectorElements;
  }
};

template <typename Element>
RFA_HOST_DEVICE Vector<Element> Rotated(const Rotary& rotary, const Rows& rows, Place at,
                                        int64_t position) {
  const Vector<Element> own = at.In<Element>(rows);
  if (at.column >= 2 * rotary.pairs) return own;
  const bool is_low_half = at.column < rotary.pairs;
  const Vector<Element> other_half =
      at.In<Element>(rows, is_low_half ? rotary.pairs : -rotary.pairs);
  const int64_t first = position * rotary.pairs +
                        (rotary.interleaved ? at.column / 2 : at.column % uint32_t(rotary.pairs));
  Vector<float> result;
#pragma unroll
  for (int i = 0; i < kVectorElements; ++i) {
    const int64_t pair = first + (rotary.interleaved ? i / 2 : i);
    const auto cos = static_cast<float>(static_cast<const Element*>(rotary.cos)[pair]);
    const auto sin = static_cast<float>(static_cast<const Element*>(rotary.sin)[pair]);
    const auto partner =
        static_cast<float>(rotary.interleaved ? own.lanes[i ^ 1] : other_half.lanes[i]);
    const bool is_first = rotary.interleaved ? i % 2 == 0 : is_low_half;
    result.lanes[i] = static_cast<float>(own.lanes[i]) * cos + partner * (is_first ? -sin : sin);
  }
  return result.As<Element>();
}

// The place in the cache of a new row's vector.
RFA_HOST_DEVICE inline Place InCache(const Pages& pages, Place at, uint32_t position) {
  const auto size = static_cast<uint32_t>(pages.size);
  if (pages.table != nullptr)
    at.sequence = pages.table[at.sequence * pages.table_stride + position / size];
  at.row = position % size;
  return at;
}

template <typename Element>
RFA_HOST_DEVICE void AppendVector(const Append& task, uint32_t sequence, uint32_t head,
                                  uint32_t index) {
  const int32_t length = task.append_at[sequence];
  if (index < task.key_vectors()) {
    if (length < 0) return;
    const Place at = Place::Of(task.k_new, {}, sequence, head, index);
    InCache(task.pages, at, length + at.row).In<Element>(task.k_cache) =
        Rotated<Element>(task.rotary, task.k_new, at, length + at.row);
  } else if (index -= task.key_vectors(); index < task.value_vectors()) {
    if (length < 0) return;
    const Place at = Place::Of(task.v_new, {}, sequence, head, index);
    InCache(task.pages, at, length + at.row).In<Element>(task.v_cache) = at.In<Element>(task.v_new);
  } else if (index -= task.value_vectors(); index < task.query_vectors()) {
    const uint32_t per_head = Append::VectorsOf(task.q);
    const uint32_t group = static_cast<uint32_t>(task.query_vectors()) / per_head;
    const Place at =
        Place::Of(task.q, {}, sequence, head * group + index / per_head, index % per_head);
    at.In<Element>(task.rotated_q) =
        length < 0 ? at.In<Element>(task.q)
                   : Rotated<Element>(task.rotary, task.q, at,
                                      length + (task.rotary.queries_advance ? at.row : 0));
  }
}

}  // namespace rfa

#endif  // KERNELS_ABI_APPEND_H_
