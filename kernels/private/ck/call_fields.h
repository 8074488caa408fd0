// The fields that CK's argument structs share by name. Every size and stride has been checked to
// fit their 32 bits.

#ifndef KERNELS_PRIVATE_CK_CALL_FIELDS_H_
#define KERNELS_PRIVATE_CK_CALL_FIELDS_H_

#include <utility>

#include "kernels/abi/attention.h"
#include "mask.hpp"

// Sets CK's pointer and three strides for the tensor that it calls `name`.
#define RFA_SET_ROWS(args, name, rows)                \
  do {                                                \
    (args).name##_ptr = (rows).data;                  \
    (args).batch_stride_##name = (rows).batch_stride; \
    (args).stride_##name = (rows).row_stride;         \
    (args).nhead_stride_##name = (rows).head_stride;  \
  } while (false)

namespace rfa {

template <typename Args>
void SetAttention(Args& args, const Attention& a, const Rows& q, const Rows& k, const Rows& v) {
  RFA_SET_ROWS(args, q, q);
  RFA_SET_ROWS(args, k, k);
  RFA_SET_ROWS(args, v, v);
  args.batch = a.batch;
  args.seqlen_q = q.length;
  args.hdim_q = q.head_dim;
  args.hdim_v = v.head_dim;
  args.nhead_q = q.heads;
  args.nhead_k = k.heads;
  RFA_SET_ROWS(args, o, a.out);
  args.lse_ptr = a.lse;
  args.seqlen_k = a.longest_k;
  args.max_seqlen_q = a.longest_q;
  args.seqstart_q_ptr = a.packed.queries.checked;  // As sequence_ranges.patch has CK read them.
  args.seqstart_k_ptr = a.packed.keys.checked;
  args.seqlen_k_ptr = a.seqlens_k;
  args.bias_ptr = a.scores.params ? &*a.scores.params : a.scores.alibi_slopes;
  args.stride_bias = a.scores.alibi_batch_stride;
  // Set even with no limits: a variable-length backward call always gets a masked instance.
  args.window_size_left = a.scores.window_left;
  args.window_size_right = a.scores.window_right;
  args.mask_type = static_cast<int>(mask_enum::mask_bottom_right);
}

template <typename Args>
void SetDropout(Args& args, const Attention& a) {
  args.p_drop = a.dropout;
  if (a.dropout > 0) {
    args.drop_seed_offset = std::pair<const void*, const void*>(a.rng_state, a.rng_state + 1);
  }
}

}  // namespace rfa

#endif  // KERNELS_PRIVATE_CK_CALL_FIELDS_H_
