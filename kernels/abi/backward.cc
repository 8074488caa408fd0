#include "kernels/abi/calls.h"
#include "kernels/abi/error.h"
#include "kernels/abi/small_kernels.h"
#include "kernels/private/ck/call.h"

namespace rfa {
namespace {

bool HaveSameHeads(const Rows& a, const Rows& b) {
  return a.heads == b.heads && a.head_dim == b.head_dim;
}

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

void PrepareStaging(Plan& plan, BackwardCall& call) {
  const Attention& a = call.attention;
  const dispatch::Instance& instance = *call.instance;
  const auto stage = [&](const char* name, const Rows& rows, int64_t heads, int64_t longest) {
    Rows shape = rows;
    shape.heads = heads;
    if (!instance.padding.head_dim) shape.head_dim = instance.head_dim;
    return HaveSameHeads(shape, rows) ? rows : plan.ReserveRows(name, shape, longest);
  };
  call.staged = {stage("the padded q", a.q, a.q.heads, a.longest_q),
                 stage("the padded k", a.k, a.k.heads, a.longest_k),
                 stage("the padded v", a.v, a.k.heads, a.longest_k),
                 stage("the padded dout", call.dout, a.q.heads, a.longest_q),
                 stage("dk for each query head", call.dk, a.q.heads, a.longest_k),
                 stage("dv for each query head", call.dv, a.q.heads, a.longest_k)};
}

void PrepareKernels(Plan& plan, bool deterministic, BackwardCall& call) {
  Attention& a = call.attention;
  CheckShortAlibi(a.scores, a.longest_q, a.longest_k);
  dispatch::Request request = RequestFor(dispatch::Family::kBackward, a);
  request.deterministic = deterministic;
  // The unmasked instance counts on the rows after the last being out of range, and so zero.
  request.variant.mask |=
      a.q.row_stride < a.q.head_dim || call.dout.row_stride < call.dout.head_dim;
  call.instance = plan.Select(request);
  if (a.varlen) PreparePackedCheck(plan, {call.dq, call.softmax_d, {call.dk, call.dv}}, a);
  if (NeedsNorms(a)) call.norm_search = PrepareNormSearch(plan, a, call.dout);

  PrepareStaging(plan, call);
  const int64_t width = call.staged.q.head_dim;
  if (deterministic) {  // Each tile of keys gets its own part.
    call.dq_sums = ReservePartialSums(plan, "the deterministic sum of dq", a,
                                      CeilDiv(a.longest_k, call.instance->tile_k), width);
  } else {
    call.dq_sums = ReservePartialSums(plan, "dq", a, 1, width);
    call.dq_sums.part_stride = 0;  // All tiles add to the one part.
  }
}

SinkGradient CheckSinks(const TensorChecker& checker, const rfa_backward_args& args,
                        const BackwardCall& call) {
  const Attention& a = call.attention;
  RFA_REQUIRE(Given(args.sinks) || !Given(args.dsinks), "dsinks needs sinks");
  return {CheckPerHead(checker, a, "sinks", args.sinks),
          CheckPerHead(checker, a, "dsinks", args.dsinks),
          a.PerQuery(a.lse),
          a.PerQuery(call.softmax_d),
          /*used=*/{},
          a.packed.queries.given,
          1 - a.dropout};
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
  a.out = CheckOutput(checker, a, "out", args.out, Access::kRead);
  a.lse = CheckPerQuery(checker, a, "lse", args.lse);
  CheckDropout(checker, args.dropout, a);
  a.scores.params = CheckScoreParams(args.score_params, args.num_score_params);
  // CK has no backward pass for its soft cap. Ours is score_mods.soft_cap, of one parameter.
  if (a.scores.softcap > 0) a.scores.params = score::Params{{{a.scores.softcap}}};
  call.dout = CheckOutput(checker, a, "dout", args.dout, Access::kRead);
  call.dq = CheckLike(checker, a, a.q, a.longest_q, "dq", args.dq, Access::kWrite);
  call.dk = CheckLike(checker, a, a.k, a.longest_k, "dk", args.dk, Access::kWrite);
  call.dv = CheckLike(checker, a, a.v, a.longest_k, "dv", args.dv, Access::kWrite);
  call.softmax_d = CheckOrReservePerQuery(plan, a, "softmax_d", args.softmax_d);
  call.sink_gradient = CheckSinks(checker, args, call);
  if (a.batch > 0 && a.longest_q > 0 && a.longest_k > 0) {
    PrepareKernels(plan, args.deterministic == 1, call);
    call.sink_gradient.used = a.used_queries();
  }
  return call;
}

void Run(const BackwardCall& call, void* stream) {
  const Attention& a = call.attention;
  if (call.instance == nullptr) {
    // With no queries or no keys, the output depends on nothing.
    for (const Rows& gradient : {call.dq, call.dk, call.dv}) ZeroRows(gradient, stream);
    FillWords(call.softmax_d, 0, a.lse_elements(), stream);
    SumSinkGradients(call.sink_gradient, stream);
    return;
  }
  if (a.varlen) CheckSequences(a.packed, stream);
  if (NeedsNorms(a)) FindNorms(call.norm_search, stream);
  FillWords(call.dq_sums.data, 0, call.dq_sums.parts * call.dq_sums.elements(), stream);
  DotRows(a.dtype, {a.out, call.dout, a.PerQuery(call.softmax_d), a.used_queries(), 1 - a.dropout},
          stream);
  SumSinkGradients(call.sink_gradient, stream);
  const auto transfer = [&](const Rows& from, const Rows& to, UsedRows used) {
    if (!HaveSameHeads(from, to)) SumHeadGroups(a.dtype, from, to, used, stream);
  };
  transfer(a.q, call.staged.q, a.used_queries());
  transfer(a.k, call.staged.k, a.used_keys());
  transfer(a.v, call.staged.v, a.used_keys());
  transfer(call.dout, call.staged.dout, a.used_queries());
  LaunchBackward(call, stream);
  SumParts(a.dtype, {call.dq_sums, call.dq, a.used_queries()}, stream);
  transfer(call.staged.dk, call.dk, a.used_keys());
  transfer(call.staged.dv, call.dv, a.used_keys());
}

}  // namespace rfa
