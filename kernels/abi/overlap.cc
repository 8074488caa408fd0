#include "kernels/abi/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

#include "kernels/abi/error.h"
#include "kernels/abi/tensor.h"

namespace rfa {
namespace {

// Views of one buffer with the same strides take a few steps. With other strides it is at most one
// for each row, unless they are contrived.
constexpr int64_t kMaxSteps = 1 << 22;

struct Use {
  Use(const char* name, const rfa_tensor& tensor) : name(name), tensor(tensor) {
    if (!Given(tensor) || std::count(tensor.shape, tensor.shape + tensor.rank, 0) > 0) return;
    begin = reinterpret_cast<uintptr_t>(tensor.data);
    span = DTypeBytes(tensor.dtype);
    for (int i = 0; i < tensor.rank; ++i) {
      span += (tensor.shape[i] - 1) * tensor.strides[i] * DTypeBytes(tensor.dtype);
    }
  }

  const char* name;
  const rfa_tensor& tensor;
  uint64_t begin = 0;
  uint64_t span = 0;  // From its first byte to its last.
};

// The sums of multiples of some steps, each taken up to its own number of times.
class Sums {
 public:
  // The offsets of a tensor's bytes from its first, which are also those from its last.
  void Add(const rfa_tensor& tensor) {
    const int bytes = DTypeBytes(tensor.dtype);
    Add(1, bytes - 1);
    for (int i = 0; i < tensor.rank; ++i) {
      if (tensor.shape[i] > 1) Add(tensor.strides[i] * bytes, tensor.shape[i] - 1);
    }
  }

  // It also says yes once it has run out of steps.
  bool Include(int64_t sum) {
    std::sort(terms_, terms_ + count_, [](Term a, Term b) { return a.step < b.step; });
    int64_t reach = 0;
    for (int i = 0; i < count_; ++i) {
      terms_[i].reach_below = reach;
      if (i == gapless_ && terms_[i].step <= reach + 1) ++gapless_;
      reach += terms_[i].step * terms_[i].times;
    }
    return Search(count_, sum);
  }

  bool gave_up() const { return steps_ > kMaxSteps; }

 private:
  struct Term {
    int64_t step, times, reach_below;
  };

  void Add(int64_t step, int64_t times) {
    if (step == 0) return;
    Term* term = std::find_if(terms_, terms_ + count_, [step](Term t) { return t.step == step; });
    if (term == terms_ + count_) terms_[count_++] = {step, 0, 0};
    term->times += times;
  }

  // `sum` is within the reach of the `count` smallest terms.
  bool Search(int count, int64_t sum) {
    if (count <= gapless_ || ++steps_ > kMaxSteps) return true;
    const Term& term = terms_[count - 1];
    for (int64_t times = std::min(term.times, sum / term.step);
         times >= 0 && sum - times * term.step <= term.reach_below; --times) {
      if (Search(count - 1, sum - times * term.step)) return true;
    }
    return false;
  }

