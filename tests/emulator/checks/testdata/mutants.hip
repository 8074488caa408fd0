// Correct programs, each with numbered barriers, atomics, fences and waits that it cannot do
// without. "Scan 0" is whole, and "Scan 2" lacks its second. With no argument, it lists them all.
// Some loops stay rolled, since their steps within one wave would have waits that do not matter.
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "tests/emulator/checks/testdata/cases.h"

constexpr int kThreads = 256, kGroups = 4, kItems = kThreads * kGroups, kTile = 16, kSide = 32;

#define BARRIER(number) \
  if (kWithout != number) __syncthreads()
#define FENCE(number) \
  if (kWithout != number) __threadfence()
#define ADD(number, place, value) \
  (kWithout != number ? atomicAdd(place, value) : PlainAdd(place, value))
#define WAIT(number, call) \
  if (kWithout != number) CHECK_HIP(call)

template <class T>
__device__ T PlainAdd(T* place, T value) {
  const T old = *place;
  *place = old + value;
  return old;
}

__device__ int Item() { return blockIdx.x * kThreads + threadIdx.x; }

template <int kWithout>
__global__ void Reduce(const int* in, int* out) {
  __shared__ int partial[kThreads];
  partial[threadIdx.x] = in[Item()];
  BARRIER(1);
#pragma nounroll
  for (int step = kThreads / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    BARRIER(2);
  }
  if (threadIdx.x == 0) ADD(3, out, partial[0]);
}

template <int kWithout>
__global__ void Scan(const int* in, int* out) {
  __shared__ int sums[kThreads];
  sums[threadIdx.x] = in[Item()];
  BARRIER(1);
  for (int step = 1; step < kThreads; step *= 2) {
    const int before = threadIdx.x >= step ? sums[threadIdx.x - step] : 0;
    BARRIER(2);
    sums[threadIdx.x] += before;
    BARRIER(3);
  }
  out[Item()] = sums[threadIdx.x];
}

template <int kWithout>
__global__ void Multiply(const int* in, int* out) {
  __shared__ int a[kTile][kTile], b[kTile][kTile];
  const int x = threadIdx.x % kTile, y = threadIdx.x / kTile;
  const int row = blockIdx.x / 2 * kTile + y, column = blockIdx.x % 2 * kTile + x;
  int sum = 0;
  for (int start = 0; start < kSide; start += kTile) {
    a[y][x] = in[row * kSide + start + x];
    b[y][x] = in[(start + y) * kSide + column];
    BARRIER(1);
    for (int k = 0; k < kTile; ++k) sum += a[y][k] * b[k][x];
    BARRIER(2);
  }
  out[row * kSide + column] = sum;
}

template <int kWithout>
__global__ void Transpose(const int* in, int* out) {
  __shared__ short tile[kTile][kTile + 1];
  tile[threadIdx.x / kTile][threadIdx.x % kTile] = in[Item()];
  BARRIER(1);
  out[Item()] = tile[threadIdx.x % kTile][threadIdx.x / kTile];
}

template <int kWithout>
__global__ void Histogram(const int* in, int* out) {
  __shared__ int bins[64];
  if (threadIdx.x < 64) bins[threadIdx.x] = 0;
  BARRIER(1);
  ADD(2, &bins[in[Item()] % 64], 1);
  BARRIER(3);
  if (threadIdx.x < 64) ADD(4, &out[threadIdx.x], bins[threadIdx.x]);
}

template <int kWithout>
__global__ void Sort(const int* in, int* out) {
  __shared__ int keys[kThreads];
  keys[threadIdx.x] = in[Item()];
#pragma nounroll
  for (int size = 2; size <= kThreads; size *= 2) {
#pragma nounroll
    for (int step = size / 2; step > 0; step /= 2) {
      BARRIER(1);
      const int other = threadIdx.x ^ step, mine = keys[threadIdx.x], theirs = keys[other];
      BARRIER(2);
      const bool takes_less = (other > threadIdx.x) == ((threadIdx.x & size) == 0);
      keys[threadIdx.x] = takes_less ? min(mine, theirs) : max(mine, theirs);
    }
  }
  out[Item()] = keys[threadIdx.x];
}

template <int kWithout>
__global__ void Compact(const int* in, int* out) {
  __shared__ int count, start, kept[kThreads];
  if (threadIdx.x == 0) count = 0;
  BARRIER(1);
  if (in[Item()] % 2) kept[ADD(2, &count, 1)] = in[Item()];
  BARRIER(3);
  if (threadIdx.x == 0) start = ADD(4, out, count);
  BARRIER(5);
  if (threadIdx.x < count) out[1 + start + threadIdx.x] = kept[threadIdx.x];
}

template <int kWithout>
__global__ void Softmax(const int* in, int* out) {
  __shared__ float of_wave[kThreads / 32];
  const int waves = kThreads / warpSize;
  float largest = in[Item()];
  for (int step = warpSize / 2; step > 0; step /= 2)
    largest = fmaxf(largest, __shfl_xor(largest, step));
  if (threadIdx.x % warpSize == 0) of_wave[threadIdx.x / warpSize] = largest;
  BARRIER(1);
  for (int i = 0; i < waves; ++i) largest = fmaxf(largest, of_wave[i]);
  BARRIER(2);
  float weight = __expf(in[Item()] - largest), sum = weight;
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_xor(sum, step);
  if (threadIdx.x % warpSize == 0) of_wave[threadIdx.x / warpSize] = sum;
  BARRIER(3);
  sum = 0;
  for (int i = 0; i < waves; ++i) sum += of_wave[i];
  ADD(4, reinterpret_cast<float*>(out) + threadIdx.x, weight / sum);
}

