// Times attention's forward kernel on the emulator, beside plain loops on the CPU that also check
// its result: 1 batch, 2 heads, length 256, head size 128, bf16.
// Usage: forward_benchmark [attention SCALE], where the scale multiplies the heads.
#include <hip/hip_runtime_api.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "rocm_flash_attention.h"
#include "tests/emulator/speed/cpu_time.h"

namespace {

constexpr int kLength = 256, kHeadSize = 128;
int heads, row, count;  // of a tensor: its heads, the elements of one position, and all of them
const float kScale = 1 / std::sqrt(float{kHeadSize});

using Halves = std::vector<uint16_t>;

void Require(bool holds, const char* problem) {
  if (holds) return;
  std::fprintf(stderr, "%s %s\n", problem, rfa_last_error());
  std::exit(1);
}

float Widen(uint16_t half) {
  uint32_t bits = uint32_t{half} << 16;
  float value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Of either sign, from 1/8 to 2.
Halves RandomHalves(unsigned seed) {
  std::mt19937 random(seed);
  Halves halves(count);
  for (uint16_t& half : halves) half = 0x3e00 | (random() & 0x81ff);
  return halves;
}

rfa_tensor OnDevice(const Halves& halves) {
  rfa_tensor tensor = {
      nullptr, RFA_DTYPE_BF16, 4, {1, kLength, heads, kHeadSize}, {count, row, kHeadSize, 1}};
  Require(hipMalloc(&tensor.data, 2 * count) == hipSuccess &&
              hipMemcpy(tensor.data, halves.data(), 2 * count, hipMemcpyDefault) == hipSuccess,
          "cannot copy a tensor to the device");
  return tensor;
}

std::vector<float> PlainAttention(const Halves& q, const Halves& k, const Halves& v) {
  std::vector<float> out(count), weights(kLength);
  for (int query = 0; query < count; query += kHeadSize) {
    const int head = query % row;
    for (int key = 0; key < kLength; ++key) {
      float score = 0;
      for (int i = 0; i < kHeadSize; ++i) {
        score += Widen(q[query + i]) * Widen(k[key * row + head + i]);
      }
      weights[key] = std::exp(score * kScale);
    }
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0f);
    for (int key = 0; key < kLength; ++key) {
      for (int i = 0; i < kHeadSize; ++i) {
        out[query + i] += weights[key] / total * Widen(v[key * row + head + i]);
      }
    }
  }
  return out;
}

}  // namespace

int main(int argc, char** argv) {
  heads = 2 * (argc == 3 ? std::atoi(argv[2]) : 1), row = heads * kHeadSize, count = kLength * row;
  const Halves q = RandomHalves(1), k = RandomHalves(2), v = RandomHalves(3);
  Halves out(count);
  rfa_forward_args args = {};
  args.struct_size = sizeof args;
  args.q = OnDevice(q), args.k = OnDevice(k), args.v = OnDevice(v), args.out = OnDevice(out);
  args.scores.scale = kScale;
  rfa_plan plan = {};
  plan.struct_size = sizeof plan;
  Require(rfa_plan_forward(&args, &plan) == RFA_OK, "planning failed:");
  args.launch.workspace_size = plan.workspace_size;
  Require(hipMalloc(&args.launch.workspace, plan.workspace_size) == hipSuccess, "no workspace");

  const auto forward = [&] {
    Require(rfa_forward(&args) == RFA_OK && hipDeviceSynchronize() == hipSuccess,
            "rfa_forward failed:");
  };
  std::printf("the first call, which loads and decodes, takes %.0f ms\n", CpuMilliseconds(forward));
  std::vector<float> expected;
  CompareCpuTimes("attention", forward, [&] { expected = PlainAttention(q, k, v); });

  Require(hipMemcpy(out.data(), args.out.data, 2 * count, hipMemcpyDefault) == hipSuccess,
          "cannot copy the result");
  for (int i = 0; i < count; ++i) {
    Require(std::abs(Widen(out[i]) - expected[i]) < 1.0f / 128, "the result is wrong");
  }
}
