// One attention problem: what forward, backward and KV-cache calls have in common.

#ifndef KERNELS_ABI_ATTENTION_H_
#define KERNELS_ABI_ATTENTION_H_

#include <cstdint>

#include "kernels/abi/plan.h"
#include "kernels/abi/rows.h"
#include "kernels/abi/scores.h"
#include "kernels/abi/sequences.h"
#include "kernels/abi/sinks.h"
#include "kernels/abi/tensor.h"
#include "kernels/include/rocm_flash_attention.h"
#include "kernels/private/ck/dispatch.h"

namespace rfa {

// How far a sequence may exceed max_seqlen_k and still be computed. It is easy to state too little.
enum class KeyLimit {
  kStated,  // It is a size of dropout_bytes.
  kTiles,   // It sizes the grid.
  kNone,
};

// The keys and values of a call, under the names that its struct gives them.
struct KeyArguments {
  const char* k_name;
  const char* v_name;
  const rfa_tensor& k;
  const rfa_tensor& v;
  const rfa_tensor& block_table;
  bool is_cache;  // A cache has a batch size of its own.
  Access access;
  KeyLimit limit = KeyLimit::kNone;
};

struct Attention {
  rfa_dtype dtype = 0;
  int64_t batch = 0;
  // A longer sequence fails its check. With varlen they are at least 1, so that no grid is empty.
  int64_t longest_q = 0;
  int64_t longest_k = 0;
  int64_t expected_k = 0;  // The caller's own bound, which only guides the choice of splits.
  Rows q, k, v, out;
  void* lse = nullptr;  // Contiguous [q.batch, q.heads, q.length].
  Scores scores;

  bool varlen = false;
  PackedCheck packed;               // With varlen.
  const void* seqlens_k = nullptr;  // With a cache, each sequence's number of keys.
  const void* cache_batch_idx = nullptr;
  const int32_t* leftpad = nullptr;

  bool paged = false;
  void* block_table = nullptr;
  int64_t block_table_stride = 0;

  float dropout = 0;
  const uint64_t* rng_state = nullptr;

  int64_t lse_elements() const { return q.batch * q.heads * q.length; }
  int64_t lse_batch_stride() const { return q.batch > 1 ? q.heads * q.length : 0; }
  Rows PerQuery(void* data) const {
    return {data, q.batch, q.length, q.heads, 1, lse_batch_stride(), 1, q.length};
  }
  int64_t page_size() const { return paged ? k.length : 0; }
  UsedRows used_queries() const { return {packed.queries.checked, batch, longest_q}; }
  UsedRows used_keys() const { return {packed.keys.checked, batch, longest_k}; }
  bool has_queries() const { return batch > 0 && q.length > 0; }
};

// Checks the inputs q, k and v and how they divide into sequences.
Attention CheckInputs(const TensorChecker& checker, const rfa_tensor& q, const KeyArguments& keys,
                      const rfa_varlen& varlen, const rfa_scores& scores);

// Checks a tensor that must have the shape of `model`, whose sequences have up to `longest` rows.
Rows CheckLike(const TensorChecker& checker, const Attention& attention, const Rows& model,
               int64_t longest, const char* name, const rfa_tensor& tensor, Access access);

// The same for `out` or its gradient.
Rows CheckOutput(const TensorChecker& checker, const Attention& attention, const char* name,
                 const rfa_tensor& tensor, Access access);

// Returns null if the tensor is not given.
float* CheckPerHead(const TensorChecker& checker, const Attention& attention, const char* name,
                    const rfa_tensor& tensor);

// Comes after PreparePackedCheck, and before FoldGroupsIntoRows changes what a head is.
inline Sinks SinksOf(const Attention& a, const float* logits) {
  return {logits, a.out, a.PerQuery(a.lse), a.used_queries()};
}

// Checks a tensor with one fp32 value for each query, and returns its data.
void* CheckPerQuery(const TensorChecker& checker, const Attention& attention, const char* name,
                    const rfa_tensor& tensor);

// The same for an output that the kernels always write, but that the caller need not want.
void* CheckOrReservePerQuery(Plan& plan, const Attention& attention, const char* name,
                             const rfa_tensor& tensor);

void CheckDropout(const TensorChecker& checker, const rfa_dropout& dropout, Attention& attention);

Pages PagesOf(const Attention& attention);

// Completes `attention.packed`, for a variable-length call.
void PreparePackedCheck(Plan& plan, const Results& results, Attention& attention);

// When decoding, treats the query heads that share a key head as the rows of one head, so that
// they fill a tile and the keys are read once. Does nothing where that would change the result.
void FoldGroupsIntoRows(Attention& attention);

dispatch::Request RequestFor(dispatch::Family family, const Attention& attention);

}  // namespace rfa

#endif  // KERNELS_ABI_ATTENTION_H_
