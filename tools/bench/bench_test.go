package main

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/bench/internal/compare"
)

func TestSharedStepsRunOnceAndAreChargedInProportion(t *testing.T) {
	f := newFake(t, "ROOMY", "LARGER")
	var result sampleResult
	f.runJSON(&result, "--library=large", "--batch=fwd_bf16_d32,bwd_bf16_d32")
	require.ElementsMatch(t, []string{"fwd.pch", "bwd.pch", "host", "fwd_bf16_d32", "fwd_bf16_d32.bundle", "bwd_bf16_d32", "bwd_bf16_d32.bundle"}, f.compiled())

	cpu := map[string]float64{}
	for _, b := range result.Batches {
		for _, s := range b.Steps {
			cpu[s.Output] = s.CPUSeconds
		}
	}
	own := func(key string) float64 { return cpu["bazel-out/"+key] + cpu["bazel-out/"+key+".bundle"] }
	host, header := cpu["bazel-out/host"], cpu["bazel-out/fwd.pch"]
	forward, backward := own("fwd_bf16_d32")+header/3+host/4, own("bwd_bf16_d32")+cpu["bazel-out/bwd.pch"]+host/4
	upstreamForward, upstreamBackward := cpu["upstream/f1.o"], cpu["upstream/b1.o"]+cpu["upstream/b2.o"]
	require.InEpsilon(t, (upstreamForward+upstreamBackward)/(forward+backward), result.CPURatio, 1e-9)
	require.InEpsilon(t, forward+backward+header*2/3+host/2, result.OursUnshared.CPUSeconds, 1e-9)
	require.InEpsilon(t, (3*upstreamForward+upstreamBackward)/(3*forward+backward), *result.LibraryCPURatio, 1e-9)
	// Every output is a copy of one file: two bundles, and a host object or half of one.
	require.InDelta(t, 2.5/3*float64(result.OursUnshared.SizeBytes), result.Ours.SizeBytes, 2)
	require.Equal(t, compare.Counts{Compared: 6, SameCode: 6, LeftOut: 2}, result.Kernels)
}

func TestOnlyWorseOrUnmatchedKernelsFail(t *testing.T) {
	for _, c := range []struct {
		ours, upstream, failure string
		rows                    []string
	}{
		{"ROOMY", "TIGHT", "", []string{`pressed +gfx90a +differs .* 0/[1-9]`, `constant +gfx90a +same`, `operand +gfx90a +differs`}},
		{"ROOMY", "LARGER", "", []string{`unreachable +gfx90a +left out +-/\d`, `includes 1 more kernels, which we leave out`}},
		{"TIGHT", "ROOMY", "1 spill more, and 0 have", []string{`pressed +gfx90a +SPILLS MORE`}},
		{"LARGER", "ROOMY", "0 spill more, and 1 have no counterpart", []string{`unreachable +gfx90a +UNMATCHED`}},
	} {
		t.Run(c.ours+"_"+c.upstream, func(t *testing.T) {
			out, err := newFake(t, c.ours, c.upstream).run("--library=small")
			for _, row := range c.rows {
				require.Regexp(t, row, out)
			}
			if c.failure == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.failure)
				require.Equal(t, 1, exitStatus(err))
			}
		})
	}
}

func TestLibrariesShareCompilesButEachPaysForThem(t *testing.T) {
	f := newFake(t, "ROOMY", "ROOMY")
	var result costResult
	f.runJSON(&result, "cost", "--unit-runs=2", "small", "large")
	require.Len(t, f.compiled(), 2+1+4*2+2, "headers, host object, batches and links")
	small, large := result.Libraries[0], result.Libraries[1]
	require.Equal(t, []string{"HipBundle", "HipDevice", "HipHost", "HipPrecompile", "Link"}, slices.Sorted(maps.Keys(small.CPUSecondsByMnemonic)))
	require.Equal(t, small.CPUSecondsByMnemonic["HipHost"], large.CPUSecondsByMnemonic["HipHost"])
	require.Equal(t, 5, large.Instances)
	total := 0.0
	for _, seconds := range large.CPUSecondsByMnemonic {
		total += seconds
	}
	require.Len(t, result.UnitRuns, 2)
	require.InEpsilon(t, total/((result.UnitRuns[0]+result.UnitRuns[1])/2), large.Units, 1e-9)
}

func TestBadInputIsRefusedBeforeAnyCompile(t *testing.T) {
	f := newFake(t, "ROOMY", "ROOMY")
	f.writeJSON("bazel-out/small.bench_plan.json", object{"version": 2})
	for message, args := range map[string][]string{
		`large has no batch "fwd"`:                    {"--library=large", "--batch=fwd"},
		"give from 2 (one of each family) to 4 (all)": {"--library=large", "--batches=1"},
		"--unit-runs is 0":                            {"cost", "--unit-runs=0"},
		"--jobs is 0":                                 {"--jobs=0"},
		"for the commands of absent":                  {"cost", "large", "absent"},
		"has version 2, not 1":                        {"--library=small"},
	} {
		_, err := f.run(args...)
		require.ErrorContains(t, err, message)
		require.Equal(t, 2, exitStatus(err))
	}
	require.Empty(t, f.compiled())
}
