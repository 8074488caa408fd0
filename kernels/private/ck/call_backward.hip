#include "fmha_bwd.hpp"
#include "kernels/private/ck/call.h"
#include "kernels/private/ck/call_fields.h"

namespace rfa {

void LaunchBackward(const BackwardCall& call, void* stream) {
  const Attention& a = call.attention;
  fmha_bwd_args args{};
  SetAttention(args, a, call.staged.q, call.staged.k, call.staged.v);
  SetDropout(args, a);
  args.max_seqlen_k = a.longest_k;
  args.scale = a.scores.scale;
  args.d_ptr = call.softmax_d;
  args.nhead_stride_lsed = a.q.length;
  args.batch_stride_lsed = a.lse_batch_stride();
  RFA_SET_ROWS(args, do, call.staged.dout);
  RFA_SET_ROWS(args, dk, call.staged.dk);
  RFA_SET_ROWS(args, dv, call.staged.dv);
  RFA_SET_ROWS(args, dq_acc, call.dq_sums);
  args.split_stride_dq_acc = call.dq_sums.part_stride;
  args.dbias_ptr = call.norm_search.norms;
  Launch(*call.instance, &args, stream);
}

}  // namespace rfa
