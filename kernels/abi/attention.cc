#include "kernels/abi/attention.h"

#include <algorithm>

#include "kernels/abi/device.h"
#include "kernels/abi/error.h"

namespace rfa {
namespace {

constexpr int64_t kMaxHeadDim = 256;
constexpr int64_t kMaxHeads = 65536;
constexpr int64_t kMaxPagedKeys = int64_t{1} << 30;

// Comes before a tensor's layout is checked, since a wrong head size also misaligns the strides.
void CheckHeadDim(const char* name, int64_t head_dim) {
  RFA_REQUIRE(head_dim > 0, "%s has head size %" PRId64 ", but it must be positive", name,
              head_dim);
  if (head_dim > kMaxHeadDim) {
    Fail(RFA_ERROR_UNSUPPORTED, "head size %" PRId64 " is over %" PRId64 ", the kernels' largest",
         head_dim, kMaxHeadDim);
  }
  if (head_dim % kVectorElements != 0) {
    Fail(RFA_ERROR_UNSUPPORTED,
         "head size %" PRId64 " is not a multiple of %d: pad q, k and v with zeros to %" PRId64,
         head_dim, kVectorElements, RoundUp(head_dim, kVectorElements));
  }
}

void CheckTypeAndHeadDim(const rfa_tensor& q, bool varlen) {
  RFA_REQUIRE(Given(q), "q is required");
  RFA_REQUIRE(
      q.rank == (varlen ? 3 : 4), "q has rank %d, but must be %s", q.rank,
      varlen ? "[rows, heads, head_dim] with varlen" : "[batch, seqlen_q, heads, head_dim]");
  if (q.dtype == RFA_DTYPE_FP32) {
    Fail(RFA_ERROR_UNSUPPORTED, "there are no fp32 kernels: convert q, k and v to fp16 or bf16");
  }
  RFA_REQUIRE(q.dtype == RFA_DTYPE_FP16 || q.dtype == RFA_DTYPE_BF16,
              "q is of %s, but must be of fp16 or bf16", DTypeName(q.dtype));
  const int64_t heads = q.shape[q.rank - 2], head_dim = q.shape[q.rank - 1];
  RFA_REQUIRE(heads > 0 && heads <= kMaxHeads,
              "q has %" PRId64 " heads, but must have 1 to %" PRId64, heads, kMaxHeads);
  CheckHeadDim("q", head_dim);
}

Rows CheckRows(const TensorChecker& checker, const char* name, const rfa_tensor& tensor,
               rfa_dtype dtype, bool has_batch, const Rows& shape, Access access) {
  if (has_batch) {
    return checker.Strided(name, tensor, dtype,
                           {shape.batch, shape.length, shape.heads, shape.head_dim}, access);
  }
  return checker.Strided(name, tensor, dtype, {shape.length, shape.heads, shape.head_dim}, access);
}

void CheckKeys(const TensorChecker& checker, const KeyArguments& keys, Attention& a) {
  const bool has_batch = !a.varlen || a.paged;
  const Rows shape{nullptr, keys.is_cache || a.paged ? kAny : a.q.batch, kAny, kAny, a.q.head_dim};
  a.k = CheckRows(checker, keys.k_name, keys.k, a.dtype, has_batch, shape, keys.access);
  Rows values = a.k;
  if (keys.v.rank == keys.k.rank) {
    values.head_dim = std::min(values.head_dim, keys.v.shape[keys.v.rank - 1]);
  }
  CheckHeadDim(keys.v_name, values.head_dim);
  a.v = CheckRows(checker, keys.v_name, keys.v, a.dtype, has_batch, values, keys.access);
  RFA_REQUIRE(a.k.heads > 0 && a.q.heads % a.k.heads == 0,
              "%s has %" PRId64 " heads, which does not divide q's %" PRId64, keys.k_name,
              a.k.heads, a.q.heads);
  a.longest_k = a.k.length;
}

void CheckPages(const TensorChecker& checker, const KeyArguments& keys, Attention& a) {
  RFA_REQUIRE(a.k.length > 0, "%s has pages of no keys", keys.k_name);
  a.block_table_stride =
      checker.Matrix("block_table", keys.block_table, RFA_DTYPE_INT32, {a.batch, kAny});
  a.block_table = keys.block_table.data;
  a.longest_k = keys.block_table.shape[1] * a.k.length;
  if (a.longest_k > kMaxPagedKeys) {
    Fail(RFA_ERROR_UNSUPPORTED, "block_table has room for %" PRId64 " keys a sequence, over 2^30",
         a.longest_k);
  }
}

void CheckOffsets(const TensorChecker& checker, const rfa_varlen& varlen, Attention& a) {
  a.packed.queries.given = checker.Integers("varlen.cu_seqlens_q", varlen.cu_seqlens_q, kAny);
  a.batch = varlen.cu_seqlens_q.shape[0] - 1;
  RFA_REQUIRE(a.batch >= 0, "varlen.cu_seqlens_q is empty, but must have batch + 1 entries");
  a.packed.keys.given = checker.Integers("varlen.cu_seqlens_k", varlen.cu_seqlens_k, a.batch + 1);
}

int64_t Longest(const char* name, int64_t stated, int64_t rows) {
  RFA_REQUIRE(stated >= (rows > 0 ? 1 : 0),
              "%s is %" PRId64 ", but must be positive and at least the longest sequence's length",
              name, stated);
  return std::max<int64_t>(std::min(stated, rows), 1);
}

void CheckLongest(const rfa_varlen& varlen, KeyLimit limit, bool alibi, Attention& a) {
  const int64_t rows_q = a.longest_q, rows_k = a.longest_k;
  const auto whole_tiles = [](int64_t stated, int64_t rows) {
    return std::max(stated, std::min(RoundUp(stated, kLargestTile), rows));
  };
  a.longest_q = Longest("varlen.max_seqlen_q", varlen.max_seqlen_q, rows_q);
  a.longest_k = a.expected_k = Longest("varlen.max_seqlen_k", varlen.max_seqlen_k, rows_k);
  if (a.paged) {
    // Decoding has kernels and splits of its own, so the bound on queries stays as it is.
    a.longest_k = rows_k;
    return;
  }
  a.longest_q = whole_tiles(a.longest_q, rows_q);
  if (limit == KeyLimit::kTiles) a.longest_k = whole_tiles(a.longest_k, rows_k);
  if (limit == KeyLimit::kNone) {
    a.longest_k =
        std::max(a.longest_k, std::min({rows_k, AddressableRows(a.k), AddressableRows(a.v),
                                        alibi ? kMaxShortAlibi : rows_k}));
  }
}

}  // namespace

Attention CheckInputs(const TensorChecker& checker, const rfa_tensor& q, const KeyArguments& keys,
                      const rfa_varlen& varlen, const rfa_scores& scores) {
  Attention a;
  a.varlen = Given(varlen.cu_seqlens_q);
  a.paged = Given(keys.block_table);
  RFA_REQUIRE(a.varlen || (!Given(varlen.cu_seqlens_k) && varlen.max_seqlen_q == 0 &&
                           varlen.max_seqlen_k == 0),
              "varlen is partly filled in: give varlen.cu_seqlens_q too, or leave all of it zero");
  CheckTypeAndHeadDim(q, a.varlen);
  a.dtype = q.dtype;
  a.q = CheckRows(checker, "q", q, a.dtype, !a.varlen, {nullptr, kAny, kAny, kAny, kAny},
                  Access::kRead);
  a.batch = a.q.batch;
  a.longest_q = a.q.length;
  if (a.varlen) CheckOffsets(checker, varlen, a);
  CheckKeys(checker, keys, a);
  if (a.paged) CheckPages(checker, keys, a);
  a.expected_k = a.longest_k;
  if (a.varlen) CheckLongest(varlen, keys.limit, Given(scores.alibi_slopes), a);
  CheckAddressable("q", a.q, a.longest_q);
  CheckAddressable(keys.k_name, a.k, a.longest_k);
  CheckAddressable(keys.v_name, a.v, a.longest_k);
  CheckStrideFits("lse", a.lse_batch_stride());
  a.scores = CheckScores(checker, scores, {a.batch, a.q.heads, a.longest_q, a.longest_k});
  return a;
}

Rows CheckLike(const TensorChecker& checker, const Attention& a, const Rows& model, int64_t longest,
               const char* name, const rfa_tensor& tensor, Access access) {
  const Rows rows = CheckRows(checker, name, tensor, a.dtype, !a.varlen, model, access);
  CheckAddressable(name, rows, longest);
  return rows;
}

Rows CheckOutput(const TensorChecker& checker, const Attention& a, const char* name,
                 const rfa_tensor& tensor, Access access) {
  Rows shape = a.q;
  shape.head_dim = a.v.head_dim;
  return CheckLike(checker, a, shape, a.longest_q, name, tensor, access);
}

float* CheckPerHead(const TensorChecker& checker, const Attention& a, const char* name,
                    const rfa_tensor& tensor) {
  if (!Given(tensor)) return nullptr;
  return static_cast<float*>(checker.Contiguous(name, tensor, RFA_DTYPE_FP32, {a.q.heads}));
}

void* CheckPerQuery(const TensorChecker& checker, const Attention& a, const char* name,
                    const rfa_tensor& tensor) {
  if (a.varlen) return checker.Contiguous(name, tensor, RFA_DTYPE_FP32, {a.q.heads, a.q.length});
  return checker.Contiguous(name, tensor, RFA_DTYPE_FP32, {a.q.batch, a.q.heads, a.q.length});
}

void* CheckOrReservePerQuery(Plan& plan, const Attention& a, const char* name,
                             const rfa_tensor& tensor) {
  return Given(tensor) ? CheckPerQuery(plan.checker(), a, name, tensor)
                       : plan.Reserve(a.lse_elements() * sizeof(float));
}

void CheckDropout(const TensorChecker& checker, const rfa_dropout& dropout, Attention& a) {
  RFA_REQUIRE(dropout.reserved == 0, "dropout.reserved must be 0");
  RFA_REQUIRE(dropout.probability >= 0 && dropout.probability < 1,
              "dropout.probability is %g, but must be at least 0 and below 1", dropout.probability);
  a.dropout = dropout.probability;
  if (a.dropout == 0) {
    RFA_REQUIRE(!Given(dropout.rng_state), "dropout.rng_state needs a dropout.probability over 0");
    return;
  }
  a.rng_state = static_cast<const uint64_t*>(
      checker.Contiguous("dropout.rng_state", dropout.rng_state, RFA_DTYPE_INT64, {2}));
}

Pages PagesOf(const Attention& a) {
  const void* table = a.paged ? a.block_table : a.cache_batch_idx;
  return {static_cast<const int32_t*>(table), a.paged ? a.block_table_stride : 1, a.k.length,
          a.k.batch, a.scores.window_left};
}

void PreparePackedCheck(Plan& plan, const Results& results, Attention& a) {
  PackedCheck& check = a.packed;
  check.batch = a.batch;
  check.queries = {check.queries.given, a.q.length, a.longest_q, plan.ReserveArray<Range>(a.batch)};
  check.keys = {check.keys.given, a.paged ? INT32_MAX : a.k.length, a.longest_k,
                plan.ReserveArray<Range>(a.batch)};
  check.is_paged = a.paged;
  check.pages = PagesOf(a);
  check.results = results;
}

void FoldGroupsIntoRows(Attention& a) {
  const int64_t group = a.q.heads / a.k.heads;
  if (a.varlen || a.q.length != 1 || group == 1) return;
  if (a.scores.masked() || a.scores.alibi || a.scores.params || a.dropout > 0) return;
  Rows folded[] = {a.q, a.out};
  for (Rows& rows : folded) {
    rows.length = group;
    rows.heads = a.k.heads;
    rows.row_stride = rows.head_stride;
    rows.head_stride = rows.heads > 1 ? group * rows.row_stride : 0;
    if (AddressableRows(rows) < group || rows.head_stride > INT32_MAX) return;
  }
  // lse needs no change: [batch, heads, 1] and [batch, heads_k, group] are the same memory.
  a.longest_q = group;
  a.q = folded[0];
  a.out = folded[1];
}

dispatch::Request RequestFor(dispatch::Family family, const Attention& a) {
  dispatch::Request request;
  request.family = family;
  request.gpus = CurrentGpus();
  request.dtype = a.dtype == RFA_DTYPE_FP16 ? dispatch::DType::kFp16 : dispatch::DType::kBf16;
  request.head_dim = static_cast<int>(a.q.head_dim);
  request.needs_general =
      a.q.head_dim != a.v.head_dim || a.leftpad != nullptr || a.page_size() % kLargestTile != 0;
  request.seqlen_q = a.longest_q;
  request.seqlen_k = a.longest_k;
  request.variant.varlen = a.varlen;
  request.variant.mask = a.scores.masked();
  request.variant.alibi = a.scores.alibi;
  request.variant.dropout = a.dropout > 0;
  request.variant.softcap = a.scores.softcap > 0;
  request.variant.paged = a.paged || a.leftpad != nullptr;
  return request;
}

}  // namespace rfa
