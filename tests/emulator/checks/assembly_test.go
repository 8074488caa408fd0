package checks

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMissingWaitsInInlineAssembly(t *testing.T) {
	assertReportedOn(t, cdna, "assembly",
		bug{"read", "wait", `is read before an s_waitcnt vmcnt.*Load<false>.*assembly.hip:11.*assembly.hip:9.*s_waitcnt vmcnt\(0\)`},
		bug{"write", "wait", `is written before an s_waitcnt vmcnt.*assembly.hip:19.*assembly.hip:17`},
		bug{"shift", "hazard", `uses DPP on.*needs 2 wait states.*assembly.hip:26.*s_nop 0`},
		bug{"multiply", "hazard", `v_add_f32 reads v\d+ too soon after v_mfma.*assembly.hip:37.*assembly.hip:35`},
	)
}

func TestInlineAssemblyThatWaits(t *testing.T) { assertCleanOn(t, cdna, "assembly", "ok*") }

func TestAHazardOfOneGPU(t *testing.T) {
	for gpu, kinds := range map[string][]string{"gfx90a": nil, "gfx942": {"hazard"}} {
		o := emulate(t, []string{"RULES_ROCM_EMULATOR_ARCH=" + gpu}, "./assembly", "exponential")
		assert.Equal(t, kinds, o.kinds, o.output)
	}
}

func TestWaitsAndHazardsCanBeTurnedOff(t *testing.T) {
	o := emulate(t, []string{"RULES_ROCM_EMULATOR_CHECKS=-wait,-hazard"}, "./assembly", "read", "shift")
	assert.Zero(t, o.status, o.output)
}
