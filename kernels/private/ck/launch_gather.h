// Makes one of CK's paged split-KV kernels look up the page of each key. CK looks up one page for a
// whole tile, so it needs pages of whole tiles. An edit recompiles every split-KV batch.

#ifndef KERNELS_PRIVATE_CK_LAUNCH_GATHER_H_
#define KERNELS_PRIVATE_CK_LAUNCH_GATHER_H_

#include <utility>

#include "kernels/private/ck/gather.h"
#include "kernels/private/ck/launch.h"

namespace rfa::gather {

// CK hands a pipeline none of its caller's own arguments, so these are read from where they lie.
template <typename Kargs>
struct Arguments {
  Gather gather;  // First.
  Kargs kargs;

  __device__ operator Kargs() const { return kargs; }
};

// Tells CK's windows which dimension runs along a key, and how many elements to load at once.
template <int kKeyDimension, int kAlignment>
__device__ constexpr auto Shape() {
  using namespace ck_tile;
  const auto rows = make_naive_tensor_descriptor(make_tuple(0, 0), make_tuple(0, 1),
                                                 number<kAlignment>{}, number<1>{});
  return transform_tensor_descriptor(
      rows, make_tuple(make_pass_through_transform(0), make_pass_through_transform(0)),
      make_tuple(sequence<0>{}, sequence<1>{}),
      make_tuple(sequence<kKeyDimension>{}, sequence<1 - kKeyDimension>{}));
}

// Stands in for CK's tensor_view of one head's keys or values. Its addresses have 64 bits, since a
// pool of pages may be larger than a buffer's 4 GiB.
template <typename Element, int kKeyDimension, int kAlignment>
struct View {
  using DataType = Element;
  using TensorDesc = decltype(Shape<kKeyDimension, kAlignment>());

  __device__ static constexpr int get_num_of_dimension() { return 2; }
  __device__ constexpr const TensorDesc& get_tensor_descriptor() const { return shape; }

  // A key outside the range is masked later, and its page may not exist, so the nearest stands in.
  template <typename Vector, typename Coordinate, typename Checked>
  __device__ Vector get_vectorized_elements(const Coordinate& at, int, Checked) const {
    constexpr int kElements = sizeof(Vector) / sizeof(Element);
    const auto index = at.get_index();
    const int key = index[ck_tile::number<kKeyDimension>{}];
    const int column = index[ck_tile::number<1 - kKeyDimension>{}];
    uint32_t slot, row;
    page_size.divmod(ck_tile::min(ck_tile::max(key, first_key), last_key) + leftpad, slot, row);
    const uint32_t page = table[slot];
    const uint32_t in_page = row * row_stride + ck_tile::min(column, head_dim - kElements);
    using Loaded = uint16_t __attribute__((ext_vector_type(kElements)));
    const Loaded loaded = *(const __attribute__((address_space(1)))
                            Loaded*)(data + uint64_t{page} * page_stride + in_page);
    return __builtin_bit_cast(Vector, column < head_dim ? loaded : Loaded{});
  }

  TensorDesc shape = Shape<kKeyDimension, kAlignment>();
  const Element* data;
  uint32_t page_stride, row_stride;
  int head_dim;
  // As constant memory, so that the compiler keeps an entry across barriers.
  const __attribute__((address_space(4))) int32_t* table;
  ck_tile::mdiv page_size;
  int leftpad, first_key, last_key;
};

template <typename Pipeline>
struct Gathering : Pipeline {
  template <typename Q, typename KTile, typename KPages, typename VTile, typename VPages,
            typename Bias, typename Lse, typename Mask, typename Alibi, typename Variant,
            typename VariantParams, typename Block>
  __device__ auto operator()(const Q& q, const KTile& k_tile, const KPages&, const VTile& v_tile,
                             const VPages&, const Bias& bias, Lse& lse, int splits, int split,
                             Mask mask, Alibi alibi, float scale, const Variant& variant,
                             const VariantParams& variant_params, const Block& block, int,
                             void* lds) const {
    using ck_tile::number;
    const Gather gather = *(const Gather*)__builtin_amdgcn_kernarg_segment_ptr();
    const auto keys = mask.GetTileRangeAlongX(q.get_window_origin()[number<0>{}],
                                              number<Pipeline::kM0>{}, number<1>{}, splits, split);
    const int64_t sequence = block.batch_idx, head = block.kv_head_idx;
    const auto navigator = [&](auto view, const GatheredRows& rows) {
      view.data = static_cast<decltype(view.data)>(rows.data) + sequence * rows.sequence_stride +
                  head * rows.head_stride;
      view.page_stride = rows.page_stride;
      view.row_stride = rows.row_stride;
      view.head_dim = rows.head_dim;
      view.table = (decltype(view.table))(gather.table + sequence * gather.table_stride);
      view.page_size = gather.page_size;
      view.leftpad = gather.leftpad == nullptr ? 0 : gather.leftpad[sequence];
      view.first_key = keys[number<0>{}];
      view.last_key = keys[number<1>{}] - 1;
      return ck_tile::make_page_block_navigator(view);
    };
    using Element = typename Pipeline::KDataType;
    return Pipeline::operator()(
        q, k_tile, navigator(View<Element, 0, Pipeline::kAlignmentK>{}, gather.k), v_tile,
        navigator(View<Element, 1, Pipeline::kAlignmentV>{}, gather.v), bias, lse, splits, split,
        mask, alibi, scale, variant, variant_params, block, /*kv_l2p_offset=*/0, lds);
  }
};

template <template <typename...> class Kernel, typename Pipeline, typename Epilogue>
Kernel<Gathering<Pipeline>, Epilogue> Wrap(Kernel<Pipeline, Epilogue>);

template <typename Gpus, template <bool, bool> class Instance>
int LaunchSplitKv(const fmha_fwd_splitkv_args* args, void* stream) {
  using Kernel = decltype(Wrap(typename Instance<true, false>::fmha_kernel{}));
  const auto [kargs, grid] = fmha_fwd_splitkv_create_kargs_and_grids<Kernel>(*args);
  const Arguments<typename Kernel::Kargs> arguments{static_cast<const SplitKvArgs*>(args)->gather,
                                                    kargs};
  return Launch<Gpus, Kernel>(std::pair(arguments, grid), stream);
}

}  // namespace rfa::gather

#endif  // KERNELS_PRIVATE_CK_LAUNCH_GATHER_H_
