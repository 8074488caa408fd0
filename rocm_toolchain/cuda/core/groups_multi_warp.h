// Tiles of several warps, which meet in shared memory.
#pragma once
#pragma GCC system_header

#include <rules_rocm/cuda/core/groups_warp.h>

namespace cooperative_groups_on_rocm::details {

constexpr unsigned kMaxBlockThreads = 1024;

template <unsigned Size>
class MultiWarpTile : public Partition {
 public:
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }
  static __host__ __device__ constexpr unsigned size() { return Size; }
  static __device__ unsigned thread_rank() { return RankInBlock() % Size; }

  // The hardware's barrier is for the whole block, so this one counts arrivals.
  static __device__ void sync() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    SyncWarp();
    unsigned arrival = 0;
    if (Lane() == 0)
      arrival =
          __hip_atomic_fetch_add(Arrivals(), 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    const unsigned round = ReadLane(arrival, 0) / kWarps;
    // With a narrower scope, the emulator's checks would take this for a plain load at -O0.
    while (__hip_atomic_load(Arrivals(), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) / kWarps ==
           round) {
      __builtin_amdgcn_s_sleep(1);
    }
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }

  // All threads must name the same rank.
  template <class Value>
  __device__ Value shfl(RULES_ROCM_MAYBE_UNSET Value value, unsigned rank) const {
    const unsigned warp = rank % Size / 32;
    return CombineWarps(ReadLane(value, rank % 32), warp, warp + 1,
                        [](Value first, Value) { return first; });
  }
  __device__ int any(int vote) const {
    return CombineWarps(Any(~0u, vote), 0, kWarps, [](bool a, bool b) { return a || b; });
  }
  __device__ int all(int vote) const { return !any(!vote); }

  // Each warp offers its last lane's value. This combines those of the warps from `first` up to
  // `end`, or gives the first one's if there are none.
  template <class Value, class Combine>
  static __device__ Value CombineWarps(Value value, unsigned first, unsigned end,
                                       Combine&& combine) {
    struct alignas(Value) Bytes {
      char bytes[sizeof(Value)];
    };
    __shared__ Bytes block_offers[kMaxBlockThreads / 32];
    Value* offers = reinterpret_cast<Value*>(block_offers) + RankInBlock() / Size * kWarps;
    if (Lane() == 31) offers[thread_rank() / 32] = value;
    sync();
    value = offers[first];
    for (unsigned warp = first + 1; warp < end; ++warp) value = combine(value, offers[warp]);
    sync();
    return value;
  }

  template <class Parent>
  static __device__ void ResetBarrier(const Parent& parent) {
    parent.sync();  // An earlier tile of this size may still wait on the count.
    if (thread_rank() == 0) *Arrivals() = 0;
    parent.sync();
  }

 protected:
  __device__ explicit MultiWarpTile(Partition partition) : Partition(partition) {}

 private:
  static constexpr unsigned kWarps = Size / 32;

  static __device__ unsigned* Arrivals() {
    __shared__ unsigned arrivals[kMaxBlockThreads / Size];
    return &arrivals[RankInBlock() / Size];
  }
};

}  // namespace cooperative_groups_on_rocm::details
