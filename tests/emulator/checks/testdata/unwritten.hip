// Uses of memory that nothing wrote. The cases that start with "ok" only copy or discard such
// bytes.
#include <hip/hip_fp16.h>

#include <algorithm>
#include <vector>

#include "tests/emulator/checks/testdata/cases.h"

constexpr int kThreads = 128, kItems = 4 * kThreads;

// Only the first items are written.
template <class T>
T* Partly(size_t written, size_t count = kItems) {
  T* memory;
  CHECK_HIP(hipMalloc(&memory, count * sizeof(T)));
  CHECK_HIP(hipMemset(memory, 1, written * sizeof(T)));
  return memory;
}

template <class T>
T* Fresh(size_t count = kItems) {
  return Partly<T>(0, count);
}

template <class T>
T* Managed(size_t written, T value) {
  T* memory;
  CHECK_HIP(hipMallocManaged(&memory, kItems * sizeof(T)));
  std::fill_n(memory, written, value);
  return memory;
}

__device__ int Item() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class T>
__global__ void AddOne(const T* in, T* out) {
  const T value = in[Item()];
  out[Item()] = value + T(1);
}

__global__ void Double(const int* in, int* out) { out[Item()] = in[Item()] * 2; }

__global__ void ThreeUses(const float* in, float* out) {
  out[0] = in[0] + 1;
  out[1] = fmaxf(in[1], 0);
  out[2] = __float_as_int(in[2]) > 0 ? 1 : 0;
  out[3] = in[3];
}

__global__ void Uniform(const int* __restrict__ in, int* __restrict__ out) {
  out[Item()] = in[blockIdx.x] * 3 + 1;
}

__global__ void Branch(const int* in, int* out) {
  if (in[Item()] & 4) out[Item()] = 1;
}

__global__ void Loop(const int* __restrict__ count, volatile int* __restrict__ out) {
  for (int i = 0; i < *count; ++i) out[Item()] = i;
}

__global__ void Gather(const unsigned char* index, const int* table, int* out) {
  out[Item()] = table[index[Item()]];
}

__global__ void Count(int* counter) { atomicAdd(counter, 1); }
__global__ void Total(const int* in, int* total) { atomicMax(total + Item(), in[Item()]); }
__global__ void Exchange(int* slots) { atomicExch(slots + Item(), 1); }

