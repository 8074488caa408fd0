// Races, and correct code that looks like one. The cases that start with "ok" are correct.
#include <hip/hip_cooperative_groups.h>

#include "tests/emulator/checks/testdata/cases.h"

constexpr int kThreads = 256, kGroups = 12;

__device__ int Item() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <bool kBarrier>
__global__ void Shift(int* out, int step) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = threadIdx.x;  // Shift's write
  if (kBarrier) __syncthreads();
  const unsigned from = threadIdx.x + step;
  if (from < kThreads) out[threadIdx.x] = tile[from];  // Shift's read
}

template <bool kBarrier>
__global__ void Broadcast(int* out, int value) {
  __shared__ volatile int shared;
  if (threadIdx.x == 0) shared = value;
  if (kBarrier) __syncthreads();
  out[threadIdx.x] = shared;
}

// The same values are written again, so no result could show it.
__global__ void Refill(int* out, int rounds) {
  __shared__ int tile[kThreads];
  for (int i = 0; i < rounds; ++i) {
    tile[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] += tile[kThreads - 1 - threadIdx.x];
  }
}

template <bool kSame>
__global__ void AllStore(int* out, int value) {
  __shared__ int shared;
  shared = kSame ? value : threadIdx.x;
  __syncthreads();
  out[Item()] = shared;
}

__global__ void StoreThenRead(int* out, int value, int storing) {
  __shared__ volatile int shared;
  if (threadIdx.x < storing) shared = value;
  out[Item()] = shared;
}

__global__ void NeighbouringBytes(char* out) {
  __shared__ char bytes[kThreads];
  const int spread = threadIdx.x % 4 * 64 + threadIdx.x / 4;
  bytes[threadIdx.x % 64 * 4 + threadIdx.x / 64] = 1;
  __syncthreads();
  out[spread * kGroups + blockIdx.x] = bytes[threadIdx.x] + blockIdx.x;
}

template <bool kWaitForWrite>
__global__ void BareBarrier(int* out) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = threadIdx.x;
  if (kWaitForWrite) asm volatile("s_waitcnt 0" ::: "memory");
#ifdef __GFX12__
  asm volatile("s_barrier_signal -1\n s_barrier_wait -1" ::: "memory");
#else
  asm volatile("s_barrier" ::: "memory");
#endif
  out[threadIdx.x] = tile[kThreads - 1 - threadIdx.x];
}

// The compiler leaves the wait out of this barrier.
__global__ void BarrierFirst(int* out) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = 1;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x >= half) return;
    tile[threadIdx.x] += tile[threadIdx.x + half];
  }
  *out = tile[0];
}

template <bool kWait>
__global__ void Direct(int* out, int step) {
#ifdef __GFX9__  // RDNA has no such load.
  __shared__ int tile[kThreads];
  const int* from = out + kThreads + threadIdx.x;
  const auto row = reinterpret_cast<uintptr_t>(tile + threadIdx.x / 64 * 64);
#ifdef __gfx90a__
#define LOAD_TO_LDS "global_load_dword %0, off lds"
#else
#define LOAD_TO_LDS "global_load_lds_dword %0, off"
#endif
  asm volatile("s_mov_b32 m0, %1\n s_nop 0\n" LOAD_TO_LDS ::"v"(from),
               "s"(__builtin_amdgcn_readfirstlane(row))
               : "memory");
  if (kWait) asm volatile("s_waitcnt vmcnt(0)" ::: "memory");
  asm volatile("s_barrier" ::: "memory");
  out[threadIdx.x] = tile[(threadIdx.x + step) % kThreads];
#endif
}

__global__ void FlagInLDS(int* out, int producer) {
  __shared__ int data[64], ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x / warpSize == producer) {
    data[threadIdx.x % warpSize] = 5;
    __hip_atomic_store(&ready, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
  } else {
    while (!__hip_atomic_load(&ready, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP)) {
      __builtin_amdgcn_s_sleep(1);
    }
    out[threadIdx.x] = data[threadIdx.x % warpSize];
  }
}

