// Each bad call gets its own status and message, and queues nothing.

#include <cmath>

#include "tests/attention/abi/examples.h"
#include "tests/attention/abi/expect.h"
#include "tests/attention/abi/fake_hip.h"

#define INVALID(example, change, message) \
  EXPECT_ERROR(CALL_WITH(example, change), RFA_ERROR_INVALID_ARGUMENT, message)
#define UNSUPPORTED(example, change, message) \
  EXPECT_ERROR(CALL_WITH(example, change), RFA_ERROR_UNSUPPORTED, message)
#define MISALIGNED(example, change, message) \
  EXPECT_ERROR(CALL_WITH(example, change), RFA_ERROR_MISALIGNED, message)
#define MISSING(example, change, message) \
  EXPECT_ERROR(CALL_WITH(example, change), RFA_ERROR_MISSING_INSTANCE, message)

namespace {

void Shift(void*& address, int bytes) { address = static_cast<char*>(address) + bytes; }
rfa_tensor Ints(std::initializer_list<int64_t> shape) { return Tensor(RFA_DTYPE_INT32, shape); }
rfa_tensor Floats(std::initializer_list<int64_t> shape) { return Tensor(RFA_DTYPE_FP32, shape); }
rfa_tensor Halves(std::initializer_list<int64_t> shape) { return Tensor(RFA_DTYPE_BF16, shape); }
rfa_dropout Dropout() { return {0.1f, 0, Tensor(RFA_DTYPE_INT64, {2})}; }
rfa_backward_args Backward() { return BackwardOf(Forward()); }

void TypesAndSizes() {
  UNSUPPORTED(Forward(), args.q.dtype = RFA_DTYPE_FP32, "no fp32 kernels");
  UNSUPPORTED(Forward({2, 8, 8, 6, 6, 264}), , "head size 264 is over 256");
  UNSUPPORTED(Forward({2, 8, 8, 6, 6, 59}), , "pad q, k and v with zeros to 64");
  UNSUPPORTED(Forward(), args.q.shape[0] = INT64_MAX, "the limits are");
  UNSUPPORTED(Forward({1, 8, 1 << 21}), , "k spans");
  UNSUPPORTED(Forward({1, 2, 2}), args.out.strides[1] = 1 << 24, "out spans");
  UNSUPPORTED(Forward(), args.v.strides[0] = int64_t{1} << 31, "v has a stride of 2147483648");
  INVALID(Forward(), args.q.dtype = 77, "q is of no known type");
  INVALID(Forward(), args.k.dtype = RFA_DTYPE_FP16, "k is of fp16, but must be of bf16");
  INVALID(Forward(), args.q.rank = 9, "q has rank 9");
  INVALID(Forward(), args.k.rank = 0, "k has rank 0");
  INVALID(Forward(), args.out = {}, "out is required");
  INVALID(Forward(), args.v.data = nullptr, "v.data is NULL");
  INVALID(Forward(), args.q.shape[1] = -1, "q has shape [2, -1, 6, 128]");
  INVALID(Forward(), args.k.shape[0] = 3, "must have shape [2, *, *, 128]");
  INVALID(Forward(), args.v.shape[1] = 256, "must have shape [2, 257, 6, 128]");
  INVALID(Forward(), args.v = Halves({2, 257, 6, 136}), "must have shape [2, 257, 6, 128]");
  INVALID(Forward(), args.v.shape[3] = 64, "must have shape [2, 113, 6, 64]");
  UNSUPPORTED(Forward(), args.v.shape[3] = 60, "head size 60 is not a multiple of 8");
  INVALID(Forward(), args.sinks = Floats({2, 6}), "sinks has rank 2");
  INVALID(KvCache(), args.sinks = Halves({6}), "sinks is of bf16");
  INVALID(Backward(), args.dsinks = Floats({6}), "dsinks needs sinks");
  INVALID(Backward(), args.dsinks = args.sinks = Floats({6}), "dsinks overlaps sinks");
  INVALID(Forward({2, 8, 8, 6, 4}), , "k has 4 heads, which does not divide q's 6");
  INVALID(Forward({2, 8, 8, 6, 0}), , "k has 0 heads");
}

void Layouts() {
  MISALIGNED(Forward(), Shift(args.k.data, 8), "k is misaligned: its address");
  MISALIGNED(Forward(), args.out.strides[2] = 132, "out is misaligned: its strides");
  MISALIGNED(Forward(), Shift(args.lse.data, 2), "multiple of 4 bytes");
  MISALIGNED(Backward(), Shift(args.launch.workspace, 4), "launch.workspace is misaligned");
  MISALIGNED(RotaryKvCache(), Shift(args.rotary_sin.data, 1), "rotary_sin is misaligned");
  INVALID(Forward(), args.q.strides[3] = 2, "last stride must be 1");
  INVALID(Forward(), args.q.strides[1] = -768, "negative");
  INVALID(Forward(), args.out.strides[2] = 64, "out is written, but its strides");
  INVALID(Forward(), args.lse.strides[1] = 128, "must be contiguous");
  INVALID(Backward(), args.dk.strides[0] = 0, "dk is written");
  INVALID(AppendingKvCache(), args.v_cache.strides[0] = 0, "v_cache is written");
}

void ScoresAndDropout() {
  for (const float scale : {0.f, -1.f, NAN, INFINITY}) {
    INVALID(Forward(), args.scores.scale = scale, "scores.scale");
  }
  INVALID(Forward(), args.scores.softcap = -1, "scores.softcap");
  INVALID(Forward(), args.num_score_params = 1, "this library has none");
  INVALID(Forward(), args.scores.mask = 3, "scores.mask is 3");
  INVALID(Forward(), args.scores.alibi_slopes = Floats({5}), "must have shape [6]");
  INVALID(Forward(), args.scores.alibi_slopes = Floats({3, 6}), "must have shape [2, 6]");
  INVALID(Forward(), args.scores.mask = RFA_MASK_WINDOW; args.scores.window_left = -2, "(-2, 0)");
  INVALID(Forward(), args.dropout.probability = 1, "below 1");
  INVALID(Forward(), args.dropout.probability = NAN, "dropout.probability");
  INVALID(Forward(), args.dropout.probability = 0.5, "dropout.rng_state is required");
  UNSUPPORTED(Forward({1, 8, 65537}), args.scores.alibi_slopes = Floats({6}), "65536");
  UNSUPPORTED(Forward(), args.scores.softcap = 30;
              args.scores.alibi_slopes = Floats({6}), "soft cap and ALiBi");
}

void NothingIsIgnored() {
  INVALID(Forward(), args.scores.window_left = 5, "need RFA_MASK_WINDOW");
  INVALID(Forward(), args.scores.reserved = 1, "scores.reserved");
  INVALID(Forward(), args.dropout.reserved = 1, "dropout.reserved");
  INVALID(Forward(), args.dropout.rng_state = Dropout().rng_state, "rng_state needs");
  INVALID(Forward(), args.dropout_bytes = Tensor(RFA_DTYPE_UINT8, {2}), "dropout_bytes needs");
  INVALID(Forward(), args.varlen.max_seqlen_k = 9, "varlen is partly filled in");
  INVALID(Forward(), args.seqused_k = Ints({2}), "seqused_k needs varlen");
  INVALID(Forward(), args.block_table = Ints({2, 3}), "block_table needs varlen");
  INVALID(Backward(), args.reserved = 1, "reserved");
  INVALID(Backward(), args.deterministic = 2, "0 or 1");
  INVALID(KvCache(), args.rotary_interleaved = 1, "together with rotary_cos");
  INVALID(PagedKvCache(), args.cache_batch_idx = Ints({2}), "exclude each other");
  UNSUPPORTED(PagedForward(), args.dropout = Dropout(), "dropout");
}

void SequencesAndCaches() {
  INVALID(VarlenForward(), args.varlen.cu_seqlens_k = Ints({4}), "must have shape [3]");
  INVALID(VarlenForward(), args.varlen.cu_seqlens_q = Ints({0}), "batch + 1");
  INVALID(VarlenForward(), args.varlen.cu_seqlens_q.dtype = RFA_DTYPE_INT64, "must be of int32");
  INVALID(VarlenForward(), args.varlen.max_seqlen_q = 0, "varlen.max_seqlen_q is 0");
  INVALID(Backward(), args.lse = {}, "lse is required");
  INVALID(KvCache(), args.num_splits = 129, "1 to 128");
  INVALID(KvCache(), args.k_cache.shape[0] = args.v_cache.shape[0] = 1, "holds 1 sequences");
  INVALID(AppendingKvCache(), args.v_new = {}, "v_new is required");
  INVALID(AppendingKvCache(), args.cache_seqlens = {}, "k_new needs cache_seqlens");
  INVALID(AppendingKvCache(), args.k_new = Halves({2, 258, 6, 128}), "room for 257");
  INVALID(RotaryKvCache(), args.k_new = args.v_new = {}, "need k_new");
  INVALID(RotaryKvCache(), args.rotary_sin = {}, "rotary_sin is required");
  INVALID(RotaryKvCache(), args.rotary_cos = args.rotary_sin = Halves({257, 12}), "rotates 24");
  INVALID(RotaryKvCache(), args.rotary_cos = args.rotary_sin = Halves({257, 72}), "rotates 144");
  INVALID(RotaryKvCache(), args.rotary_cos = args.rotary_sin = Halves({256, 8}), "256 positions");
  INVALID(PagedKvCache(), args.block_table = Ints({3, 3}), "must have shape [2, *]");
  INVALID(PagedKvCache(), args.k_cache = args.v_cache = Halves({9, 0, 6, 128}), "pages of no keys");
  INVALID(PagedKvCache(), args.cache_leftpad = Ints({2}), "cache_leftpad and block_table");
  INVALID(KvCache(), args.cache_leftpad = Ints({3}), "must have shape [2]");
}

void InstancesLeftOut() {
  MISSING(Forward({2, 8, 8, 6, 6, 136}), , "add 136 to head_dims");
  MISSING(KvCache({2, 8, 8, 6, 6, 192}), , "add 192 to head_dims");
  MISSING(Forward(), args.scores.softcap = 30, "add \"softcap\" to features");
  MISSING(Backward(), args.scores.softcap = 30, "add \"softcap\" to features");
  MISSING(Forward(), args.dropout = Dropout(), "add \"dropout\" to features");
  MISSING(Backward(), args.deterministic = 1, "add \"deterministic\" to features");
  // The append kernel is there, but must not run ahead of an attention that cannot.
  MISSING(AppendingKvCache(), args.scores.alibi_slopes = Floats({6}), "add \"alibi\" to features");
  MISSING(Forward({2, 8, 8, 6, 6, 256}), args.dropout = Dropout(),
          "add 256 to head_dims and \"dropout\" to features");
}

void Workspaces() {
  const uint64_t needed = PlanOf(Backward()).workspace_size;
  EXPECT_ERROR(CALL_WITH(Backward(), args.launch.workspace_size = needed - 1), RFA_ERROR_WORKSPACE,
               "needs a workspace of");
  EXPECT_ERROR(CALL_WITH(KvCache(), args.launch.workspace = nullptr), RFA_ERROR_WORKSPACE, "has 0");
}

}  // namespace

int main() {
  TypesAndSizes();
  Layouts();
  ScoresAndDropout();
  NothingIsIgnored();
  SequencesAndCaches();
  InstancesLeftOut();
  Workspaces();
  EXPECT_EQ(Fake().work_count, 0);
  return test_result();
}
