package runtime

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func emulate(args ...string) (string, error) {
	rocmctl := filepath.Join(os.Getenv("TEST_SRCDIR"), os.Getenv("ROCMCTL"))
	output, err := exec.Command(rocmctl, append([]string{"emulate"}, args...)...).CombinedOutput()
	return string(output), err
}

func TestAProgramLinkedAgainstTheRealRuntime(t *testing.T) {
	output, err := emulate("--", "./foreign")
	require.NoError(t, err, output)
	// Only gfx942 with xnack has code, and the loader has no complaint about symbol versions.
	assert.Equal(t, "144 on gfx942:sramecc+:xnack+\n", output)
}

func TestKernelsPrint(t *testing.T) {
	output, err := emulate("./foreign", "printf")
	require.NoError(t, err, output)
	assert.Contains(t, output, "lane 12 0.5\nlane 13 0.5\n144 on")
}

func TestAForkedChildMayExit(t *testing.T) {
	output, err := emulate("./foreign", "fork and exit")
	require.NoError(t, err, output)
	assert.Contains(t, output, "144 on")
}

func TestMistakes(t *testing.T) {
	with := func(setting string, args ...string) []string {
		return append([]string{"env", "RULES_ROCM_EMULATOR_" + setting, "./foreign"}, args...)
	}
	for _, mistake := range []struct {
		args   []string
		report string
	}{
		{[]string{"./foreign", "assert"}, `program.hip:\d+: .*\*value == 13.* failed(?s:.*)kernel: +Assert\(int\*\)`},
		{[]string{"./foreign", "endless"}, `endless loop(?s:.*)kernel: +Spin\(int volatile\*\)`},
		{[]string{"./foreign", "freed"}, `outside any allocation(?s:.*)kernel: +Square\(int\*\)`},
		{[]string{"./foreign", "freed managed"}, `outside any allocation`},
		{[]string{"./foreign", "past managed"}, `at offset 4 of a managed allocation \(7 bytes`},
		{[]string{"./foreign", "past registered"}, `at offset 0 of registered host memory \(3 bytes`},
		{[]string{"./foreign", "unawaited"}, `at offset 4 of a device allocation \(4 bytes`},
		{[]string{"./foreign", "ipc"}, `other processes or APIs are not emulated`},
		{[]string{"./foreign", "fork"}, `forked after its first use`},
		{with("DEVICES=2", "peer"), `device 1 has no access; enable peer access`},
		{with("BUDGET=100", "endless"), `budget of 100 instructions`},
		{with("DEVICES=9"), `RULES_ROCM_EMULATOR_DEVICES is "9"`},
		{[]string{"env", "ROCR_VISIBLE_DEVICES=1", "./foreign"}, `hides every device`},
		{with("ARCH=gfx90a,mi300"), `cannot emulate "mi300"`},
		{[]string{"--arch=gfx90a", "./foreign"}, `no code for gfx90a:sramecc\+:xnack- among \[gfx942:xnack\+\]`},
		{[]string{"--arch=gfx1030", "./foreign"}, `cannot emulate "gfx1030". Set RULES_ROCM_EMULATOR_ARCH to gfx9`},
		{[]string{"foreign"}, `give the program's path`},
		{nil, `name a command`},
	} {
		t.Run(strings.Join(mistake.args, " "), func(t *testing.T) {
			t.Parallel()
			output, err := emulate(mistake.args...)
			assert.Error(t, err, output)
			assert.Regexp(t, mistake.report, output)
		})
	}
}

func TestTheHostCannotTouchDeviceMemory(t *testing.T) {
	_, err := emulate("./foreign", "touch")
	assert.ErrorContains(t, err, "segmentation fault")
}