template <bool kShared>
__global__ void Locked(int* memory) {
  __shared__ int shared[2];
  if (kShared && threadIdx.x < 2) shared[threadIdx.x] = 0;
  __syncthreads();
  int *lock = kShared ? shared : memory, *count = lock + 1;
  for (int i = 0; i < 3 && threadIdx.x % 64 == 0; ++i) {
    while (atomicCAS(lock, 0, 1) != 0) __builtin_amdgcn_s_sleep(1);
    __threadfence();
    ++*count;
    __threadfence();
    if (i == 1) {
      atomicExch(lock, 0);
    } else {
      __hip_atomic_store(lock, 0, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    }
  }
  __syncthreads();
  if (kShared && threadIdx.x == 0) memory[1] = *count;
}

template <bool kAtomic>
__global__ void Count(int* total) {
  if (threadIdx.x != 0) return;
  if (kAtomic) {
    atomicAdd(total, 1);
  } else {
    *total += 1;  // Count's update
  }
}

template <bool kBarrier>
__global__ void Reverse(int* data) {
  data[threadIdx.x] = threadIdx.x;
  if (kBarrier) __syncthreads();
  data[kThreads + threadIdx.x] = data[kThreads - 1 - threadIdx.x];
}

__global__ void OneChangesWhatAllRead(int* data, int writer) {
  data[1 + Item()] = data[0];
  __syncthreads();
  if (Item() == writer * kThreads) data[0] = 9;
}

__global__ void ZeroWhileAdding(int* total) {
  if (Item() == 0) *total = 0;
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, 2);
}

__global__ void RaiseFlag(int* flag, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    *flag = 1;
    __syncthreads();
  }
}

__global__ void AtomicsOfAllKinds(int* counts, float* sums, double* largest) {
  atomicAdd(counts + threadIdx.x % 7, 1);
  atomicMax(counts + 7, Item());
  atomicAdd(sums + threadIdx.x % 5, 1.0f);
  atomicAdd(sums + 5, 1.0f);
  atomicMax(sums + 6, static_cast<float>(Item()));
  atomicMax(largest, static_cast<double>(Item()));
}

template <bool kFence>
__global__ void LastGroupSums(int* partial, int* tickets, int* total) {
  __shared__ bool is_last;
  partial[Item()] = 1;
  if (kFence) __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  for (int group = 0; group < gridDim.x; ++group) {
    atomicAdd(total, partial[group * kThreads + threadIdx.x]);
  }
  if (threadIdx.x == 0) *tickets = 0;
}

// Each item waits for the same one of the workgroup before, and adds up all before it.
template <int kRelease, int kAcquire>
__global__ void Relay(int* data, int* ready) {
  int sum = 1;
  if (blockIdx.x > 0) {
    while (!__hip_atomic_load(ready + Item() - kThreads, kAcquire, __HIP_MEMORY_SCOPE_AGENT)) {
      __builtin_amdgcn_s_sleep(1);
    }
    asm volatile("" ::: "memory");
    for (int i = threadIdx.x; i < Item(); i += kThreads) sum += data[i];
  }
  data[Item()] = sum;
  __hip_atomic_store(ready + Item(), 1, kRelease, __HIP_MEMORY_SCOPE_AGENT);
}

__global__ void Rotate(int* data, int rounds, int second_barrier) {
  const auto grid = cooperative_groups::this_grid();
  for (int i = 0; i < rounds; ++i) {
    data[Item()] = i;
    grid.sync();
    data[kGroups * kThreads + Item()] += data[(Item() + kThreads) % (kGroups * kThreads)];
    if (second_barrier) grid.sync();
  }
}

// The compiler copies the first look out of the loop, and the fence comes between the two.
__global__ void FencedPoll(int* data, int* done) {
  if (threadIdx.x == 0) {
    while (done[blockIdx.y] < int(blockIdx.x)) __threadfence();
  }
  __threadfence();
  __syncthreads();
  data[threadIdx.x] += 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(done + blockIdx.y, 1);
}

// The blocks go from one workgroup to another. With kShare, they also add to the same sums.
template <bool kShare>
__global__ void Allocate(int* data, int rounds, size_t size) {
  for (int i = 0; i < rounds; ++i) {
    data[kShare ? threadIdx.x : Item()] += 1;
    int* block = static_cast<int*>(malloc(size << i % 2));
    for (int j = 0; j <= i; ++j) block[j % 4] = Item() + j;
    asm volatile("" ::"v"(block) : "memory");
    data[kGroups * kThreads + Item()] = block[0];
    free(block);
  }
}

template <bool kShare>
__global__ void Print(int* data) {
  for (int i = 0; i < 8; ++i) printf("%s", "");
  data[kShare ? threadIdx.x : Item()] += 1;
  printf("%s", "");
}

int* Ints() { return Zeros<int>(2 * kGroups * kThreads); }

void RunRotate(int second_barrier) {
  int *data = Ints(), rounds = 3;
  void* arguments[] = {&data, &rounds, &second_barrier};
  CHECK_HIP(hipLaunchCooperativeKernel(Rotate, kGroups, kThreads, arguments, 0, nullptr));
}

