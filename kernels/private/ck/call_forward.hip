#include <algorithm>

#include "fmha_fwd.hpp"
#include "kernels/private/ck/call.h"
#include "kernels/private/ck/call_fields.h"
#include "kernels/private/ck/gather.h"

namespace rfa {
namespace {

template <typename Args>
Args ForwardArgs(const Attention& a) {
  Args args{};
  SetAttention(args, a, a.q, a.k, a.v);
  args.nhead_stride_lse = a.q.length;
  args.batch_stride_lse = a.lse_batch_stride();
  args.scale_s = a.scores.scale;
  args.scale_p = args.scale_o = 1;
  args.logits_soft_cap = a.scores.softcap;
  return args;
}

Gather GatherOf(const Attention& a) {
  const Pages pages = PagesOf(a);
  const auto gathered = [&](const Rows& rows) {
    GatheredRows result{rows.data};
    (pages.table != nullptr ? result.page_stride : result.sequence_stride) = rows.batch_stride;
    result.row_stride = rows.row_stride;
    result.head_stride = rows.head_stride;
    result.head_dim = rows.head_dim;
    return result;
  };
  // Without a table the page's stride is 0, so any array with an entry for each sequence serves.
  return {gathered(a.k),
          gathered(a.v),
          pages.table != nullptr ? pages.table : static_cast<const int32_t*>(a.seqlens_k),
          static_cast<int32_t>(pages.table_stride),
          ck_tile::mdiv(std::max<int64_t>(pages.size, 1)),
          a.leftpad};
}

}  // namespace

void LaunchForward(const ForwardCall& call, void* stream) {
  const Attention& a = call.attention;
  auto args = ForwardArgs<fmha_fwd_args>(a);
  SetDropout(args, a);
  args.s_randval = call.dropout_bytes != nullptr;
  args.rand_val_ptr = call.dropout_bytes;
  args.stride_randval = call.dropout_bytes_per_row;
  args.nhead_stride_randval = a.q.length * call.dropout_bytes_per_row;
  args.batch_stride_randval = a.lse_batch_stride() * call.dropout_bytes_per_row;
  Launch(*call.instance, &args, stream);
}

void LaunchSplitKv(const Attention& a, const SplitKv& split, void* stream) {
  auto args = ForwardArgs<SplitKvArgs>(a);
  args.gather = GatherOf(a);
  args.block_table_ptr = a.block_table;
  args.batch_stride_block_table = a.block_table_stride;
  args.page_block_size = args.gather.page_size.divisor;
  args.cache_batch_idx = a.cache_batch_idx;
  args.num_splits = split.out.parts;
  RFA_SET_ROWS(args, o_acc, split.out);
  args.split_stride_o_acc = split.out.part_stride;
  args.lse_acc_ptr = split.lse.data;
  args.batch_stride_lse_acc = split.lse.batch_stride;
  args.nhead_stride_lse_acc = split.lse.head_stride;
  args.split_stride_lse_acc = split.lse.part_stride;
  Launch(*split.instance, &args, stream);
}

}  // namespace rfa
