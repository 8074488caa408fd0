package checks

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMissingWaitsOnRDNA(t *testing.T) {
	assertReportedOn(t, rdna, "radeon",
		bug{"load then store", "wait", `is read before an s_wait(cnt vm|_load)cnt.*LoadThenStore<1>`},
		bug{"products", "hazard", `v_wmma_f16_16x16x16_f16 reads.*Put v_nop between`},
	)
	assertReportedOn(t, []string{"gfx1100"}, "radeon", bug{"exponential", "hazard", `after v_exp_f32.*Put s_waitcnt_depctr 0xfff`})
	assertReportedOn(t, []string{"gfx1201"}, "radeon",
		bug{"scalar", "wait", `Put s_wait_kmcnt 0 between`},
		bug{"split barrier", "lds_race", `SplitBarrier<false>`},
	)
}

func TestWhatOnlyOneGenerationOfRDNAMinds(t *testing.T) {
	assertCleanOn(t, []string{"gfx1100"}, "radeon", "ok*", "scalar", "split barrier", "no signal")
	assertCleanOn(t, []string{"gfx1201"}, "radeon", "ok*", "exponential")
}

func TestAWaitAtABarrierThatWasNotSignalled(t *testing.T) {
	o := emulate(t, []string{"RULES_ROCM_EMULATOR_ARCH=gfx1201"}, "./radeon", "no signal")
	assert.Contains(t, o.output, "Put s_barrier_signal -1 before the wait")
	assert.Equal(t, failureStatus, o.status)
}

func TestARunOnEachGPUStopsAtTheFirstThatFails(t *testing.T) {
	o := emulate(t, []string{"RULES_ROCM_EMULATOR_ARCH=each"}, "./radeon", "no signal")
	assert.Regexp(t, `(?s)running on gfx1100\n[^\n]*running on gfx1201\n.*it has failed on gfx1201`, o.output)
	assert.Equal(t, failureStatus, o.status)
}