  Term terms_[9];
  int count_ = 0;
  int gapless_ = 0;  // This many of the smallest terms make every sum within their reach.
  int64_t steps_ = 0;
};

// They share a byte if an offset into `a` and one back from the end of `b` add up to the distance.
void CheckPair(const Use& a, const Use& b) {
  const uint64_t distance = b.begin + b.span - 1 - a.begin;
  if (a.span == 0 || b.span == 0 || distance > a.span + b.span - 2) return;
  Sums offsets;
  offsets.Add(a.tensor);
  offsets.Add(b.tensor);
  RFA_REQUIRE(!offsets.Include(distance),
              "%s %s %s, and the call writes %s: give each its own memory", a.name,
              offsets.gave_up() ? "has strides too unlike to be told apart from" : "overlaps",
              b.name, a.name);
}

// The written ones come first.
void CheckUses(const rfa_launch& launch, uint64_t workspace_size, size_t written,
               std::initializer_list<Use> uses) {
  const rfa_tensor bytes{
      launch.workspace, RFA_DTYPE_UINT8, 1, {static_cast<int64_t>(workspace_size)}, {1}};
  const Use workspace("launch.workspace", bytes);
  for (const Use* a = uses.begin(); a != uses.end(); ++a) {
    CheckPair(workspace, *a);
    if (a >= uses.begin() + written) continue;
    for (const Use* b = a + 1; b != uses.end(); ++b) CheckPair(*a, *b);
  }
}

}  // namespace

#define RFA_USE(field) Use(#field, args.field)

void CheckOverlap(const rfa_forward_args& args, uint64_t workspace_size) {
  CheckUses(
      args.launch, workspace_size, /*written=*/3,
      {RFA_USE(out), RFA_USE(lse), RFA_USE(dropout_bytes), RFA_USE(q), RFA_USE(k), RFA_USE(v),
       RFA_USE(scores.alibi_slopes), RFA_USE(varlen.cu_seqlens_q), RFA_USE(varlen.cu_seqlens_k),
       RFA_USE(dropout.rng_state), RFA_USE(seqused_k), RFA_USE(block_table), RFA_USE(sinks)});
}

void CheckOverlap(const rfa_backward_args& args, uint64_t workspace_size) {
  CheckUses(args.launch, workspace_size, /*written=*/5,
            {RFA_USE(dq), RFA_USE(dk), RFA_USE(dv), RFA_USE(softmax_d), RFA_USE(dsinks),
             RFA_USE(sinks), RFA_USE(q), RFA_USE(k), RFA_USE(v), RFA_USE(out), RFA_USE(lse),
             RFA_USE(dout), RFA_USE(scores.alibi_slopes), RFA_USE(varlen.cu_seqlens_q),
             RFA_USE(varlen.cu_seqlens_k), RFA_USE(dropout.rng_state)});
}

void CheckOverlap(const rfa_kvcache_args& args, uint64_t workspace_size) {
  const auto check_with = [&](const rfa_tensor& k_cache, const rfa_tensor& v_cache) {
    CheckUses(args.launch, workspace_size, /*written=*/Given(args.k_new) ? 4 : 2,
              {RFA_USE(out), RFA_USE(lse), Use("k_cache", k_cache), Use("v_cache", v_cache),
               RFA_USE(q), RFA_USE(k_new), RFA_USE(v_new), RFA_USE(scores.alibi_slopes),
               RFA_USE(cache_seqlens), RFA_USE(cache_batch_idx), RFA_USE(block_table),
               RFA_USE(rotary_cos), RFA_USE(rotary_sin), RFA_USE(sinks), RFA_USE(cache_leftpad)});
  };
  if (PagesFromKeysToValues(args) == 0) return check_with(args.k_cache, args.v_cache);
  check_with(args.k_cache, {});
  check_with({}, args.v_cache);
}

int64_t PagesFromKeysToValues(const rfa_kvcache_args& args) {
  const rfa_tensor &k = args.k_cache, &v = args.v_cache;
  if (!Given(args.block_table) && !Given(args.cache_batch_idx)) return 0;
  if (std::count(k.shape, k.shape + k.rank, 0) > 0 || k.shape[0] == 1 || k.strides[0] == 0)
    return 0;
  for (int i = 0; i < k.rank; ++i) {
    if (k.shape[i] > 1 && (k.strides[i] != v.strides[i] || k.strides[i] > k.strides[0])) return 0;
  }
  const int64_t page_bytes = k.strides[0] * kElementBytes;
  const auto distance = static_cast<int64_t>(reinterpret_cast<uintptr_t>(v.data) -
                                             reinterpret_cast<uintptr_t>(k.data));
  const int64_t pages = distance / page_bytes;
  return distance % page_bytes == 0 && std::abs(pages) < k.shape[0] ? pages : 0;
}

}  // namespace rfa
