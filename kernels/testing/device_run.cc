#include "kernels/testing/device_run.h"

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace rfa::testing {
namespace {

void Check(hipError_t error) {
  if (error != hipSuccess) throw std::runtime_error(hipGetErrorString(error));
}

void Check(rfa_status status) {
  if (status != RFA_OK) throw std::runtime_error(rfa_last_error());
}

template <typename T>
std::vector<T> Download(const rfa_tensor& tensor) {
  std::vector<T> values(tensor.shape[0] * tensor.strides[0]);
  Check(hipMemcpy(values.data(), tensor.data, values.size() * sizeof(T), hipMemcpyDeviceToHost));
  return values;
}

class Run {
 public:
  explicit Run(const Problem& problem)
      : p_(problem), varlen_(p_.Uses("varlen")), batch_(p_.sequences.size()) {}

  Results All(const std::vector<rfa_score_param>& params) {
    rfa_forward_args f = ForwardArgs();
    f.score_params = params.data();
    f.num_score_params = params.size();
    if (p_.Uses("kvcache")) {
      Call(rfa_kvcache_args{sizeof(rfa_kvcache_args), {}, f.q, f.k, f.v, f.out, f.lse, f.scores},
           rfa_plan_kvcache, rfa_kvcache);
    } else {
      Call(f, rfa_plan_forward, rfa_forward);
    }
    Results results{Widened(f.out)};
    results.lse = ByRow(Download<float>(f.lse));
    if (p_.dropout() > 0) results.dropout_bytes = Download<uint8_t>(f.dropout_bytes);
    if (p_.backward) Backward(f, results);
    return results;
  }

 private:
  // Without values, every bit is set: NaN in each type, which shows what no kernel writes.
  rfa_tensor Tensor(rfa_dtype dtype, size_t bytes, std::vector<int64_t> shape,
                    const void* values = nullptr) {
    rfa_tensor tensor{nullptr, dtype, static_cast<int32_t>(shape.size())};
    int64_t elements = 1;
    for (int i = tensor.rank - 1; i >= 0; elements *= shape[i--]) {
      tensor.shape[i] = shape[i];
      tensor.strides[i] = elements;
    }
    Check(hipMalloc(&tensor.data, elements * bytes));
    owned_.emplace_back(tensor.data, hipFree);
    Check(values ? hipMemcpy(tensor.data, values, elements * bytes, hipMemcpyHostToDevice)
                 : hipMemset(tensor.data, 0xff, elements * bytes));
    return tensor;
  }

  rfa_tensor Rows(int64_t rows, int heads, const std::vector<float>& values = {}) {
    std::vector<uint16_t> bits;
    for (const float value : values) bits.push_back(Narrow(p_.dtype, value));
    const void* data = bits.empty() ? nullptr : bits.data();
    if (varlen_) return Tensor(p_.dtype, 2, {rows, heads, p_.head_dim}, data);
    return Tensor(p_.dtype, 2, {batch_, rows / batch_, heads, p_.head_dim}, data);
  }

  rfa_tensor AsQ(const std::vector<float>& values = {}) {
    return Rows(p_.first_query.back(), kHeads, values);
  }
  rfa_tensor AsK(const std::vector<float>& values = {}) {
    return Rows(p_.first_key.back(), kKeyHeads, values);
  }

  std::vector<float> Widened(const rfa_tensor& tensor) const {
    std::vector<float> values;
    for (const uint16_t bits : Download<uint16_t>(tensor)) values.push_back(Widen(p_.dtype, bits));
    return values;
  }

  std::vector<float> ByRow(const std::vector<float>& lse) const {
    const int rows = p_.first_query.back(), length = varlen_ ? rows : rows / batch_;
    std::vector<float> by_row;
    for (int row = 0; row < rows; ++row) {
      for (int head = 0; head < kHeads; ++head) {
        by_row.push_back(lse[(row / length * kHeads + head) * length + row % length]);
      }
    }
    return by_row;
  }

  rfa_forward_args ForwardArgs() {
    const auto [queries, keys] = p_.sequences[0];
    rfa_forward_args f{sizeof f, {}, AsQ(p_.q), AsK(p_.k), AsK(p_.v), AsQ()};
    f.lse = varlen_ ? Tensor(RFA_DTYPE_FP32, 4, {kHeads, p_.first_query.back()})
                    : Tensor(RFA_DTYPE_FP32, 4, {batch_, kHeads, queries});
    f.scores = {p_.scale, p_.softcap(), RFA_MASK_WINDOW, p_.window_left, p_.window_right};
    if (p_.Uses("alibi")) {
      float slopes[kHeads];
      for (int head = 0; head < kHeads; ++head) slopes[head] = p_.alibi_slope(head);
      f.scores.alibi_slopes = Tensor(RFA_DTYPE_FP32, 4, {kHeads}, slopes);
    }
    if (varlen_) {
      f.varlen = {Tensor(RFA_DTYPE_INT32, 4, {batch_ + 1}, p_.first_query.data()),
                  Tensor(RFA_DTYPE_INT32, 4, {batch_ + 1}, p_.first_key.data())};
      for (const Sequence& sequence : p_.sequences) {
        f.varlen.max_seqlen_q = std::max(f.varlen.max_seqlen_q, sequence.queries);
        f.varlen.max_seqlen_k = std::max(f.varlen.max_seqlen_k, sequence.keys);
      }
    }
    if (p_.dropout() > 0) {
      const int64_t seed_and_offset[] = {1, 0};
      f.dropout = {p_.dropout(), 0, Tensor(RFA_DTYPE_INT64, 8, {2}, seed_and_offset)};
      f.dropout_bytes = Tensor(RFA_DTYPE_UINT8, 1, {batch_, kHeads, queries, keys});
    }
    return f;
  }

  void Backward(const rfa_forward_args& f, Results& results) {
    rfa_backward_args b{sizeof b, {},       f.q,       f.k,          f.v,   f.out, f.lse,
                        f.scores, f.varlen, f.dropout, AsQ(p_.dout), AsQ(), AsK(), AsK()};
    b.deterministic = p_.Uses("deterministic");
    b.score_params = f.score_params;
    b.num_score_params = f.num_score_params;
    Call(b, rfa_plan_backward, rfa_backward);
    results.dq = Widened(b.dq);
    results.dk = Widened(b.dk);
    results.dv = Widened(b.dv);
  }

  template <typename Args>
  void Call(Args args, rfa_status (*plan_call)(const Args*, rfa_plan*),
            rfa_status (*call)(const Args*)) {
    rfa_plan plan{sizeof plan};
    Check(plan_call(&args, &plan));
    const int64_t bytes = plan.workspace_size;
    if (bytes > 0)
      args.launch = {nullptr, Tensor(RFA_DTYPE_UINT8, 1, {bytes}).data, plan.workspace_size};
    Check(call(&args));
  }

  const Problem& p_;
  const bool varlen_;
  const int64_t batch_;
  std::vector<std::unique_ptr<void, hipError_t (*)(void*)>> owned_;
};

}  // namespace

Results RunOnDevice(const Problem& problem, const std::vector<rfa_score_param>& params) {
  return Run(problem).All(params);
}

}  // namespace rfa::testing
