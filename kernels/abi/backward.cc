#include <algorithm>

#include "kernels/abi/calls.h"
#include "kernels/abi/error.h"
#include "kernels/abi/small_kernels.h"
#include "kernels/private/ck/call.h"

namespace rfa {
namespace {

bool IsGrouped(const Attention& a) { return a.q.heads != a.k.heads; }

// See kernels/private/ck/fp16_range.h.
bool NeedsNorms(const Attention& a) { return a.dtype == RFA_DTYPE_FP16; }

NormSearch PrepareNormSearch(Plan& plan, const Attention& a, const Rows& dout) {
  // A soft cap's slope is at most 1, but a user's modifier may steepen the score gradients.
  const float steepest_slope = a.scores.params && a.scores.softcap == 0 ? 16 : 1;
  return {dout,
          a.out,
          a.v,
          a.used_queries(),
          a.used_keys(),
          steepest_slope,
          plan.ReserveArray<ValueNorms>(a.batch * a.q.heads)};
}

void PrepareKernels(Plan& plan, bool deterministic, BackwardCall& call) {
  Attention& a = call.attention;
  CheckShortAlibi(a.scores, a.longest_q, a.longest_k);
  dispatch::Request request = RequestFor(dispatch::Family::kBackward, a);
  request.deterministic = deterministic;
  // The unmasked instance counts on the rows after the last being out of range, and so zero.
  request.variant.mask |= std::min(a.q.row_stride, call.dout.row_stride) < a.q.head_dim;
  call.instance = plan.Select(request);
  if (a.varlen) PreparePackedCheck(plan, {call.dq, call.softmax_d, {call.dk, call.dv}}, a);
  if (NeedsNorms(a)) call.norm_search = PrepareNormSearch(plan, a, call.dout);

  if (deterministic) {  // Each tile of keys gets its own part.
    call.dq_sums = ReservePartialSums(plan, "the deterministic sum of dq", a,
                                      CeilDiv(a.longest_k, call.instance->tile_k), a.q.head_dim);
  } else {
    call.dq_sums = ReservePartialSums(plan, "dq", a, 1, a.q.head_dim);
    call.dq_sums.part_stride = 0;  // All tiles add to the one part.
  }
  call.dk_per_query_head = call.dk;
  call.dv_per_query_head = call.dv;
  if (IsGrouped(a)) {
    Rows shape = a.k;
    shape.heads = a.q.heads;
    call.dk_per_query_head = plan.ReserveRows("dk for each query head", shape, a.longest_k);
    call.dv_per_query_head = plan.ReserveRows("dv for each query head", shape, a.longest_k);
  }
}

}  // namespace

BackwardCall Prepare(const rfa_backward_args& args, Plan& plan) {
  const TensorChecker checker = plan.checker();
  RFA_REQUIRE(args.reserved == 0, "reserved must be 0");
  RFA_REQUIRE(args.deterministic == 0 || args.deterministic == 1,
              "deterministic is %d, but must be 0 or 1", args.deterministic);
  BackwardCall call;
  Attention& a = call.attention;
  a = CheckInputs(
      checker, args.q,
      {"k", "v", args.k, args.v, rfa_tensor{}, /*is_cache=*/false, Access::kRead, KeyLimit::kTiles},
      args.varlen, args.scores);
  a.out = CheckLike(checker, a, a.q, "out", args.out, Access::kRead);
  a.lse = CheckPerQuery(checker, a, "lse", args.lse);
  CheckDropout(checker, args.dropout, a);
  a.scores.params = CheckScoreParams(args.score_params, args.num_score_params);
  // CK has no backward pass for its soft cap. Ours is score_mods.soft_cap, of one parameter.
  if (a.scores.softcap > 0) a.scores.params = score::Params{{{a.scores.softcap}}};
  call.dout = CheckLike(checker, a, a.q, "dout", args.dout, Access::kRead);
  call.dq = CheckLike(checker, a, a.q, "dq", args.dq, Access::kWrite);
  call.dk = CheckLike(checker, a, a.k, "dk", args.dk, Access::kWrite);
  call.dv = CheckLike(checker, a, a.k, "dv", args.dv, Access::kWrite);
  call.softmax_d = CheckOrReservePerQuery(plan, a, "softmax_d", args.softmax_d);
  if (a.batch > 0 && a.longest_q > 0 && a.longest_k > 0) {
    PrepareKernels(plan, args.deterministic == 1, call);
  }
  return call;
}

void Run(const BackwardCall& call, void* stream) {
  const Attention& a = call.attention;
  if (a.batch == 0) return;
  if (call.instance == nullptr) {
    // With no queries or no keys, the output depends on nothing.
    for (const Rows& gradient : {call.dq, call.dk, call.dv}) ZeroRows(gradient, stream);
    FillWords(call.softmax_d, 0, a.lse_elements(), stream);
    return;
  }
  if (a.varlen) CheckSequences(a.packed, stream);
  if (NeedsNorms(a)) FindNorms(call.norm_search, stream);
  FillWords(call.dq_sums.data, 0, call.dq_sums.parts * call.dq_sums.elements(), stream);
  DotRows(a.dtype, {a.out, call.dout, a.PerQuery(call.softmax_d), a.used_queries(), 1 - a.dropout},
          stream);
  LaunchBackward(call, stream);
  SumParts(a.dtype, {call.dq_sums, call.dq, a.used_queries()}, stream);
  if (IsGrouped(a)) {
    SumHeadGroups(a.dtype, call.dk_per_query_head, call.dk, a.used_keys(), stream);
    SumHeadGroups(a.dtype, call.dv_per_query_head, call.dv, a.used_keys(), stream);
  }
}

}  // namespace rfa
