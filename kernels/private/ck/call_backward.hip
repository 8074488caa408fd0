#include "fmha_bwd.hpp"
#include "kernels/private/ck/call.h"
#include "kernels/private/ck/call_fields.h"

namespace rfa {

void LaunchBackward(const BackwardCall& call, void* stream) {
  const Attention& a = call.attention;
  fmha_bwd_args args{};
  SetAttention(args, a);
  SetDropout(args, a);
  args.max_seqlen_k = a.longest_k;
  args.scale = a.scores.scale;
  args.d_ptr = call.softmax_d;
  args.nhead_stride_lsed = a.q.length;
  args.batch_stride_lsed = a.lse_batch_stride();
  RFA_SET_ROWS(args, do, call.dout);
  RFA_SET_ROWS(args, dk, call.dk_per_query_head);
  RFA_SET_ROWS(args, dv, call.dv_per_query_head);
  RFA_SET_ROWS(args, dq_acc, call.dq_sums);
  args.split_stride_dq_acc = call.dq_sums.part_stride;
  args.dbias_ptr = call.norm_search.norms;
  Launch(*call.instance, &args, stream);
}

}  // namespace rfa
