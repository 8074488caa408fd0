package checks

import (
	"flag"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	cdna = []string{"gfx90a", "gfx942"}
	rdna = []string{"gfx1100", "gfx1201"}
	gpus = slices.Concat(cdna, rdna)

	everyGPU = flag.Bool("every-gpu", false, "run each case on every GPU, and not on half of them")
)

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
	onEachOf(t, gpus, name, test)
}

func onEachOf(t *testing.T, gpus []string, name string, test func(t *testing.T, settings []string)) {
	for i, gpu := range gpus {
		// Each case keeps one GPU of each family.
		if !*everyGPU && len(gpus) == len(cdna)+len(rdna) && (i+int(crc32.ChecksumIEEE([]byte(name))))%2 == 0 {
			continue
		}
		t.Run(name+"/"+gpu, func(t *testing.T) {
			t.Parallel()
			test(t, []string{"RULES_ROCM_EMULATOR_ARCH=" + gpu})
		})
	}
}

// wideWave matches where a bug's expression names a thread as CDNA numbers it.
var wideWave = regexp.MustCompile(`wave \d(, lane \d+)?`)

func assertReported(t *testing.T, program string, bugs ...bug) {
	assertReportedOn(t, gpus, program, bugs...)
}

func assertReportedOn(t *testing.T, gpus []string, program string, bugs ...bug) {
	for _, b := range bugs {
		onEachOf(t, gpus, b.name, func(t *testing.T, settings []string) {
			o, report := emulate(t, settings, "./"+program, b.name), b.report
			if _, gpu, _ := strings.Cut(settings[0], "="); slices.Contains(rdna, gpu) {
				report = wideWave.ReplaceAllLiteralString(report, `wave \d, lane \d+`)
			}
			assert.Equal(t, []string{b.kind}, o.kinds, o.output)
			assert.Regexp(t, "(?s)"+report, o.output)
			assert.Equal(t, failureStatus, o.status, o.output)
		})
	}
}

func assertClean(t *testing.T, program string, cases ...string) {
	assertCleanOn(t, gpus, program, cases...)
}

// assertCleanOn runs the cases in one process, since starting the runtime takes longer than most of them.
func assertCleanOn(t *testing.T, gpus []string, program string, cases ...string) {
	onEachOf(t, gpus, "clean", func(t *testing.T, settings []string) {
		o := emulate(t, settings, append([]string{"./" + program}, cases...)...)
		assert.Empty(t, o.kinds, o.output)
		assert.Zero(t, o.status, o.output)
	})
}
