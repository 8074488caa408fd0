#include "kernels/abi/calls.h"
#include "kernels/abi/ck_launch.h"
#include "kernels/abi/error.h"
#include "kernels/abi/small_kernels.h"

namespace rfa {
namespace {

constexpr int kRotaryMultiple = 16;

void CheckCacheRows(const TensorChecker& checker, const rfa_kvcache_args& args, Attention& a) {
  if (Given(args.cache_batch_idx)) {
    RFA_REQUIRE(!a.paged, "cache_batch_idx and block_table exclude each other: reorder the table");
    a.cache_batch_idx =
        checker.Contiguous("cache_batch_idx", args.cache_batch_idx, RFA_DTYPE_INT32, {a.batch});
  } else {
    RFA_REQUIRE(a.paged || a.k.batch >= a.batch,
                "k_cache holds %" PRId64 " sequences, fewer than q's %" PRId64, a.k.batch, a.batch);
  }
}

void CheckNewKeys(const TensorChecker& checker, const rfa_kvcache_args& args, const Attention& a,
                  Append& append) {
  RFA_REQUIRE(Given(args.cache_seqlens), "k_new needs cache_seqlens, which says where to put it");
  append.k_new = checker.Strided("k_new", args.k_new, a.dtype,
                                 {a.batch, kAny, a.k.heads, a.k.head_dim}, Access::kRead);
  const int64_t length = append.k_new.length;
  RFA_REQUIRE(length <= a.longest_k,
              "k_new has %" PRId64 " keys a sequence, but the cache has room for %" PRId64, length,
              a.longest_k);
  CheckAddressable("k_new", append.k_new, length);
  append.v_new = CheckLike(checker, a, append.k_new, "v_new", args.v_new, Access::kRead);
}

void CheckRotary(const TensorChecker& checker, const rfa_kvcache_args& args, const Attention& a,
                 Append& append) {
  constexpr int kAlignment = kVectorElements * kElementBytes;
  RFA_REQUIRE(Given(args.k_new), "rotary_cos and rotary_sin need k_new");
  append.rotary_cos =
      checker.Contiguous("rotary_cos", args.rotary_cos, a.dtype, {kAny, kAny}, kAlignment);
  const int64_t positions = args.rotary_cos.shape[0], pairs = args.rotary_cos.shape[1];
  append.rotary_sin =
      checker.Contiguous("rotary_sin", args.rotary_sin, a.dtype, {positions, pairs}, kAlignment);
  append.rotary_dim = 2 * pairs;
  RFA_REQUIRE(
      pairs > 0 && append.rotary_dim % kRotaryMultiple == 0 && append.rotary_dim <= a.q.head_dim,
      "rotary_cos rotates %" PRId64
      " elements, but that must be a positive multiple of %d "
      "and at most the head size, %" PRId64,
      append.rotary_dim, kRotaryMultiple, a.q.head_dim);
  RFA_REQUIRE(positions >= a.longest_k,
              "rotary_cos has %" PRId64 " positions, fewer than the cache's %" PRId64, positions,
              a.longest_k);
  CheckSpanFits("rotary_cos", a.longest_k * pairs * kElementBytes);
  append.queries_advance = AsksForMask(args.scores);
}

void PrepareAppend(Plan& plan, bool interleaved, Attention& a, Append& append) {
  dispatch::Request request = RequestFor(dispatch::Family::kAppendKv, a);
  if (append.rotary_dim > 0) {
    request.variant.rotary =
        interleaved ? dispatch::Rotary::kInterleaved : dispatch::Rotary::kHalfRotated;
    // CK rotates the queries in place, so it gets a copy.
    a.q = plan.ReserveRows("the rotated q", a.q, a.longest_q);
    append.q = a.q;
  } else {
    // CK starts workgroups for each query head; with no queries, one for each key head is enough.
    append.q.heads = a.k.heads;
  }
  if (append.q.length == 0 && append.k_new.length == 0) return;
  request.seqlen_q = append.q.length;
  append.selection = plan.Select(request);
}

}  // namespace

KvCacheCall Prepare(const rfa_kvcache_args& args, Plan& plan) {
  const TensorChecker checker = plan.checker();
  const bool appends = Given(args.k_new) || Given(args.v_new);
  const bool rotates = Given(args.rotary_cos) || Given(args.rotary_sin);
  RFA_REQUIRE(args.num_splits >= 0 && args.num_splits <= dispatch::kMaxSplits,
              "num_splits is %d, but must be 1 to %d, or 0 to have it chosen", args.num_splits,
              dispatch::kMaxSplits);
  RFA_REQUIRE(args.rotary_interleaved == 0 || (args.rotary_interleaved == 1 && rotates),
              "rotary_interleaved is %d, but must be 0, or 1 together with rotary_cos",
              args.rotary_interleaved);
  KvCacheCall call;
  Attention& a = call.attention;
  a = CheckInputs(checker, args.q,
                  {"k_cache", "v_cache", args.k_cache, args.v_cache, args.block_table,
                   /*is_cache=*/true, appends ? Access::kWrite : Access::kRead},
                  rfa_varlen{}, args.scores);
  call.callers_q = a.q;
  a.out = CheckLike(checker, a, a.q, "out", args.out, Access::kWrite);
  a.lse = CheckOrReservePerQuery(plan, a, "lse", args.lse);
  CheckCacheRows(checker, args, a);
  if (Given(args.cache_seqlens)) {
    call.cache_seqlens =
        checker.Contiguous("cache_seqlens", args.cache_seqlens, RFA_DTYPE_INT32, {a.batch});
  }
  if (appends) CheckNewKeys(checker, args, a, call.append);
  if (rotates) CheckRotary(checker, args, a, call.append);

  if (appends && a.batch > 0) PrepareAppend(plan, args.rotary_interleaved == 1, a, call.append);
  if (!a.has_queries()) return call;
  a.seqlens_k = call.cache_seqlens;
  if (appends || !Given(args.cache_seqlens)) {
    a.seqlens_k = call.total_seqlens = plan.Reserve(a.batch * sizeof(int32_t));
  }
  FoldGroupsIntoRows(a);
  call.split = PrepareSplitKv(plan, a, args.num_splits);
  return call;
}

void Run(const KvCacheCall& call, void* stream) {
  const Attention& a = call.attention;
  const Append& append = call.append;
  if (append.selection.instance_count > 0) {
    if (append.rotary_dim > 0) CopyRows(a.dtype, call.callers_q, append.q, stream);
    LaunchAppend(call, stream);
  }
  if (!a.has_queries()) return;
  if (call.cache_seqlens == nullptr) {
    FillWords(call.total_seqlens, static_cast<uint32_t>(a.longest_k), a.batch, stream);
  } else if (call.total_seqlens != nullptr) {
    AddToLengths(call.cache_seqlens, append.k_new.length, call.total_seqlens, a.batch, stream);
  }
  LaunchSplitKv(a, call.split, stream);
}

}  // namespace rfa
