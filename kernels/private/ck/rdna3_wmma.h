// Gives RDNA 3's matrix instructions the layouts of RDNA 4's. rdna3.patch calls this, and every
// kernel batch includes it, so an edit recompiles them all.
//
// A wave has two halves of 16 lanes. On RDNA 4 each half holds 8 of an operand's 16 terms, and 8
// consecutive rows of the result. On RDNA 3 both halves need all 16 terms, and they get the even
// and the odd rows.

#ifndef KERNELS_PRIVATE_CK_RDNA3_WMMA_H_
#define KERNELS_PRIVATE_CK_RDNA3_WMMA_H_

#ifdef __GFX11__

#include <cstdint>

#include "ck_tile/core.hpp"

namespace rfa::rdna3 {

// For each lane of a half, four bits name the lane that it reads.
inline constexpr uint64_t kSameLane = 0xfedcba9876543210;
inline constexpr uint64_t kInterleaved = 0xf7e6d5c4b3a29180;

template <uint64_t kFrom, typename Element>
__device__ auto BothHalves(ck_tile::ext_vector_t<Element, 8> terms) {
  constexpr uint32_t kLow = static_cast<uint32_t>(kFrom), kHigh = kFrom >> 32;
  const auto words = ck_tile::bit_cast<ck_tile::ext_vector_t<uint32_t, 4>>(terms);
  const bool is_upper = threadIdx.x & 16;
  ck_tile::ext_vector_t<uint32_t, 8> all;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    uint32_t own = words[i];
    const uint32_t other = __builtin_amdgcn_permlanex16(0, own, kLow, kHigh, true, true);
    if constexpr (kFrom != kSameLane) {
      own = __builtin_amdgcn_permlane16(0, own, kLow, kHigh, true, true);
    }
    all[i] = is_upper ? other : own;
    all[i + 4] = is_upper ? own : other;
  }
  return ck_tile::bit_cast<ck_tile::ext_vector_t<Element, 16>>(all);
}

// Rows 0 to 7 go to the even places, so that the lower half gets their results.
template <typename Terms>
__device__ auto Left(const Terms& terms) {
  return BothHalves<kInterleaved, ck_tile::remove_cvref_t<decltype(terms[0])>>(terms);
}

template <typename Terms>
__device__ auto Right(const Terms& terms) {
  return BothHalves<kSameLane, ck_tile::remove_cvref_t<decltype(terms[0])>>(terms);
}

}  // namespace rfa::rdna3

#endif  // __GFX11__

#endif  // KERNELS_PRIVATE_CK_RDNA3_WMMA_H_
