// Answers one selection request for each line of input, from an instance table without kernels.

#include <iostream>

#include "kernels/private/ck/dispatch.h"

namespace dispatch = rfa::dispatch;

namespace {

template <typename Enum>
Enum ReadEnum() {
  int value = 0;
  std::cin >> value;
  return static_cast<Enum>(value);
}

bool Read(dispatch::Request& request) {
  dispatch::Variant& variant = request.variant;
  request.gpus = ReadEnum<dispatch::Gpus>();
  request.family = ReadEnum<dispatch::Family>();
  request.dtype = ReadEnum<dispatch::DType>();
  std::cin >> request.head_dim >> request.seqlen_q >> request.seqlen_k >> std::boolalpha >>
      variant.varlen >> variant.mask >> variant.alibi >> variant.dropout >> variant.softcap >>
      request.deterministic >> variant.paged;
  return !std::cin.fail();
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  for (dispatch::Request request; Read(request); std::cout << '\n') {
    const dispatch::Selection selection = dispatch::Select(dispatch::ThisLibrary(), request);
    if (selection.instance != nullptr) std::cout << selection.instance->name;
    for (int i = 0; i < selection.missing_count; ++i) {
      std::cout << selection.missing[i].attribute << '=' << selection.missing[i].value << ' ';
    }
    if (selection.unsupported != nullptr) std::cout << "unsupported: " << selection.unsupported;
  }
  return std::cin.eof() ? 0 : 1;
}