template <int kWithout>
__global__ void Smooth(const int* in, int* out) {
  int* row = out + blockIdx.x * kThreads;
  row[threadIdx.x] = in[Item()];
  for (int i = 0; i < 2; ++i) {
    BARRIER(1);
    const int sum =
        row[(threadIdx.x + 1) % kThreads] + row[(threadIdx.x + kThreads - 1) % kThreads];
    BARRIER(2);
    row[threadIdx.x] = sum / 2;
  }
}

template <int kWithout>
__global__ void LastGroup(const int* in, int* out) {
  __shared__ bool is_last;
  int *tickets = out + kItems, *total = tickets + 1;
  out[Item()] = 2 * in[Item()];
  FENCE(1);
  BARRIER(2);
  if (threadIdx.x == 0) is_last = ADD(3, tickets, 1) == kGroups - 1;
  BARRIER(4);
  for (int i = threadIdx.x; is_last && i < kItems; i += kThreads) ADD(5, total, out[i]);
}

template <int kWithout>
__global__ void LookBack(const int* in, int* out) {
  __shared__ int before;
  int *sums = out + kItems, *ready = sums + kGroups;
  if (threadIdx.x == 0) {
    int sum = 0;
    if (blockIdx.x > 0) {
      while (kWithout != 1 && atomicAdd(ready + blockIdx.x - 1, 0) == 0)
        __builtin_amdgcn_s_sleep(1);
      asm volatile("" ::: "memory");
      sum = sums[blockIdx.x - 1];
    }
    before = sum;
    sums[blockIdx.x] = sum + in[blockIdx.x];
    FENCE(2);
    atomicExch(ready + blockIdx.x, 1);
  }
  BARRIER(3);
  out[Item()] = before + in[Item()];
}

__global__ void Double(const int* in, int* out) { out[Item()] = 2 * in[Item()]; }

// Copies in on one stream, computes on a second, and copies out on the first, twice over.
template <int kWithout>
void Pipeline(int* in, int* out) {
  int* host;
  hipStream_t copies, kernels;
  hipEvent_t copied, computed;
  CHECK_HIP(hipHostMalloc(&host, 2 * kItems * sizeof(int)));
  for (hipStream_t* stream : {&copies, &kernels})
    CHECK_HIP(hipStreamCreateWithFlags(stream, hipStreamNonBlocking));
  for (hipEvent_t* event : {&copied, &computed}) CHECK_HIP(hipEventCreate(event));
  WAIT(1, hipDeviceSynchronize());  // for the zeros in `out`
  int total = 0;
  for (int round = 0; round < 2; ++round) {
    std::iota(host, host + kItems, round);
    CHECK_HIP(hipMemcpyAsync(in, host, kItems * sizeof(int), hipMemcpyDefault, copies));
    CHECK_HIP(hipEventRecord(copied, copies));
    WAIT(2, hipStreamWaitEvent(kernels, copied));
    Double<<<kGroups, kThreads, 0, kernels>>>(in, out);
    CHECK_HIP(hipEventRecord(computed, kernels));
    WAIT(3, hipStreamWaitEvent(copies, computed));
    CHECK_HIP(hipMemcpyAsync(host + kItems, out, kItems * sizeof(int), hipMemcpyDefault, copies));
    WAIT(4, hipStreamSynchronize(copies));
    total += host[kItems + 1];
  }
  CHECK(kWithout != 0 || total == 6);
}

void RunOnSeededData(const std::function<void(int*, int*)>& run) {
  const char* seed = std::getenv("SEED");
  std::minstd_rand random(seed ? std::atoi(seed) : 1);
  std::vector<int> numbers(kItems);
  for (int& number : numbers) number = random() % 1000;
  int* in = Zeros<int>(kItems);
  CHECK_HIP(hipMemcpy(in, numbers.data(), kItems * sizeof(int), hipMemcpyDefault));
  run(in, Zeros<int>(2 * kItems));
}

template <int... kWithout, class Run>
void AddMutants(Cases& cases, const std::string& name, std::integer_sequence<int, kWithout...>,
                Run run) {
  ((cases[name + " " + std::to_string(kWithout)] =
        [=] {
          RunOnSeededData(
              [=](int* in, int* out) { run(std::integral_constant<int, kWithout>{}, in, out); });
        }),
   ...);
}

#define MUTANTS(name, count, ...)                                        \
  AddMutants(cases, #name, std::make_integer_sequence<int, count + 1>{}, \
             [](auto without, int* in, int* out) { name<without()> __VA_ARGS__(in, out); })
#define KERNEL(name, count) MUTANTS(name, count, <<<kGroups, kThreads>>>)

int main(int argc, char** argv) {
  Cases cases;
  KERNEL(Reduce, 3);
  KERNEL(Scan, 3);
  KERNEL(Multiply, 2);
  KERNEL(Transpose, 1);
  KERNEL(Histogram, 4);
  KERNEL(Sort, 2);
  KERNEL(Compact, 5);
  KERNEL(Softmax, 4);
  KERNEL(Smooth, 2);
  KERNEL(LastGroup, 5);
  KERNEL(LookBack, 3);
  MUTANTS(Pipeline, 4);
  for (const auto& [name, run] : cases) {
    if (argc == 1) std::puts(name.c_str());
  }
  return RunCases(argc, argv, cases);
}
