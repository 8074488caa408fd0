#include <algorithm>

#include "kernels/abi/calls.h"
#include "kernels/abi/error.h"
#include "kernels/abi/overlap.h"
#include "kernels/abi/small_kernels.h"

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
  if (Given(args.cache_leftpad)) {
    RFA_REQUIRE(!a.paged,
                "cache_leftpad and block_table exclude each other: pad no paged sequence");
    a.leftpad = checker.Integers("cache_leftpad", args.cache_leftpad, a.batch);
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
  append.v_new = checker.Strided("v_new", args.v_new, a.dtype,
                                 {a.batch, length, a.k.heads, a.v.head_dim}, Access::kRead);
  append.k_cache = a.k;
  append.v_cache = a.v;
}

Rotary CheckRotary(const TensorChecker& checker, const rfa_kvcache_args& args, const Attention& a) {
  RFA_REQUIRE(Given(args.k_new), "rotary_cos and rotary_sin need k_new");
  const void* cos = checker.Contiguous("rotary_cos", args.rotary_cos, a.dtype, {kAny, kAny});
  const int64_t positions = args.rotary_cos.shape[0], pairs = args.rotary_cos.shape[1];
  const void* sin = checker.Contiguous("rotary_sin", args.rotary_sin, a.dtype, {positions, pairs});
  RFA_REQUIRE(pairs > 0 && 2 * pairs % kRotaryMultiple == 0 && 2 * pairs <= a.q.head_dim,
              "rotary_cos rotates %" PRId64
              " elements, but that must be a positive multiple of %d "
              "and at most the head size, %" PRId64,
              2 * pairs, kRotaryMultiple, a.q.head_dim);
  RFA_REQUIRE(positions >= a.longest_k,
              "rotary_cos has %" PRId64 " positions, fewer than the cache's %" PRId64, positions,
              a.longest_k);
  return {cos, sin, positions, pairs, args.rotary_interleaved == 1, AsksForMask(args.scores)};
}

bool HasWork(const KvCacheCall& call) {
  return call.attention.has_queries() || call.append.k_new.elements() > 0;
}

// The most keys that a sequence may hold before the call.
int64_t LongestBeforeAppend(const Attention& a, const Append& append) {
  const int64_t longest = a.longest_k - append.k_new.length;
  const Rotary& rotary = append.rotary;
  if (rotary.pairs == 0) return longest;
  return std::min(longest, rotary.positions - (rotary.queries_advance ? a.q.length : 1));
}

void PrepareAppend(Plan& plan, KvCacheCall& call) {
  Attention& a = call.attention;
  Append& append = call.append;
  append.pages = call.check.pages;
  append.append_at = call.check.append_at;
  if (append.rotary.pairs > 0) {
    append.q = a.q;
    append.rotated_q = a.q = plan.ReserveRows("the rotated q", a.q, a.longest_q);
  }
  CheckSpanFits("k_new and q", append.vectors());
}

void PrepareCheck(Plan& plan, const rfa_kvcache_args& args, KvCacheCall& call) {
  Attention& a = call.attention;
  CacheCheck& check = call.check;
  check.batch = a.batch;
  check.longest = LongestBeforeAppend(a, call.append);
  check.queries = a.q.length;
  check.new_keys = call.append.k_new.length;
  check.leftpad = a.leftpad;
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
  a.out = CheckOutput(checker, a, "out", args.out, Access::kWrite);
  a.lse = CheckOrReservePerQuery(plan, a, "lse", args.lse);
  CheckCacheRows(checker, args, a);
  if (Given(args.cache_seqlens)) {
    call.check.lengths = checker.Integers("cache_seqlens", args.cache_seqlens, a.batch);
  }
  if (appends) CheckNewKeys(checker, args, a, call.append);
  if (rotates) call.append.rotary = CheckRotary(checker, args, a);
  const float* sinks = CheckPerHead(checker, a, "sinks", args.sinks);

  if (!HasWork(call)) return call;
  PrepareCheck(plan, args, call);
  if (appends) PrepareAppend(plan, call);
  if (!a.has_queries()) return call;
  call.sinks = SinksOf(a, sinks);
  FoldGroupsIntoRows(a);
  call.check.results = {a.out, a.lse};
  call.split = PrepareSplitKv(plan, a, args.num_splits);
  return call;
}

void Run(const KvCacheCall& call, void* stream) {
  const Attention& a = call.attention;
  if (!HasWork(call)) return;
  CheckSequences(call.check, stream);
  if (call.append.append_at != nullptr) AppendRows(a.dtype, call.append, stream);
  if (!a.has_queries()) return;
  RunSplitKv(a, call.split, stream);
  AddSinks(a.dtype, call.sinks, stream);
  FinishSequences(call.check, stream);
}

}  // namespace rfa