// Its neighbour in the word is never written.
__global__ void UpdateShort(unsigned short* pairs) {
  pairs[2 * Item()] = 0;
  __hip_atomic_fetch_add(pairs + 2 * Item(), 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  __hip_atomic_fetch_or(pairs + 2 * Item(), 8, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

template <bool kZero>
__global__ void Histogram(int* out) {
  __shared__ int bins[kThreads];
  if (kZero) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x * 7 % 13], 1);
  __syncthreads();
  out[Item()] = bins[threadIdx.x];
}

__global__ void Reduce(float* out, int filled) {
  __shared__ float sums[kThreads];
  if (threadIdx.x < filled) sums[threadIdx.x] = 1;
  for (int step = kThreads / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

// Unwritten items come last, so they reach no sum that is stored.
__global__ void Scan(const int* in, int* out, int count) {
  __shared__ int sums[kThreads];
  sums[threadIdx.x] = in[threadIdx.x];
  for (int step = 1; step < kThreads; step *= 2) {
    __syncthreads();
    const int before = threadIdx.x >= step ? sums[threadIdx.x - step] : 0;
    __syncthreads();
    sums[threadIdx.x] += before;
  }
  if (threadIdx.x < count) out[threadIdx.x] = sums[threadIdx.x];
}

__global__ void ShuffleScan(const int* in, int* out, int count) {
  int sum = in[threadIdx.x];
  sum += __builtin_amdgcn_update_dpp(0, sum, 0x111, 15, 15, false);  // from the lane before
  for (int step = 2; step < 64; step *= 2) {
    const int before = __shfl_up(sum, step);
    if (threadIdx.x >= step) sum += before;
  }
  if (threadIdx.x < count) out[threadIdx.x] = sum;
}

__global__ void LocalArray(int* out, int filled, int index) {
  int local[80];
  for (int i = 0; i < filled; ++i) local[i] = i * threadIdx.x;
  out[Item()] = local[(index + threadIdx.x % 2) % 80] + 1;
}

struct Padded {
  char tag;
  double value;
  short count;
  unsigned low : 3, high : 4;
};

__global__ void FillPadded(Padded* out) {
  Padded& p = out[Item()];
  p.tag = 1, p.value = 2, p.count = 3, p.high = threadIdx.x;
}

__global__ void CopyPadded(const Padded* in, Padded* out) {
  __shared__ Padded tile[kThreads];
  Padded p = in[Item()];
  ++p.tag, p.count *= 3, ++p.high;
  tile[threadIdx.x] = p;
  __syncthreads();
  out[Item()] = tile[kThreads - 1 - threadIdx.x];
}

__global__ void UsePadded(const Padded* in, double* out) {
  const Padded p = in[Item()];
  if (p.tag > 0 && p.high != 5) out[Item()] = p.value * p.count + p.high;
}

__global__ void CopyBytes(const char* in, char* out, int size) {
  memcpy(out + Item() * size, in + Item() * size, size);
}

__global__ void CopyUnwrittenLDS(int* out, int filled) {
  __shared__ int tile[kThreads];
  if (threadIdx.x < filled) tile[threadIdx.x] = 1;
  __syncthreads();
  out[Item()] = __shfl_xor(tile[threadIdx.x ^ 64], 1);
}

__global__ void Discard(const int4* in, int* out, int count, int mask) {
  const int4 all = in[threadIdx.x];
  const int square = all.x * all.x;
  const int wanted = 4 * threadIdx.x < count;
  out[threadIdx.x] =
      (wanted ? square : 0) + (all.w & mask) + all.y * (4 * threadIdx.x + 1 < count) + all.z * mask;
}

__global__ void Halves(const __half2* in, __half* out, int count) {
  const __half2 square = in[threadIdx.x] * in[threadIdx.x];
  if (2 * threadIdx.x < count) out[2 * threadIdx.x] = square.x;
  if (2 * threadIdx.x + 1 < count) out[2 * threadIdx.x + 1] = square.y;
}

// A is 16 rows of 4, and B is 16 columns of 4.
__global__ void Product(const float* a, const float* b, float* out, int rows, int columns) {
  const int index = threadIdx.x % 16;
#ifdef __GFX9__
  using Four = float __attribute__((ext_vector_type(4)));
  const int group = threadIdx.x / 16, first = 4 * group, step = 1, count = 4;
  const Four d = __builtin_amdgcn_mfma_f32_16x16x4f32(a[4 * index + group], b[4 * index + group],
                                                      Four{}, 0, 0, 0);
#else
  if (threadIdx.x >= 32) return;
  const int group = threadIdx.x / 16, count = 8;
  using Eight = float __attribute__((ext_vector_type(8)));
  const _Float16 x = a[4 * index], y = b[4 * index];
#ifdef __GFX12__
  using Halves = _Float16 __attribute__((ext_vector_type(8)));
  const int first = 8 * group, step = 1;
  const Eight d = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(Halves(x), Halves(y), Eight{});
#elif defined(__GFX11__)
  using Halves = _Float16 __attribute__((ext_vector_type(16)));
  const int first = group, step = 2;
  const Eight d = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(Halves(x), Halves(y), Eight{});
#else
  const int first = 0, step = 0;
  const Eight d = x * y;  // The host only parses this.
#endif
#endif
  for (int i = 0; i < count; ++i) {
    if (first + step * i < rows && index < columns) out[(first + step * i) * 16 + index] = d[i];
  }
}

__global__ void Scale(float* c, float beta) { c[Item()] = beta * c[Item()] + 1; }

__device__ int variable[kItems];

__global__ void Library(int* out) {
  int* own = static_cast<int*>(malloc(2 * sizeof(int)));
  own[0] = variable[Item()] + 1;
  out[Item()] = *static_cast<volatile int*>(own) + 1;
  if (Item() == 0) printf("%s %d %c %f\n", "from", own[0], 'a', 0.5);
  free(own);
}

// Each of these functions branches on its argument.
__global__ void Functions(const float* in, float* out, int count) {
  __shared__ float tile[kThreads];
  const float x = in[threadIdx.x];
  tile[threadIdx.x] = sinf(x) + tanhf(x) + fmodf(x, 3);
  __syncthreads();
  if ((threadIdx.x ^ 64) < count) out[threadIdx.x] = tile[threadIdx.x ^ 64];
}

// Only the branch carries the flag into the result.
__global__ void Choose(const int* flags, const int* table, int* out) {
  int chosen = 0;
  if (flags[Item()] > 0) chosen = table[Item()];
  out[Item()] = chosen;
}

struct Fields {
  unsigned first : 5, second : 7, third : 20;
};

__global__ void SetFields(Fields* out) { out[Item()].second = out[Item()].third = 1; }

__global__ void RaiseFields(Fields* out) {
  __shared__ Fields tile[kThreads];
  tile[threadIdx.x].second = out[Item()].second;
  tile[threadIdx.x].third = 3;
  __syncthreads();
  Fields other = tile[threadIdx.x ^ 64];
  ++other.second, ++other.third;
  if (other.third > 2) out[Item()] = other;
}

__global__ void PackedBytes(const uchar4* in, unsigned char* out, int count) {
  __shared__ uchar4 tile[kThreads];
  uchar4 v = in[threadIdx.x];
  v.x += 1, v.y *= 3, v.z >>= 1, v.w ^= 9;
  tile[threadIdx.x] = v;
  __syncthreads();
  if (threadIdx.x < count) out[threadIdx.x] = reinterpret_cast<unsigned char*>(tile)[threadIdx.x];
}

// The first wave runs first, and reads what the second is yet to write.
__global__ void NoBarrier(int* out) {
  __shared__ volatile int tile[kThreads];
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[kThreads - 1 - threadIdx.x] + 1;
}

__global__ void LateWrite(int* data, int* out) {
  if (threadIdx.x == kThreads - 1) *data = 1;
  if (threadIdx.x == 0) *out = *data + 1;
}

__global__ void Follow(const unsigned* index, int* out) { out[index[Item()]] = 1; }

__global__ void Fill(int* out) { out[Item()] = 1; }

#define ONE <<<1, kThreads>>>
#define MANY <<<kItems / kThreads, kThreads>>>
#define WAVE <<<1, 64>>>

template <class T>
void RunAddOne(T* in) {
  AddOne MANY(in, Fresh<T>());
}

int* CopyOf(const int* from) {
  int* to = Zeros<int>(kItems);
  CHECK_HIP(hipMemcpy(to, from, kItems * sizeof(int), hipMemcpyDeviceToDevice));
  return to;
}

int* FromHost(int count) {
  int* to = Fresh<int>();
  CHECK_HIP(hipMemcpy(to, std::vector<int>(count, -1).data(), count * sizeof(int),
                      hipMemcpyHostToDevice));
  return to;
}

int* BytewiseCopyOf(const int* from) {
  int* to = Zeros<int>(kItems);
  CopyBytes MANY(reinterpret_cast<const char*>(from), reinterpret_cast<char*>(to), sizeof(int));
  return to;
}

void RunPadded() {
  Padded *first = Fresh<Padded>(), *second = Fresh<Padded>();
  FillPadded MANY(first);
  CopyPadded MANY(first, second);
  UsePadded MANY(second, Fresh<double>());
  CHECK(Read(second).count == 9);
}

void RunProduct(int rows, int columns) {
  Product WAVE(Partly<float>(4 * 5), Partly<float>(4 * 9), Fresh<float>(), rows, columns);
}

void RunFields() {
  Fields* fields = Fresh<Fields>();
  SetFields MANY(fields);
  RaiseFields MANY(fields);
  CHECK(Read(fields).second == 2);
}

void RunPackedBytes(int count) {
  PackedBytes ONE(reinterpret_cast<uchar4*>(Partly<char>(37)), Fresh<unsigned char>(), count);
}

void ReuseFromPool() {
  int *first, *second;
  CHECK_HIP(hipMallocAsync(&first, kItems * sizeof(int), nullptr));
  CHECK_HIP(hipMemsetAsync(first, 0, kItems * sizeof(int), nullptr));
  CHECK_HIP(hipFreeAsync(first, nullptr));
  CHECK_HIP(hipMallocAsync(&second, kItems * sizeof(int), nullptr));
  CHECK(first == second);
  RunAddOne(second);
}

void ReadBeforeAnotherStreamWrites() {
  int *data = Fresh<int>(), *out = Fresh<int>();
  hipStream_t streams[2];
  for (auto& stream : streams) CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  AddOne<<<1, kThreads, 0, streams[0]>>>(data, out);
  Fill<<<1, kThreads, 0, streams[1]>>>(data);
}

int main(int argc, char** argv) {
  return RunCases(
      argc, argv,
      {
          {"float", [] { RunAddOne(Partly<float>(kItems - 1)); }},
          {"byte", [] { RunAddOne(Partly<char>(301)); }},
          {"long",
           [] { RunAddOne(reinterpret_cast<long*>(Partly<int>(2 * kItems - 1, 2 * kItems))); }},
          {"ok written", [] { RunAddOne(Partly<float>(kItems)), RunAddOne(Partly<char>(kItems)); }},
          {"doubled", [] { Double MANY(Fresh<int>(), Fresh<int>()); }},
          {"three uses", [] { ThreeUses<<<1, 1>>>(Fresh<float>(), Fresh<float>()); }},
          {"uniform", [] { Uniform MANY(Partly<int>(3), Fresh<int>()); }},
          {"ok uniform", [] { Uniform MANY(Partly<int>(4), Fresh<int>()); }},
          {"branch", [] { Branch MANY(Partly<int>(70), Fresh<int>()); }},
          {"loop", [] { Loop MANY(Fresh<int>(), Fresh<int>()); }},
          {"index", [] { Gather MANY(Partly<unsigned char>(9), Zeros<int>(256), Fresh<int>()); }},
          {"counter", [] { Count MANY(Fresh<int>(1)); }},
          {"operand", [] { Total MANY(Partly<int>(9), Zeros<int>(kItems)); }},
          {"ok counter", [] { Count MANY(Zeros<int>(1)); }},
          {"ok exchange", [] { Exchange MANY(Fresh<int>()); }},
          {"ok atomics on a short", [] { UpdateShort MANY(Fresh<unsigned short>(2 * kItems)); }},
          {"histogram", [] { Histogram<false> MANY(Fresh<int>()); }},
          {"ok histogram", [] { Histogram<true> MANY(Fresh<int>()); }},
          {"reduction", [] { Reduce MANY(Fresh<float>(), 100); }},
          {"ok reduction", [] { Reduce MANY(Fresh<float>(), kThreads); }},
          {"scan", [] { Scan ONE(Partly<int>(70), Fresh<int>(), 71); }},
          {"ok scan", [] { Scan ONE(Partly<int>(70), Fresh<int>(), 70); }},
          {"shuffles", [] { ShuffleScan WAVE(Partly<int>(21), Fresh<int>(), 22); }},
          {"ok shuffles", [] { ShuffleScan WAVE(Partly<int>(21), Fresh<int>(), 21); }},
          {"local array", [] { LocalArray MANY(Fresh<int>(), 50, 49); }},
          {"ok local array", [] { LocalArray MANY(Fresh<int>(), 50, 48); }},
          {"ok padding", RunPadded},
          {"after hipMemcpy", [] { RunAddOne(CopyOf(Partly<int>(kItems - 1))); }},
          {"after memcpy", [] { RunAddOne(BytewiseCopyOf(Partly<int>(kItems - 1))); }},
          {"short copy from the host", [] { RunAddOne(FromHost(kItems / 4)); }},
          {"ok copies",
           [] { AddOne ONE(BytewiseCopyOf(CopyOf(FromHost(kThreads))), Fresh<int>()); }},
          {"ok copy of LDS", [] { CopyUnwrittenLDS MANY(Fresh<int>(), 9); }},
          {"kept",
           [] { Discard ONE(reinterpret_cast<int4*>(Partly<int>(41)), Fresh<int>(), 42, 0); }},
          {"ok discarded",
           [] { Discard ONE(reinterpret_cast<int4*>(Partly<int>(41)), Fresh<int>(), 41, 0); }},
          {"half",
           [] { Halves ONE(reinterpret_cast<__half2*>(Partly<__half>(7)), Fresh<__half>(), 8); }},
          {"ok halves",
           [] { Halves ONE(reinterpret_cast<__half2*>(Partly<__half>(7)), Fresh<__half>(), 7); }},
          {"row", [] { RunProduct(6, 9); }},
          {"column", [] { RunProduct(5, 10); }},
          {"ok product", [] { RunProduct(5, 9); }},
          {"times zero", [] { Scale MANY(Fresh<float>(), 0); }},
          {"functions", [] { Functions ONE(Partly<float>(37), Fresh<float>(), 38); }},
          {"ok functions", [] { Functions ONE(Partly<float>(37), Fresh<float>(), 37); }},
          {"chosen", [] { Choose MANY(Partly<int>(37), Zeros<int>(kItems), Fresh<int>()); }},
          {"ok bit-fields", RunFields},
          {"packed bytes", [] { RunPackedBytes(38); }},
          {"ok packed bytes", [] { RunPackedBytes(37); }},
          {"race in LDS", [] { NoBarrier ONE(Fresh<int>()); }},
          {"race in device memory", [] { LateWrite ONE(Fresh<int>(), Fresh<int>()); }},
          {"race of streams", ReadBeforeAnotherStreamWrites},
          {"wild index", [] { Follow MANY(Fresh<unsigned>(), Zeros<int>(1)); }},
          {"pool", ReuseFromPool},
          {"managed", [] { RunAddOne(Managed<int>(kItems / 2, 0)); }},
          {"ok managed", [] { RunAddOne(Managed<int>(kItems, -1)); }},
          {"ok malloc and printf", [] { Library<<<2, 3>>>(Fresh<int>()); }},
      });
}
