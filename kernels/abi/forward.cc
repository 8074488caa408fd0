#include "kernels/abi/calls.h"
#include "kernels/abi/error.h"
#include "kernels/abi/small_kernels.h"
#include "kernels/private/ck/call.h"

namespace rfa {
namespace {

constexpr uint32_t kMinusInfinityBits = 0xff800000;

void CheckDropoutBytes(const TensorChecker& checker, const rfa_forward_args& args,
                       ForwardCall& call) {
  constexpr const char* kName = "dropout_bytes";
  const Attention& a = call.attention;
  RFA_REQUIRE(a.dropout > 0, "dropout_bytes needs a dropout.probability over 0");
  const int64_t keys = a.varlen ? args.varlen.max_seqlen_k : a.k.length;
  call.dropout_bytes = a.varlen ? checker.Contiguous(kName, args.dropout_bytes, RFA_DTYPE_UINT8,
                                                     {a.q.heads, a.q.length, keys})
                                : checker.Contiguous(kName, args.dropout_bytes, RFA_DTYPE_UINT8,
                                                     {a.batch, a.q.heads, a.q.length, keys});
  CheckSpanFits(kName, RoundUp(a.longest_q, kLargestTile) * keys);
  call.dropout_bytes_per_row = keys;
}

}  // namespace

ForwardCall Prepare(const rfa_forward_args& args, Plan& plan) {
  const TensorChecker checker = plan.checker();
  RFA_REQUIRE(Given(args.varlen.cu_seqlens_q) || !Given(args.block_table),
              "block_table needs varlen; for paged keys with equal query lengths, use rfa_kvcache");
  ForwardCall call;
  Attention& a = call.attention;
  a = CheckInputs(checker, args.q,
                  {"k", "v", args.k, args.v, args.block_table, /*is_cache=*/false, Access::kRead,
                   Given(args.dropout_bytes) ? KeyLimit::kStated : KeyLimit::kNone},
                  args.varlen, args.scores);
  a.out = CheckOutput(checker, a, "out", args.out, Access::kWrite);
  a.lse = CheckOrReservePerQuery(plan, a, "lse", args.lse);
  CheckDropout(checker, args.dropout, a);
  a.scores.params = CheckScoreParams(args.score_params, args.num_score_params);
  if (Given(args.dropout_bytes)) CheckDropoutBytes(checker, args, call);
  if (Given(args.seqused_k)) {
    RFA_REQUIRE(a.varlen, "seqused_k needs varlen; or use rfa_kvcache with cache_seqlens");
    a.packed.used_keys = checker.Integers("seqused_k", args.seqused_k, a.batch);
  }
  const float* sinks = CheckPerHead(checker, a, "sinks", args.sinks);

  if (!a.has_queries()) return call;
  if (a.varlen) PreparePackedCheck(plan, {a.out, a.lse}, a);
  call.sinks = SinksOf(a, sinks);
  if (a.paged) {
    call.split = PrepareSplitKv(plan, a, /*num_splits=*/0);
  } else if (a.longest_k > 0) {
    CheckShortAlibi(a.scores, a.longest_q, a.longest_k);
    FoldGroupsIntoRows(a);
    call.instance = plan.Select(RequestFor(dispatch::Family::kForward, a));
  }
  return call;
}

void Run(const ForwardCall& call, void* stream) {
  const Attention& a = call.attention;
  if (!a.has_queries()) return;
  if (a.varlen) CheckSequences(a.packed, stream);
  if (a.paged) {
    RunSplitKv(a, call.split, stream);
  } else if (a.longest_k > 0) {
    LaunchForward(call, stream);
  } else {
    ZeroRows(a.out, stream);
    FillWords(a.lse, kMinusInfinityBits, a.lse_elements(), stream);
  }
  AddSinks(a.dtype, call.sinks, stream);
}

}  // namespace rfa
