package checks

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var gpus = []string{"gfx90a", "gfx942"}

const failureStatus = 70

type outcome struct {
	output string
	status int
	kinds  []string // of the reports
}

var reportStart = regexp.MustCompile(`(?m)^rules_rocm emulator: (\w+): `)

// emulate runs a command. Settings are variables of the environment, as NAME=VALUE.
func emulate(t *testing.T, settings []string, command ...string) outcome {
	cmd := exec.Command(filepath.Join(os.Getenv("TEST_SRCDIR"), os.Getenv("EMULATOR")), command...)
	cmd.Env = append(append(os.Environ(), "XML_OUTPUT_FILE="), settings...)
	output, err := cmd.CombinedOutput()
	require.NotNil(t, cmd.ProcessState, err)
	o := outcome{output: string(output), status: cmd.ProcessState.ExitCode()}
	for _, match := range reportStart.FindAllStringSubmatch(o.output, -1) {
		o.kinds = append(o.kinds, match[1])
	}
	return o
}

// bug is a case of a program that gives one report.
type bug struct {
	name, kind string
	report     string // a regular expression, in which a dot also matches a line's end
}

func onEachGPU(t *testing.T, name string, test func(t *testing.T, settings []string)) {
	for _, gpu := range gpus {
		t.Run(name+"/"+gpu, func(t *testing.T) {
			t.Parallel()
			test(t, []string{"RULES_ROCM_EMULATOR_ARCH=" + gpu})
		})
	}
}

func assertReported(t *testing.T, program string, bugs ...bug) {
	for _, b := range bugs {
		onEachGPU(t, b.name, func(t *testing.T, settings []string) {
			o := emulate(t, settings, "./"+program, b.name)
			assert.Equal(t, []string{b.kind}, o.kinds, o.output)
			assert.Regexp(t, "(?s)"+b.report, o.output)
			assert.Equal(t, failureStatus, o.status, o.output)
		})
	}
}

// assertClean runs the cases in one process, since starting the runtime takes longer than most of them.
func assertClean(t *testing.T, program string, cases ...string) {
	onEachGPU(t, "clean", func(t *testing.T, settings []string) {
		o := emulate(t, settings, append([]string{"./" + program}, cases...)...)
		assert.Empty(t, o.kinds, o.output)
		assert.Zero(t, o.status, o.output)
	})
}
