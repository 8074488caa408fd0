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
	default:
		// Only the masked instance copes with a sequence that has no queries.
		return !in.Varlen || in.Mask
	}
}

func (in Instance) hasFeature() bool {
	return in.Alibi || in.ScoreMod || in.Softcap || in.Dropout
}

// splitsByHeadSize says whether the instances that pad the head size have a batch of their own.
func (in Instance) splitsByHeadSize() bool {
	return in.Family == Backward && !in.hasFeature()
}

// isGeneral says whether the instance serves every mask, length and head size of its tile.
func (in Instance) isGeneral() bool {
	return in.Mask && in.PadQ && in.PadK && in.PadHead
}

// Compiled says whether a reachable instance is built. If not, a more general one serves its calls.
func (in Instance) Compiled() bool {
	if in.hasFeature() || in.PadHead && in.Family != Forward {
		return in.isGeneral()
	}
	if in.Family != Backward && in.HeadDim == 256 {
		return in.PadHead // With wide_padding.patch its loop is about as short as its siblings'.
	}
	return in.PadQ || in.Family != SplitKV // Padding the queries adds nothing to its loop.
}

// Batch returns the key of the batch that compiles the instance. The keys are those that
// rules/private/attention/keys.bzl computes.
//
// Variable-length instances join their dense siblings: alone, so few would cost ten times as much.
func (in Instance) Batch() string {
	key := fmt.Sprintf("%s_%s_d%d", in.Family, in.DType, in.HeadDim)
	for _, part := range []struct {
		suffix  string
		present bool
	}{
		{"_padded", in.PadHead && in.splitsByHeadSize()},
		{"_alibi", in.Alibi},
		{"_scoremod", in.ScoreMod},
		{"_softcap", in.Softcap},
		{"_dropout", in.Dropout},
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

// Seeds says whether the instance goes into the precompiled header of its family, type and head
// size. These few use nearly every template that their siblings do.
func (in Instance) Seeds() bool {
	return in.isGeneral() && !in.Varlen && !in.Paged
}

// Gathers says whether the instance is built to look up the page of each key, so that it serves any page size.
func (in Instance) Gathers() bool {
	return in.Paged && in.isGeneral()
}

// Launcher returns the symbol of the function that launches the instance.
func (in Instance) Launcher() string {
	return "launch_" + strings.ReplaceAll(in.Name, "-", "_")
}