template <bool kShared>
void RunLocked(int groups) {
  int* memory = Ints();
  Locked<kShared><<<groups, kThreads>>>(memory);
  CHECK(Read(memory + 1) == groups * 4 * 3);
}

#define ONE <<<1, kThreads>>>
#define MANY <<<kGroups, kThreads>>>

int main(int argc, char** argv) {
  return RunCases(
      argc, argv,
      {
          {"read after write", [] { Shift<false> ONE(Ints(), -64); }},
          {"read before write", [] { Shift<false> ONE(Ints(), 64); }},
          {"ok shift", [] { Shift<true> ONE(Ints(), 64); }},
          {"ok within a wave", [] { Shift<false> ONE(Ints(), 0); }},
          {"broadcast", [] { Broadcast<false> ONE(Ints(), 7); }},
          {"ok broadcast", [] { Broadcast<true> ONE(Ints(), 7); }},
          {"write after read", [] { Refill ONE(Ints(), 3); }},
          {"two writes", [] { AllStore<false> ONE(Ints(), 7); }},
          {"ok one value", [] { AllStore<true> MANY(Ints(), 7); }},
          {"some store one value", [] { StoreThenRead ONE(Ints(), 7, 128); }},
          {"ok all store one value", [] { StoreThenRead ONE(Ints(), 7, kThreads); }},
          {"ok bytes", [] { NeighbouringBytes MANY(Zeros<char>(kGroups * kThreads)); }},
          {"write pending at barrier", [] { BareBarrier<false> ONE(Ints()); }},
          {"ok bare barrier", [] { BareBarrier<true> ONE(Ints()); }},
          {"ok fenced poll", [] { FencedPoll MANY(Ints(), Ints()); }},
          {"ok barrier first", [] { BarrierFirst ONE(Ints()); }},
          {"direct load of another wave", [] { Direct<false> ONE(Ints(), 64); }},
          {"own direct load", [] { Direct<false> ONE(Ints(), 0); }},
          {"ok direct load", [] { Direct<true> ONE(Ints(), 64); }},
          {"ok flag from the first wave", [] { FlagInLDS ONE(Ints(), 0); }},
          {"ok flag from the last wave", [] { FlagInLDS ONE(Ints(), 3); }},
          {"ok lock in LDS", [] { RunLocked<true>(1); }},
          {"ok lock", [] { RunLocked<false>(kGroups); }},
          {"count", [] { Count<false> MANY(Ints()); }},
          {"ok count", [] { Count<true> MANY(Ints()); }},
          {"between waves", [] { Reverse<false> ONE(Ints()); }},
          {"ok between waves", [] { Reverse<true> ONE(Ints()); }},
          {"first changes", [] { OneChangesWhatAllRead MANY(Ints(), 0); }},
          {"last changes", [] { OneChangesWhatAllRead MANY(Ints(), kGroups - 1); }},
          {"zero while adding", [] { ZeroWhileAdding MANY(Ints()); }},
          {"ok flag", [] { RaiseFlag MANY(Ints(), 3); }},
          {"ok atomics", [] { AtomicsOfAllKinds MANY(Ints(), Zeros<float>(7), Zeros<double>(1)); }},
          {"no fence", [] { LastGroupSums<false> MANY(Ints(), Ints(), Ints()); }},
          {"ok last workgroup", [] { LastGroupSums<true> MANY(Ints(), Ints(), Ints()); }},
          {"relaxed flag", [] { Relay<__ATOMIC_RELAXED, __ATOMIC_RELAXED> MANY(Ints(), Ints()); }},
          {"no release",
           [] { Relay<__ATOMIC_RELAXED, __ATOMIC_ACQUIRE><<<2, kThreads>>>(Ints(), Ints()); }},
          {"ok relay", [] { Relay<__ATOMIC_RELEASE, __ATOMIC_ACQUIRE> MANY(Ints(), Ints()); }},
          {"ok malloc", [] { Allocate<false><<<kGroups, 70>>>(Ints(), 4, 2000); }},
          {"beside malloc", [] { Allocate<true><<<kGroups, 1>>>(Ints(), 1, 16); }},
          {"ok printf", [] { Print<false> MANY(Ints()); }},
          {"beside printf", [] { Print<true><<<2, 1>>>(Ints()); }},
          {"one grid barrier", [] { RunRotate(0); }},
          {"ok grid barriers", [] { RunRotate(1); }},
      });
}
