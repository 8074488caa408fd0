package main

import (
	"errors"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/go/hip"
)

// No size is a multiple of a tile, so that the plain kernels' edges are compared too.
var oddShape = shape{batch: 2, heads: 1, length: 19}

func assertTable(t *testing.T, output, unit, figure string) {
	t.Helper()
	cells := ` +` + figure + ` +` + figure + `\n`
	assert.Regexp(t, unit+` +flash +plain\nforward`+cells+`backward`+cells+`decoding`+cells, output)
	assert.Regexp(t, `(?s)forward +fmha_fwd_d128_bf16.*backward +fmha_bwd_d128_bf16.*decoding +fmha_fwd_splitkv_d128_bf16`, output)
}

const speed = `[0-9.]*[1-9][0-9.e+-]*`

func TestOnlyAGPUGivesASpeed(t *testing.T) {
	var output strings.Builder
	require.NoError(t, run(&output, shape{batch: 1, heads: 2, length: 32}, ""))
	if strings.Contains(output.String(), "rules_rocm emulator") {
		assertTable(t, output.String(), "wave instructions", `[1-9][0-9]{2,}`)
		assert.NotContains(t, output.String(), "FLOP")
	} else {
		assertTable(t, output.String(), "TFLOP/s", speed)
	}
}

func TestEventsTimeEveryPass(t *testing.T) {
	var output strings.Builder
	stream := hip.Device(0).DefaultStream()
	require.NoError(t, report(&output, stream, oddShape, eventTimer(stream, time.Nanosecond)))
	assertTable(t, output.String(), "TFLOP/s", speed)
}

func TestAnotherLibraryIsMeasuredBeside(t *testing.T) {
	var output strings.Builder
	require.NoError(t, run(&output, oddShape, "../../tests/attention/score_mod/libdecay.so"))
	figures := regexp.MustCompile(`flash +libdecay.so\nforward +(\S+) +(\S+)\nbackward +(\S+) +(\S+)\n`).FindStringSubmatch(output.String())
	require.NotNil(t, figures, output.String())
	assert.NotEqual(t, figures[1], figures[2])
	assert.NotEqual(t, figures[3], figures[4])
	assert.ErrorContains(t, run(&output, oddShape, "absent.so"), "name its .so file")
}

func TestTheBuildWithUpstreamsFlagsIsMeasuredToo(t *testing.T) {
	t.Setenv("UPSTREAM_FLAGS_LIBRARY", os.Getenv("TEST_WORKSPACE")+"/kernels/libfa2_test_gfx90a.so")
	var output strings.Builder
	require.NoError(t, run(&output, oddShape, ""))
	assert.Regexp(t, `(?s)decoding.*upstream's flags:\n.*flash +libfa2_test_gfx90a.so\nforward`, output.String())
}

// idle runs nothing, which leaves the outputs as they are.
type idle struct{ counter }

func (idle) measure(func() error, float64) (string, error) { return "0", nil }

func TestDifferentResultsAreAnError(t *testing.T) {
	p := newProblem(hip.Device(0).DefaultStream(), oddShape, 1)
	defer p.free()
	decoding := p.decodingPasses()[0]
	require.NoError(t, errors.Join(p.err, decoding.plain(), p.flash.out.Clear()))
	p.measure(decoding, idle{})
	assert.ErrorContains(t, p.err, "decoding: out: flash and plain attention differ")

	nan := []flashattn.BFloat16{flashattn.NewBFloat16(float32(math.NaN()))}
	assert.Error(t, agree(nan, nan))
}

func TestSpeedIsOfTheMedianSample(t *testing.T) {
	// A call takes 1 ms, but for the first, which loads code, and for one disturbed sample.
	var batches []int
	clock := timer{minSample: 3 * time.Millisecond, timeCalls: func(_ func() error, calls int) (time.Duration, error) {
		batches = append(batches, calls)
		if len(batches) == 1 || len(batches) == 6 {
			return time.Second, nil
		}
		return time.Duration(calls) * time.Millisecond, nil
	}}
	p := problem{shape: gpuShape, queries: gpuShape.length}
	figure, err := clock.measure(nil, p.flops(2))
	require.NoError(t, err)
	assert.Equal(t, "137.4", figure) // 4 * 4 * 16 * 2048 * 2048 * 128 operations in 1 ms.
	assert.Equal(t, []int{1, 1, 2, 4, 4, 4, 4, 4}, batches)
}

func TestAStoppedClockIsAnError(t *testing.T) {
	clock := timer{minSample: time.Millisecond, timeCalls: func(func() error, int) (time.Duration, error) { return 0, nil }}
	_, err := clock.measure(nil, 1)
	assert.ErrorContains(t, err, "do not measure time")
}

func TestBadShapesAreRefused(t *testing.T) {
	for _, s := range []shape{{-1, 1, 1}, {1, 1, 1 << 16}, {256, 256, 1}, {255, 255, 1024}, {1 << 32, 1 << 32, 1}} {
		assert.ErrorContains(t, run(&strings.Builder{}, s, ""), "must be from 1 to")
	}
}
