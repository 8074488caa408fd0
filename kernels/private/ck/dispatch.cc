#include "kernels/private/ck/dispatch.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <initializer_list>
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
  return std::tie(v.varlen, v.alibi, v.dropout, v.softcap, v.deterministic, v.paged, v.rotary,
                  v.score_mod);
}

// The part of a call's variant that a family's kernels are specialised for.
Variant VariantFor(Family family, const Variant& call) {
  Variant variant;
  if (family == Family::kAppendKv) {
    variant.paged = call.paged;
    variant.rotary = call.rotary;
    return variant;
  }
  const bool backward = family == Family::kBackward;
  if (backward || family == Family::kForward || family == Family::kSplitKv) {
    variant = call;
    variant.rotary = Rotary::kNone;
    // The unmasked instance writes NaN for a sequence with no queries. The masked one serves an
    // unbounded window too.
    variant.mask |= backward && call.varlen;
    variant.softcap &= !call.score_mod;
  }
  variant.varlen = call.varlen;
  variant.deterministic = call.deterministic && (backward || family == Family::kBackwardConvert);
  return variant;
}

// `first` is the instance that the call launches first, if that is already chosen.
bool PadsEnough(const Instance& instance, const Request& request, const Instance* first) {
  const Padding& pads = instance.padding;
  if (request.head_dim != instance.head_dim && !pads.head_dim) return false;
  if (instance.family == Family::kSplitKvCombine) return pads.seqlen_q == first->padding.seqlen_q;
  const auto fits = [&](int64_t length, int tile) {
    return !request.variant.varlen && length % tile == 0;
  };
  // Only the padded forward instance looks whether there are any keys.
  const bool has_keys = request.seqlen_k != 0 || instance.family != Family::kForward;
  return (pads.seqlen_q || fits(request.seqlen_q, instance.tile_q)) &&
         (pads.seqlen_k || (has_keys && fits(request.seqlen_k, instance.tile_k)));
}

// A masked instance also serves a call with no mask, as an unbounded window.
const Instance* Find(const Library& library, Family family, const Request& request,
                     const Instance* first) {
  const int head_tile = HeadTile(request.head_dim);
  const Variant variant = VariantFor(family, request.variant);
  const Instance* masked = nullptr;
  for (const Instance& instance : library.instances) {
    if (instance.family != family || instance.gpus != request.gpus ||
        instance.dtype != request.dtype || instance.head_dim != head_tile ||
        FieldsButMask(instance.variant) != FieldsButMask(variant) ||
        !PadsEnough(instance, request, first)) {
      continue;
    }
    if (instance.variant.mask == variant.mask) return &instance;
    if (instance.variant.mask && masked == nullptr) masked = &instance;
  }
  return masked;
}

const char* WhyUnsupported(const Library& library, const Request& request, const Variant& variant) {
  const bool split = request.family == Family::kSplitKv;
  if (request.head_dim < 8 || request.head_dim > kLargestHeadDim || request.head_dim % 8 != 0) {
    return "the head size must be a multiple of 8 from 8 to 256";
  }
  if (library.has_score_mod && (request.variant.softcap || variant.alibi)) {
    return "a library with a score_mod has no soft cap or ALiBi: write them into its expression";
  }
  if (library.has_score_mod && (split || request.family == Family::kAppendKv)) {
    return "no KV-cache or paged kernel has a score_mod: use the forward call";
  }
  if (request.variant.softcap && variant.alibi) return "no kernel has both a soft cap and ALiBi";
  if (split && variant.dropout) return "no KV-cache or paged kernel has dropout";
  if (split && variant.varlen && !variant.paged) {
    return "variable-length split-KV kernels need paged keys";
  }
  if (variant.paged && !split && request.family != Family::kAppendKv) {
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
  if (std::count(library.head_dims.begin(), library.head_dims.end(), request.head_dim) == 0) {
    AddMissing(selection, "head_dims", "%d", request.head_dim);
  }
  const std::pair<const char*, bool> needs[] = {
      {"backward", request.family == Family::kBackward},
      {"kvcache", request.family == Family::kSplitKv || request.family == Family::kAppendKv},
      {"varlen", variant.varlen},
      {"alibi", variant.alibi},
      {"dropout", variant.dropout},
      {"softcap", request.family != Family::kAppendKv && request.variant.softcap},
      {"deterministic", variant.deterministic},
  };
  for (const auto& need : needs) {
    const auto matches = [&](const char* held) { return std::strcmp(held, need.first) == 0; };
    if (need.second && std::none_of(library.features.begin(), library.features.end(), matches)) {
      AddMissing(selection, "features", "\"%s\"", need.first);
    }
  }
  if (selection.missing_count == 0) {
    selection.unsupported = "the library lacks a kernel that its attributes ask for; this is a bug";
  }
  return selection;
}

Selection SelectAll(const Library& library, Request request,
                    std::initializer_list<Family> families) {
  request.variant.score_mod =
      library.has_score_mod || (request.family == Family::kBackward && request.variant.softcap);
  const Variant variant = VariantFor(request.family, request.variant);
  Selection selection;
  selection.unsupported = WhyUnsupported(library, request, variant);
  if (selection.unsupported != nullptr) return selection;
  for (const Family family : families) {
    const Instance* instance = Find(library, family, request, selection.instances[0]);
    if (instance == nullptr) return ListMissing(library, request, variant);
    selection.instances[selection.instance_count++] = instance;
  }
  return selection;
}

}  // namespace

Selection Select(const Library& library, const Request& request) {
  switch (request.family) {
    case Family::kForward:
    case Family::kAppendKv:
      return SelectAll(library, request, {request.family});
    case Family::kSplitKv:
      return SelectAll(library, request, {Family::kSplitKv, Family::kSplitKvCombine});
    case Family::kBackward:
      return SelectAll(library, request,
                       {Family::kBackwardDot, Family::kBackward, Family::kBackwardConvert});
    default:
      Selection selection;
      selection.unsupported = "a helper kernel cannot be selected alone";
      return selection;
  }
}

Gpus GpusOf(const char* arch) {
  return std::strncmp(arch, "gfx1", 4) == 0 ? Gpus::kRdna : Gpus::kCdna;
}

const char* FamilyName(Family family) {
  // In the order of the enumeration.
  static constexpr const char* kNames[] = {"fwd",           "fwd_splitkv",  "fwd_splitkv_combine",
                                           "fwd_appendkv",  "bwd_dot_do_o", "bwd",
                                           "bwd_convert_dq"};
  return kNames[static_cast<int>(family)];
}

const char* DTypeName(DType dtype) { return dtype == DType::kFp16 ? "fp16" : "bf16"; }

}  // namespace rfa::dispatch
