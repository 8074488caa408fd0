#include "fmha_fwd.hpp"
#include "kernels/private/ck/call.h"
#include "kernels/private/ck/call_fields.h"

namespace rfa {
namespace {

template <typename Args>
Args ForwardArgs(const Attention& a) {
  Args args{};
  SetAttention(args, a);
  args.nhead_stride_lse = a.q.length;
  args.batch_stride_lse = a.lse_batch_stride();
  args.scale_s = a.scores.scale;
  args.scale_p = args.scale_o = 1;
  args.logits_soft_cap = a.scores.softcap;
  return args;
}

template <typename Args>
void SetCacheLayout(Args& args, const Attention& a) {
  args.block_table_ptr = a.block_table;
  args.batch_stride_block_table = a.block_table_stride;
  args.page_block_size = a.page_size();
  args.cache_batch_idx = a.cache_batch_idx;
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
  auto args = ForwardArgs<fmha_fwd_splitkv_args>(a);
  SetCacheLayout(args, a);
  args.num_splits = split.out.parts;
  RFA_SET_ROWS(args, o_acc, split.out);
  args.split_stride_o_acc = split.out.part_stride;
  args.lse_acc_ptr = split.lse.data;
  args.batch_stride_lse_acc = split.lse.batch_stride;
  args.nhead_stride_lse_acc = split.lse.head_stride;
  args.split_stride_lse_acc = split.lse.part_stride;
  Launch(*split.instance, &args, stream);
}

void LaunchAppend(const KvCacheCall& call, void* stream) {
  const Append& append = call.append;
  fmha_fwd_appendkv_args args{};
  SetInputs(args, call.attention, append.q);
  SetCacheLayout(args, call.attention);
  RFA_SET_ROWS(args, knew, append.k_new);
  RFA_SET_ROWS(args, vnew, append.v_new);
  args.seqlen_knew = append.k_new.length;
  args.seqlen_k_ptr = call.check.append_at;
  args.rotary_cos_ptr = append.rotary_cos;
  args.rotary_sin_ptr = append.rotary_sin;
  args.rotary_dim = append.rotary_dim;
  args.has_mask = append.queries_advance;
  Launch(*append.instance, &args, stream);
}

}  // namespace rfa
