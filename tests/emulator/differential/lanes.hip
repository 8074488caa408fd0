// Operations across the lanes of a wave. The CPU has none, so it computes what they are documented
// to give, from all the inputs of the wave.
#include "tests/emulator/differential/harness.h"

namespace {

// The wave's width and the GPU's family, as the device's code was compiled.
int lanes;
enum class Family { kGfx908, kCdna, kGfx950, kGfx11, kGfx12 } family;

__global__ void Describe(int* out) {
  out[0] = __builtin_amdgcn_wavefrontsize();
  out[1] = int(Family::kCdna);
#if defined(__gfx908__)
  out[1] = int(Family::kGfx908);
#elif defined(__gfx950__)
  out[1] = int(Family::kGfx950);
#elif defined(__GFX11__)
  out[1] = int(Family::kGfx11);
#elif defined(__GFX12__)
  out[1] = int(Family::kGfx12);
#endif
}

// Each is its argument only where the compiler knows the instruction.
#ifdef __GFX9__
#define ON_CDNA(...) (__VA_ARGS__)
#else
#define ON_CDNA(...) 0
#endif
#if defined(__GFX11__) || defined(__GFX12__)
#define ON_RDNA(...) (__VA_ARGS__)
#else
#define ON_RDNA(...) 0
#endif
#ifdef __gfx908__
#define AFTER_GFX908(...) 0
#else
#define AFTER_GFX908(...) (__VA_ARGS__)
#endif
#ifdef __gfx950__
#define ON_GFX950(...) (__VA_ARGS__)
#else
#define ON_GFX950(...) 0
#endif

__device__ int Lane() { return __lane_id(); }

template <class F>
void Across(const char* text, F f, uint64_t (*model)(const Case* wave, int lane)) {
  Cases cases = MakeCases(kType<uint64_t>);
  // The edge values repeat from lane to lane, which would hide a wrong source lane.
  for (Case& in : cases) in.a = Mix(in.c + (&in - cases.first)), in.b ^= in.c;
  EvaluateOnDevice<uint64_t>(f, cases);
  for (int i = 0; i < cases.count; i++) {
    cases.first[i].host = model(cases.first + i / lanes * lanes, i % lanes);
  }
  Compare(kType<uint64_t>, text, cases);
}

// The device sees its lane's a, b and c; the model sees the wave w and the lane i.
#define ACROSS(device, model)                                                                    \
  Across(                                                                                        \
      #device, [] __device__(uint64_t a, uint64_t b, uint64_t c) -> uint64_t { return device; }, \
      [](const Case* w, int i) -> uint64_t { return model; })

uint64_t Odd(const Case* wave) {
  uint64_t mask = 0;
  for (int i = 0; i < lanes; i++) mask |= (wave[i].a & 1) << i;
  return mask;
}

uint32_t Sum(const Case* wave, int count) {
  uint32_t sum = 0;
  for (int i = 0; i < count; i++) sum += wave[i].a;
  return sum;
}

__device__ uint32_t SumByShuffles(uint32_t x) {
  for (int step = 1; step < warpSize; step *= 2) x += __shfl_xor(x, step);
  return x;
}

template <int kControl, int kRows = 15, int kBanks = 15, bool kZeroOutside = false>
__device__ uint32_t Dpp(uint32_t old, uint32_t x) {
  return __builtin_amdgcn_update_dpp(old, x, kControl, kRows, kBanks, kZeroOutside);
}

// The usual scan: within rows of 16, and then from the last lanes of the rows before.
#ifdef __GFX9__
__device__ uint32_t PrefixSumByDpp(uint32_t x) {
  x += Dpp<0x111>(0, x);
  x += Dpp<0x112>(0, x);
  x += Dpp<0x114>(0, x);
  x += Dpp<0x118>(0, x);
  x += Dpp<0x142, 0xa>(0, x);
  return x + Dpp<0x143, 0xc>(0, x);
}
#endif

void Shuffles() {
  ACROSS(__shfl(a, b % warpSize), w[w[i].b % lanes].a);
  ACROSS(__shfl(a, b % 16, 16), w[i / 16 * 16 + w[i].b % 16].a);
  ACROSS(__shfl_up(a, 3), w[i < 3 ? i : i - 3].a);
  ACROSS(__shfl_down(a, 5, 32), w[i % 32 + 5 < 32 ? i + 5 : i].a);
  ACROSS(SumByShuffles(a), Sum(w, lanes));
  ACROSS(uint32_t(__builtin_amdgcn_readlane(a, 27)), uint32_t(w[27].a));
  ACROSS(a & 1 ? uint32_t(__builtin_amdgcn_readfirstlane(a >> 8)) : 0,
         w[i].a & 1 ? uint32_t(w[__builtin_ctzll(Odd(w))].a >> 8) : 0);
  ACROSS(uint32_t(__builtin_amdgcn_ds_permute((Lane() * 5 + 3) % warpSize * 4, a)),
         uint32_t(w[(i + 61) * 13 % lanes].a));
  ACROSS(uint32_t(__builtin_amdgcn_ds_swizzle(a, 0x1f | 9 << 10)), uint32_t(w[i ^ 9].a));
}

void Votes() {
  ACROSS(__ballot(a & 1), Odd(w));
  ACROSS(a & 1 ? __ballot(1) : ~__ballot(1) << (64 - warpSize) >> (64 - warpSize), Odd(w));
  ACROSS(__any((a & 1) && Lane() < 2), (Odd(w) & 3) != 0);
  ACROSS(__all((a & 1) || Lane() >= 2), (Odd(w) & 3) == 3);
  ACROSS(__popcll(__ballot(a & 1) & __lanemask_lt()),
         __builtin_popcountll(Odd(w) & ((uint64_t{1} << i) - 1)));
}

void DataParallelPrimitives() {
  ACROSS(Dpp<0x1b>(b, a), uint32_t(w[i ^ 3].a));
  ACROSS(Dpp<0x103>(b, a), uint32_t(i % 16 < 13 ? w[i + 3].a : w[i].b));
  ACROSS((Dpp<0x103, 15, 15, true>(b, a)), uint32_t(i % 16 < 13 ? w[i + 3].a : 0));
  ACROSS(Dpp<0x125>(b, a), uint32_t(w[i / 16 * 16 + (i + 11) % 16].a));
  ACROSS((Dpp<0x140, 5, 3>(b, a)), uint32_t(i % 32 < 8 ? w[i + 15 - i % 16 * 2].a : w[i].b));
  ACROSS(Dpp<0x141>(b, a), uint32_t(w[i + 7 - i % 8 * 2].a));
  if (family != Family::kGfx908) {
    ACROSS(AFTER_GFX908(Dpp<0x156>(b, a)), uint32_t(w[i / 16 * 16 + 6].a));
  }
}

void OfCdna() {
  ACROSS(ON_CDNA(PrefixSumByDpp(a)), Sum(w, i + 1));
  ACROSS(ON_CDNA(Dpp<0x130>(b, a)), uint32_t(i < 63 ? w[i + 1].a : w[i].b));
  ACROSS(ON_CDNA(Dpp<0x13c>(b, a)), uint32_t(w[(i + 63) % 64].a));
}

void OfGfx950() {
  ACROSS(ON_GFX950(__builtin_amdgcn_permlane16_swap(a, b, false, false)[0]),
         uint32_t(i & 16 ? w[i - 16].b : w[i].a));
  ACROSS(ON_GFX950(__builtin_amdgcn_permlane32_swap(a, b, false, false)[1]),
         uint32_t(i < 32 ? w[i + 32].a : w[i].b));
}

void OfRdna() {
  ACROSS(ON_RDNA(Dpp<0x169>(b, a)), uint32_t(w[i ^ 9].a));
  ACROSS(ON_RDNA(__builtin_amdgcn_mov_dpp8(uint32_t(a), 001234567)), uint32_t(w[i ^ 7].a));
  ACROSS(ON_RDNA(__builtin_amdgcn_permlane16(b, a, 0x89abcdef, 0x01234567, false, false)),
         uint32_t(w[i ^ 15].a));
  ACROSS(ON_RDNA(__builtin_amdgcn_permlanex16(b, a, 0x76543210, 0xfedcba98, false, false)),
         uint32_t(w[i ^ 16].a));
  if (lanes == 64) {
    ACROSS(ON_RDNA(__builtin_amdgcn_permlane64(uint32_t(a))), uint32_t(w[i ^ 32].a));
  }
}

const bool kAdded = AddSuite([] {
  int facts[2];
  {
    Mirror<int> mirror(facts, 2);
    Describe<<<1, 1>>>(mirror.device());
  }
  lanes = facts[0], family = Family(facts[1]);
  // Shuffles do not reach the other half of a wide wave there.
  if (family != Family::kGfx11 || lanes == 32) Shuffles();
  Votes();
  DataParallelPrimitives();
  family >= Family::kGfx11 ? OfRdna() : OfCdna();
  if (family == Family::kGfx950) OfGfx950();
});

}  // namespace
