#include <algorithm>

#include "kernels/abi/calls.h"
#include "kernels/abi/error.h"
#include "kernels/abi/overlap.h"
#include "kernels/abi/small_kernels.h"
#include "kernels/private/ck/call.h"

namespace rfa {
namespace {

constexpr int kRotaryMultiple = 16;

void CheckCacheRows(const TensorChecker& checker, const rfa_kvcache_args& args, Attention& a) {
  if (Given(args.cache_batch_idx)) {
    RFA_REQUIRE(!a.paged, "cache_batch_idx and block_table exclude each other: reorder the table");
    a.cache_batch_idx = checker.Integers("cache_batch_idx", args.cache_batch_idx, a.batch);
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
  append.rotary_positions = positions;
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
  } else {
    // CK starts workgroups for each query head; with no queries, one for each key head is enough.
    append.q.heads = a.k.heads;
  }
  request.seqlen_q = append.rotary_dim > 0 ? a.q.length : 0;
  if (request.seqlen_q == 0 && append.k_new.length == 0) return;
  append.instance = plan.Select(request);
  if (append.rotary_dim == 0) return;
  // CK rotates the queries in place, so it gets a copy. It reads whole rows of its tiles, which
  // must not reach into a row that another wave is writing.
  const int tile_width = append.instance->head_dim;
  append.q = a.q = plan.ReserveRows("the rotated q", a.q, a.longest_q, tile_width);
}

bool HasWork(const KvCacheCall& call) {
  return call.attention.has_queries() || call.append.instance != nullptr;
}

// The most keys that a sequence may hold before the call.
int64_t LongestBeforeAppend(const Attention& a, const Append& append) {
  int64_t longest = a.longest_k - append.k_new.length;
  if (append.instance == nullptr) return longest;
  if (append.rotary_dim > 0) {
    const int64_t positions_used = append.queries_advance ? a.q.length : 1;
    longest = std::min(longest, append.rotary_positions - positions_used);
  }
  // The append kernel's tiles start at any row, so they reach further than CheckAddressable's.
  const int64_t tile = append.instance->tile_k;
  const int64_t reach = std::min(AddressableRows(a.k), AddressableRows(a.v)) - tile + 1;
  return a.k.length <= reach ? longest : std::min(longest, reach - append.k_new.length);
}

void PrepareCheck(Plan& plan, const rfa_kvcache_args& args, KvCacheCall& call) {
  Attention& a = call.attention;
  CacheCheck& check = call.check;
  check.batch = a.batch;
  check.longest = LongestBeforeAppend(a, call.append);
  check.queries = a.q.length;
  check.new_keys = call.append.k_new.length;
  check.pages = PagesOf(a);
  check.append_at = plan.ReserveArray<int32_t>(a.batch);
  a.seqlens_k = check.totals = plan.ReserveArray<int32_t>(a.batch);
  if (check.new_keys > 0 && a.has_queries() && (a.paged || Given(args.cache_batch_idx))) {
    const int64_t shift = PagesFromKeysToValues(args);
    check.writers = plan.ReserveArray<int32_t>(2 * check.pages.count);
    check.first_key_page = std::max<int64_t>(-shift, 0);
    check.first_value_page = shift == 0 ? check.pages.count : check.first_key_page + shift;
  }
}

}  // namespace

KvCacheCall Prepare(const rfa_kvcache_args& args, Plan& plan) {
  const TensorChecker checker = plan.checker();
  const bool appends = Given(args.k_new) || Given(args.v_new);
  const bool rotates = Given(args.rotary_cos) || Given(args.rotary_sin);
  RFA_REQUIRE(args.num_splits >= 0 && args.num_splits <= kMaxSplits,
              "num_splits is %d, but must be 1 to %d, or 0 to have it chosen", args.num_splits,
              kMaxSplits);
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
    call.check.lengths = checker.Integers("cache_seqlens", args.cache_seqlens, a.batch);
  }
  if (appends) CheckNewKeys(checker, args, a, call.append);
  if (rotates) CheckRotary(checker, args, a, call.append);

  if (appends && a.batch > 0) PrepareAppend(plan, args.rotary_interleaved == 1, a, call.append);
  if (!HasWork(call)) return call;
  PrepareCheck(plan, args, call);
  if (!a.has_queries()) return call;
  FoldGroupsIntoRows(a);
  call.check.results = {a.out, a.lse};
  call.split = PrepareSplitKv(plan, a, args.num_splits);
  return call;
}

void Run(const KvCacheCall& call, void* stream) {
  const Attention& a = call.attention;
  const Append& append = call.append;
  if (!HasWork(call)) return;
  CheckSequences(call.check, stream);
  if (append.instance != nullptr) {
    if (append.rotary_dim > 0) CopyRows(a.dtype, call.callers_q, append.q, stream);
    LaunchAppend(call, stream);
  }
  if (!a.has_queries()) return;
  RunSplitKv(a, call.split, stream);
  FinishSequences(call.check, stream);
}

}  // namespace rfa
