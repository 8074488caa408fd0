// The kernel instances that one attention library holds, and the choice among them.
// Nothing here throws, allocates or calls HIP, except Instance::launch.

#ifndef KERNELS_PRIVATE_CK_DISPATCH_H_
#define KERNELS_PRIVATE_CK_DISPATCH_H_

#include <cstddef>
#include <cstdint>

#include "kernels/private/score_params.h"

namespace rfa::dispatch {

// A family of CK kernels, with the CK struct that its instances are launched with.
enum class Family : uint8_t {
  kForward,   // fmha_fwd_args
  kSplitKv,   // fmha_fwd_splitkv_args, within a SplitKvArgs
  kBackward,  // fmha_bwd_args
};

// CK has one set of instances for Instinct GPUs, and another for Radeon ones.
enum class Gpus : uint8_t { kCdna, kRdna };

enum class DType : uint8_t { kFp16, kBf16 };

// What a kernel is specialised for, apart from sizes.
struct Variant {
  bool varlen = false;  // CK's "group" mode.
  bool mask = false;    // Causal or sliding window.
  bool alibi = false;
  bool dropout = false;
  bool softcap = false;
  bool paged = false;
  // The library's own score modifier; in a library without one, the backward pass of a soft cap.
  // Select sets it.
  bool score_mod = false;
};

// Which sizes an instance allows not to be a multiple of its tile.
struct Padding {
  bool seqlen_q;
  bool seqlen_k;
  // Such an instance also takes narrower values. If it is paged, it gathers its keys.
  bool head_dim;
};

struct Instance {
  const char* name;  // CK's name for it, which spells out every trait.
  Gpus gpus;
  Family family;
  DType dtype;
  int head_dim;  // The largest head size that it serves: 32, 64, 128 or 256.
  int tile_q;    // Queries and keys in one block.
  int tile_k;
  Variant variant;
  Padding padding;

  // Enqueues the kernel on `stream`, a hipStream_t, and returns a hipError_t. `args` points to the
  // family's CK struct. Forward instances always write the log-sum-exp, so `lse_ptr` must be set.
  int (*launch)(const void* args, void* stream);
};

template <typename T>
struct List {
  const T* data;
  size_t size;

  const T* begin() const { return data; }
  const T* end() const { return data + size; }
  const T& operator[](size_t index) const { return data[index]; }
};

// One flash_attention_library: its attributes, sorted, and the instances that they bring, in CK's
// order of preference. Every instance is compiled for every architecture of its `gpus`.
struct Library {
  List<const char*> archs;           // Such as "gfx90a", never with target features.
  List<const char*> possible_archs;  // All that a library can be built for.
  List<DType> dtypes;
  List<int> head_dims;
  List<const char*> features;
  List<Instance> instances;
  bool has_score_mod;
  List<score::Declaration> score_params;
};

// Defined by the table that is generated for each library.
const Library& ThisLibrary();

// One call, with the sizes that CK's struct will hold.
struct Request {
  Family family = Family::kForward;
  Gpus gpus = Gpus::kCdna;
  DType dtype = DType::kFp16;
  int head_dim = 0;
  bool needs_general = false;  // For what Padding::head_dim brings.
  int64_t seqlen_q = 0;        // Neither length matters with `variant.varlen`.
  int64_t seqlen_k = 0;
  Variant variant;
  bool deterministic = false;  // Every backward instance can be, if the library declares it.
};

// A value to add to an attribute of flash_attention_library.
struct Missing {
  const char* attribute;  // "dtypes", "head_dims" or "features".
  char value[24];         // As a BUILD file spells it: `"bf16"` with its quotes, or `96`.
};

// Exactly one of `instance`, `missing_count` and `unsupported` is set.
struct Selection {
  const Instance* instance = nullptr;
  Missing missing[9] = {};
  int missing_count = 0;
  const char* unsupported = nullptr;  // Why no library at all can serve the request.
};

// Picks the instance that CK's generated dispatcher would pick, or a more general one where the
// library has only that, at the smallest head size that it has one for. A backward instance may not
// pad the head size: the caller then pads the tensors.
Selection Select(const Library& library, Request request);

// The family of an architecture such as "gfx90a".
Gpus GpusOf(const char* arch);

// CK's name for a family, such as "fwd_splitkv".
const char* FamilyName(Family family);

// "fp16" or "bf16".
const char* DTypeName(DType dtype);

}  // namespace rfa::dispatch

#endif  // KERNELS_PRIVATE_CK_DISPATCH_H_
