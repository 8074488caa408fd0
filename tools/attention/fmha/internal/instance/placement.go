package instance

import (
	"fmt"
	"strings"
)

// Reachable says whether any call of the C ABI can select the instance.
func (in Instance) Reachable() bool {
	switch in.Family {
	case Forward:
		return in.LSE
	case SplitKV:
		// Variable-length calls use the forward family unless their keys are paged. A cache's true lengths
		// are on the device, and need not fill a tile.
		return (!in.Varlen || in.Paged) && in.PadK
	case SplitKVCombine:
		// It takes its padding from the split-KV instance, which never pads the head size alone.
		return in.LSE && (in.PadQ || !in.PadHead)
	case Backward:
		// Only the masked instance copes with a sequence that has no queries.
		return !in.Varlen || in.Mask
	default:
		return true
	}
}

func (in Instance) features() (count int) {
	for _, on := range []bool{in.Alibi, in.ScoreMod, in.Softcap, in.Dropout, in.Deterministic} {
		if on {
			count++
		}
	}
	return count
}

// splitsByHeadSize says whether the instances that pad the head size have a batch of their own.
func (in Instance) splitsByHeadSize() bool {
	return in.Family != Forward && in.Family != AppendKV && in.features() < 2
}

// Compiled says whether a reachable instance is built. Features multiply the instances, so with any
// of them only the general ones are, which serve every mask and length.
func (in Instance) Compiled() bool {
	isGeneral := (in.Mask || in.Family == BackwardConvert) && in.PadQ && in.PadK && (in.PadHead || in.splitsByHeadSize())
	return in.features() == 0 || isGeneral
}

// Batch returns the key of the batch that compiles the instance. The keys are those that
// rules/private/attention/keys.bzl computes.
//
// Light helper kernels join a batch of the family that they serve, to spare a parse of CK's
// headers. Features only ever add batches, so that batch is present whenever they are needed.
// Variable-length instances join their dense siblings: alone, so few would cost ten times as much.
func (in Instance) Batch() string {
	family := in.Family
	switch family {
	case SplitKVCombine:
		family = SplitKV
	case BackwardDot, BackwardConvert:
		family = Backward
	}
	key := fmt.Sprintf("%s_%s_d%d", family, in.DType, in.HeadDim)
	for _, part := range []struct {
		suffix  string
		present bool
	}{
		{"_padded", in.PadHead && in.splitsByHeadSize()},
		{"_alibi", in.Alibi},
		{"_scoremod", in.ScoreMod},
		{"_softcap", in.Softcap},
		{"_dropout", in.Dropout},
		{"_deterministic", in.Deterministic},
	} {
		if part.present {
			key += part.suffix
		}
	}
	return key
}

// WithScoreMod returns the instance that a score modifier makes of this one, if any.
func (in Instance) WithScoreMod() (Instance, bool) {
	serves := in.Alibi && in.Compiled() && (in.Family == Forward || in.Family == Backward)
	in.Name, in.Alibi, in.ScoreMod = strings.Replace(in.Name, "_alibi", "_scoremod", 1), false, true
	return in, serves
}

// HelperBatch returns the key of a second batch for the backward pass's helpers, or "". A library
// with a score modifier needs those, and none of the kernels in their first.
func (in Instance) HelperBatch() string {
	if !in.PadQ || (in.Family != BackwardDot && in.Family != BackwardConvert) {
		return ""
	}
	in.Deterministic = false
	return in.Batch() + "_helpers"
}

// Seeds says whether the instance goes into the precompiled header of its family, type and head
// size. These few use nearly every template that their siblings do.
func (in Instance) Seeds() bool {
	return in.Mask && in.PadQ && in.PadK && !in.Varlen && !in.Paged
}

// Launcher returns the symbol of the function that launches the instance.
func (in Instance) Launcher() string {
	return "launch_" + strings.ReplaceAll(in.Name, "-", "_")
}
