package reports

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFlagsChooseFindings(t *testing.T) {
	for flag, findings := range map[string]int{
		"--checks=":                                          2,
		"--checks=none":                                      0,
		"--checks=-lds_race":                                 1,
		"--checks=none, +lds_race,":                          1,
		"--suppress=lds_race:shapes::Shift":                  1,
		"--suppress=lds_race:shapes::Shift<int>":             1,
		"--suppress=lds_race:void shapes::Shift<int>(int *)": 1,
		"--suppress=lds_race:*Shift*;memory_race:Total":      0,
		"--suppress=lds_race:shapes::Shift<float>":           2,
		"--suppress=lds_race:shapes::Shif":                   2,
		"--suppress=memory_race:shapes::Shift":               2,
	} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			o := emulate(t, flag, "./bugs", "shift", "total")
			assert.Equal(t, findings, o.findings(), o.output)
			assert.Equal(t, findings == 0, o.status == 0, o.output)
		})
	}
}

func TestBadSettingsStopTheCommandFromStarting(t *testing.T) {
	for flag, message := range map[string]string{
		"--checks=leak":      "Write +leak to turn that check on",
		"--checks=-races":    "one of lds_race, memory_race",
		"--suppress=Shift":   "KIND:KERNEL",
		"--suppress=sync:  ": "KIND:KERNEL",
	} {
		o := emulate(t, flag, "echo", "started")
		assert.Contains(t, o.output, message)
		assert.NotContains(t, o.output, "started")
		assert.NotZero(t, o.status)
	}
}

func TestARulesSettings(t *testing.T) {
	type example struct{ variable, output, warnings string }
	const unused = `the suppression "lds_race:Gone<'$x', int>" matched nothing`
	each(t, map[string]example{
		"whole":   {"TEST_TOTAL_SHARDS=", unused + ". Remove it", unused + ". Remove it, or correct the kernel's name.\n"},
		"shard":   {"TEST_TOTAL_SHARDS=2", unused + " in this part", ""},
		"filter":  {"TESTBRIDGE_TEST_ONLY=A.B", unused + " in this part", ""},
		"all off": {"RULES_ROCM_EMULATOR_CHECKS=none", "went on", ""},
	}, func(t *testing.T, e example) {
		path := filepath.Join(t.TempDir(), "warnings")
		require.NoError(t, os.WriteFile(path, nil, 0o644))
		o := run(t, []string{e.variable, "TEST_WARNINGS_OUTPUT_FILE=" + path}, "./suppressed", "shift", "total")
		assert.Zero(t, o.status, o.output)
		assert.Contains(t, o.output, e.output)
		assert.NotContains(t, o.output, "Shift")
		warnings, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, e.warnings, string(warnings))
	})
}

func TestASuppressionMayMatchInAnyProcess(t *testing.T) {
	o := emulate(t, "--suppress=memory_race:Total", "sh", "-c", "./bugs total && ./bugs 9")
	assert.Equal(t, outcome{output: "went on\nwent on\n"}, o)
}
