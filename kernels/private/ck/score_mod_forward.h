// What makes a forward kernel with a score modifier as short as a plain one. A modifier always gets
// CK's most general kernel, whose steps for each score cost more than they must.

#ifndef KERNELS_PRIVATE_CK_SCORE_MOD_FORWARD_H_
#define KERNELS_PRIVATE_CK_SCORE_MOD_FORWARD_H_

#include "ck_tile/core.hpp"
#include "ck_tile/ops/fmha.hpp"

namespace rfa::score {

struct ScaleInPairs {
  float scale;
};

// The pipelines find this by its first argument, in place of CK's loop over single values.
template <typename Tile>
__device__ Tile tile_elementwise_in(const ScaleInPairs& by, const Tile& tile) {
  Tile scaled = tile;
  auto& values = scaled.get_thread_buffer();
#pragma unroll
  for (int i = 0; i < Tile::get_thread_buffer_size(); i += 2) {
    const ck_tile::fp32x2_t pair = ck_tile::fp32x2_t{values[i], values[i + 1]} * by.scale;
    values(i) = pair.x;
    values(i + 1) = pair.y;
  }
  return scaled;
}

struct SubtractsInPairs {
  // forward_pairs.patch calls this.
  template <typename Tile>
  __device__ static Tile exp2_of_difference(const Tile& scores, Tile maxima) {
    const auto& from = scores.get_thread_buffer();
    auto& values = maxima.get_thread_buffer();
#pragma unroll
    for (int i = 0; i < Tile::get_thread_buffer_size(); i += 2) {
      const ck_tile::fp32x2_t pair =
          ck_tile::fp32x2_t{from[i], from[i + 1]} + ck_tile::fp32x2_t{-values[i], -values[i + 1]};
      values(i) = ck_tile::exp2(pair.x);
      values(i + 1) = ck_tile::exp2(pair.y);
    }
    return maxima;
  }
};

// CK's mask, but for the rows past the last query, which the forward pass never stores.
struct ForwardMask : ck_tile::SimplifiedGenericAttentionMask<true> {
  __host__ __device__ ForwardMask(int y, int x, int queries, int keys)
      : SimplifiedGenericAttentionMask(y, x, queries, keys), queries_(queries) {}

  __device__ bool IsOutOfBound(int row, int column) const {
    const auto [first, end] = Visible(row);
    return static_cast<unsigned>(column - first) >=
           static_cast<unsigned>(ck_tile::max(end - first, 0));
  }

  template <typename Height, typename Width>
  __device__ bool IsEdgeTile(int row, int column, Height height, Width width) const {
    const int last_row = ck_tile::min(row + height, queries_) - 1;
    return column + width > Visible(row).end || column < Visible(last_row).first;
  }

 private:
  struct Columns {
    int first, end;
  };

  __device__ Columns Visible(int row) const {
    const auto [first, end] = GetTileRangeAlongX(row, ck_tile::number<1>{}, ck_tile::number<1>{});
    return {first, end};
  }

  int queries_;
};

template <typename Problem>
struct WithForwardMask : Problem {
  using FmhaMask = ForwardMask;
};

template <template <typename, typename> class Pipeline, typename Problem, typename Policy>
Pipeline<WithForwardMask<Problem>, Policy> UseForwardMask(Pipeline<Problem, Policy>);

}  // namespace rfa::score

#endif  // KERNELS_PRIVATE_CK_SCORE_MOD_FORWARD_H_
