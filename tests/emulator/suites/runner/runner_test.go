package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each of its cases does what its name says.
const plainProgram = `
[ $# = 0 ] && echo "$CASES"
status=0
for name; do
  case $name in
    pass*) echo "PASSED $name" ;;
    wrong*) echo "off by 3"; echo "FAILED $name"; status=1 ;;
    fault*) echo "read past the end" >&2; exit 70 ;;
    quit*) exit 0 ;;
    hang*) exec sleep 600 ;;
    racy*) printf "rules_rocm emulator: lds_race: Two waves\n  kernel: Scan\nPASSED $name\n"; trap 'echo "1 finding in all. "' EXIT; status=70 ;;
    late*) echo "PASSED $name"; status=70 ;;
  esac
done
exit $status`

func entry(cases, output string) string {
	return fmt.Sprintf("Suites: other this\nCases: %s\nOutput: %s\nCause: A cause\n  of two lines.\n\n", cases, output)
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct{ cases, known, flag, prints, problem string }{
		"all pass":              {cases: "pass1 pass2", prints: "2 passed of 2 run"},
		"a wrong result":        {cases: "pass wrong", prints: "off by 3", problem: "wrong failed"},
		"goes on after faults":  {cases: "fault1 pass1 fault2 pass2", prints: "2 passed of 4 run", problem: "fault1 failed\n  fault2 failed"},
		"quits with status 0":   {cases: "quit pass", prints: "1 passed of 2 run", problem: "quit failed"},
		"a fault at the end":    {cases: "pass late", prints: "exit status 70", problem: "late failed"},
		"hidden by a known one": {cases: "pass wrong late", known: entry("wrong", "off by"), problem: "late failed"},
		"a hang":                {cases: "hang", flag: "-patience=10ms", prints: "Stopped after", problem: "hang failed"},
		"known failures":        {cases: "fault pass wrong", known: entry("fault", "past the end") + entry("wrong", "off by"), prints: "A cause of two lines."},
		"a known one passes":    {cases: "pass", known: entry("pass", "."), problem: "did not fail"},
		"another failure":       {cases: "pass wrong", known: entry("wrong", "past the end"), problem: "in another way"},
		"a stale entry":         {cases: "pass", known: entry("fault", "."), problem: "matches no case"},
		"another suite's entry": {cases: "pass fault", known: entry("fault", "."), flag: "-suite=third", problem: "fault failed"},
		"a finding":             {cases: "racy pass", prints: "kernel: Scan", problem: "racy has a finding that is not known"},
		"a known finding":       {cases: "racy pass", known: "Suites: this\nFinding: lds_race.*Scan\nCause: No barrier.\n", prints: "2 passed of 2 run"},
		"a stale finding":       {cases: "pass", known: "Suites: this\nFinding: Scan\nCause: No barrier.\n", problem: "matches no case"},
		"no cause":              {cases: "pass", known: "Suites: this\nCases: a\nOutput: b\n", problem: "one Cause field"},
		"no cases":              {problem: "no case passed"},
		"an empty sample":       {cases: "pass", flag: "-take=0:", problem: "no case passed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CASES", c.cases)
			known := filepath.Join(t.TempDir(), "known")
			require.NoError(t, os.WriteFile(known, []byte(c.known), 0o644))
			var out strings.Builder
			err := runSuite(slices.Concat([]string{"-suite=this", "-format=plain", "-known-failures=" + known},
				strings.Fields(c.flag), []string{"sh", "-c", plainProgram, "program"}), &out)
			assert.Contains(t, out.String(), c.prints)
			if c.problem == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, c.problem)
			}
		})
	}
}

func TestSampleIsByHashWithinEachGroup(t *testing.T) {
	var r rules
	require.NoError(t, r.add("0:huge"))
	require.NoError(t, r.add("2:Sort"))
	cases := []string{"Sort/0.Keys", "Sort/0.Pairs", "Sort/1.Keys", "Sort/2.Keys", "Sort/3.Keys", "Sort/0.huge", "Scan.Sum"}
	assert.Equal(t, []string{"Sort/0.Pairs", "Sort/1.Keys", "Sort/2.Keys", "Scan.Sum"}, r.sample(cases, formats["gtest"].group))
}

func TestFormats(t *testing.T) {
	assert.Equal(t, []string{"Sort/0.Keys", "All/Scan.Sum/1"}, enabledGoogleTests(
		"Running main()\nSort/0.  # TypeParam = int\n  Keys\n  DISABLED_Pairs\nAll/Scan.\n  Sum/1  # GetParam() = 4\n"))
	assert.Equal(t, []string{"ADD(ne=[1,2])"}, supportedOperations(
		`"ROCm0","ADD","ne=[1,2]","support","1"`+"\n"+`"ROCm0","ADD","ne=[3,4]","support","0"`+"\n"))

	for _, c := range []struct {
		format, line, name string
		outcome            outcome
	}{
		{"gtest", "[       OK ] Sort/0.Keys (3 ms)", "Sort/0.Keys", passed},
		{"gtest", "[  FAILED  ] Sort/0.Keys, where TypeParam = int (3 ms)", "Sort/0.Keys", failed},
		{"gtest", "[  FAILED  ] Sort/0.Keys, where TypeParam = int", "", ""},
		{"gtest", "[  SKIPPED ] Sort/0.Keys (0 ms)", "Sort/0.Keys", skipped},
		{"ggml", "  ADD(ne=[1,2]): \x1b[1;32mOK\x1b[0m", "ADD(ne=[1,2])", passed},
		{"ggml", "[ADD] ERR = 0.5 > 0.1   ADD(ne=[1,2]): \x1b[1;31mFAIL\x1b[0m", "ADD(ne=[1,2])", failed},
		{"pytest", "failed a_test.py::test_sum[1]", "a_test.py::test_sum[1]", failed},
	} {
		name, outcome, _ := formats[c.format].parseReport(c.line)
		assert.Equal(t, c.name, name, c.line)
		assert.Equal(t, c.outcome, outcome, c.line)
	}
}

// An entry for a suite that is gone would never be checked.
func TestKnownFailuresNameSuitesThatExist(t *testing.T) {
	known, err := readKnownFailures("../known_failures.txt")
	require.NoError(t, err)
	listed, err := os.ReadFile("../names.txt")
	require.NoError(t, err)
	suites := strings.Fields(string(listed))
	for _, entry := range known {
		for _, suite := range entry.suites {
			assert.True(t, slices.ContainsFunc(suites, func(name string) bool {
				matches, _ := path.Match(suite, name)
				return matches
			}), suite)
		}
	}
}
