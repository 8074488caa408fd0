#include "kernels/private/ck/dispatch.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <tuple>
#include <utility>

namespace rfa::dispatch {
namespace {

constexpr int kLargestHeadDim = 256;

int HeadTile(int head_dim) {
  int tile = 32;
  while (tile < head_dim) tile *= 2;
  return tile;
}

auto FieldsButMask(const Variant& v) {
  return std::tie(v.varlen, v.alibi, v.dropout, v.softcap, v.paged, v.score_mod);
}

// The part of a call's variant that a family's kernels are specialised for.
Variant VariantFor(Family family, Variant call) {
  // The unmasked instance writes NaN for a sequence with no queries. The masked one serves an
  // unbounded window too.
  call.mask |= family == Family::kBackward && call.varlen;
  call.softcap &= !call.score_mod;
  return call;
}

bool Declares(const Library& library, const char* feature) {
  return std::any_of(library.features.begin(), library.features.end(),
                     [&](const char* held) { return std::strcmp(held, feature) == 0; });
}

bool PadsEnough(const Instance& instance, const Request& request) {
  const Padding& pads = instance.padding;
  const auto fits = [&](int64_t length, int tile) {
    return !request.variant.varlen && length % tile == 0;
  };
  // Only the padded forward instance looks whether there are any keys.
  const bool has_keys = request.seqlen_k != 0 || instance.family != Family::kForward;
  return (pads.seqlen_q || fits(request.seqlen_q, instance.tile_q)) &&
         (pads.seqlen_k || (has_keys && fits(request.seqlen_k, instance.tile_k)));
}

// A masked instance also serves a call with no mask, as an unbounded window.
const Instance* FindAt(int head_tile, const Library& library, const Request& request,
                       const Variant& variant) {
  const bool fills_tile = request.head_dim == head_tile && !request.needs_general;
  const Instance* masked = nullptr;
  for (const Instance& instance : library.instances) {
    if (instance.family != request.family || instance.gpus != request.gpus ||
        instance.dtype != request.dtype || instance.head_dim != head_tile ||
        FieldsButMask(instance.variant) != FieldsButMask(variant) ||
        !(fills_tile || instance.padding.head_dim) || !PadsEnough(instance, request)) {
      continue;
    }
    if (instance.variant.mask == variant.mask) return &instance;
    if (instance.variant.mask && masked == nullptr) masked = &instance;
  }
  return masked;
}

const Instance* Find(const Library& library, const Request& request, const Variant& variant) {
  for (int tile = HeadTile(request.head_dim); tile <= kLargestHeadDim; tile *= 2) {
    if (const Instance* instance = FindAt(tile, library, request, variant)) return instance;
    if (request.family != Family::kBackward) continue;
    Request padded = request;
    padded.head_dim = tile;
    padded.needs_general = false;
    if (const Instance* instance = FindAt(tile, library, padded, variant)) return instance;
  }
  return nullptr;
}

const char* WhyUnsupported(const Library& library, const Request& request, const Variant& variant) {
  const bool split = request.family == Family::kSplitKv;
  if (request.head_dim < 8 || request.head_dim > kLargestHeadDim || request.head_dim % 8 != 0) {
    return "the head size must be a multiple of 8 from 8 to 256";
  }
  if (library.has_score_mod && (request.variant.softcap || variant.alibi)) {
    return "a library with a score_mod has no soft cap or ALiBi: write them into its expression";
  }
  if (library.has_score_mod && split) {
    return "no KV-cache or paged kernel has a score_mod: use the forward call";
  }
  if (request.variant.softcap && variant.alibi) return "no kernel has both a soft cap and ALiBi";
  if (split && variant.dropout) return "no KV-cache or paged kernel has dropout";
  if (split && variant.varlen && !variant.paged) {
    return "variable-length split-KV kernels need paged keys";
  }
  if (variant.paged && !split) {
    return "only KV-cache kernels read paged keys";
  }
  return nullptr;
}

template <typename Value>
void AddMissing(Selection& selection, const char* attribute, const char* format, Value value) {
  Missing& missing = selection.missing[selection.missing_count++];
  missing.attribute = attribute;
  std::snprintf(missing.value, sizeof missing.value, format, value);
}

Selection ListMissing(const Library& library, const Request& request, const Variant& variant) {
  Selection selection;
  if (std::count(library.dtypes.begin(), library.dtypes.end(), request.dtype) == 0) {
    AddMissing(selection, "dtypes", "\"%s\"", DTypeName(request.dtype));
  }
  if (HeadTile(library.head_dims[library.head_dims.size - 1]) < request.head_dim) {
    AddMissing(selection, "head_dims", "%d", request.head_dim);
  }
  const std::pair<const char*, bool> needs[] = {
      {"backward", request.family == Family::kBackward},
      {"kvcache", request.family == Family::kSplitKv},
      {"varlen", variant.varlen},
      {"alibi", variant.alibi},
      {"dropout", variant.dropout},
      {"softcap", request.variant.softcap},
      {"deterministic", request.deterministic},
  };
  for (const auto& need : needs) {
    if (need.second && !Declares(library, need.first)) {
      AddMissing(selection, "features", "\"%s\"", need.first);
    }
  }
  if (selection.missing_count == 0) {
    selection.unsupported = "the library lacks a kernel that its attributes ask for; this is a bug";
  }
  return selection;
}

}  // namespace

Selection Select(const Library& library, Request request) {
  request.variant.score_mod =
      library.has_score_mod || (request.family == Family::kBackward && request.variant.softcap);
  const Variant variant = VariantFor(request.family, request.variant);
  Selection selection;
  selection.unsupported = WhyUnsupported(library, request, variant);
  if (selection.unsupported != nullptr) return selection;
  if (!request.deterministic || Declares(library, "deterministic")) {
    selection.instance = Find(library, request, variant);
  }
  return selection.instance == nullptr ? ListMissing(library, request, variant) : selection;
}

Gpus GpusOf(const char* arch) {
  return std::strncmp(arch, "gfx1", 4) == 0 ? Gpus::kRdna : Gpus::kCdna;
}

const char* FamilyName(Family family) {
  // In the order of the enumeration.
  static constexpr const char* kNames[] = {"fwd", "fwd_splitkv", "bwd"};
  return kNames[static_cast<int>(family)];
}

const char* DTypeName(DType dtype) { return dtype == DType::kFp16 ? "fp16" : "bf16"; }

}  // namespace rfa::dispatch
