package reports

import (
	"bufio"
	"encoding/xml"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFindingFailsTheCommandHoweverItEnds(t *testing.T) {
	each(t, map[string][]string{
		"return":        {"./bugs", "shift"},
		"raw exit":      {"./bugs", "shift", "exit raw"},
		"ignored child": {"sh", "-c", "./bugs shift; ./bugs shift >/dev/null; true"},
		"hidden output": {"sh", "-c", "./bugs shift >/dev/null 2>&1; true"},
		"nested":        {"sh", "-c", "./unsuppressed shift; true"},
	}, func(t *testing.T, words []string) {
		o := emulate(t, words...)
		assert.Equal(t, failed, o.status.ExitStatus(), o.output)
		assert.Contains(t, o.output, line(t, "peek.h", "peek"))
		assert.Contains(t, o.output, "1 finding in all")
	})
}

func TestAChildGoesOnAndHasItsOwnStatus(t *testing.T) {
	o := emulate(t, "sh", "-c", "RULES_ROCM_EMULATOR_JOURNAL= ./bugs shift; echo status $?")
	assert.Contains(t, o.output, "went on\nstatus 70\n")
	assert.Zero(t, o.status)
}

func TestAChildMayBeMeantToFault(t *testing.T) {
	assert.Zero(t, emulate(t, "sh", "-c", "! ./bugs overrun").status)
}

func TestStatusesAndSignalsPassThrough(t *testing.T) {
	assert.Equal(t, 3, emulate(t, "sh", "-c", "exit 3").status.ExitStatus())
	assert.Equal(t, syscall.SIGSEGV, emulate(t, "./bugs", "shift", "crash").status.Signal())

	cmd := command(nil, rocmctl, "emulate", "sh", "-c", "trap 'exit 4' TERM; echo ready; while :; do sleep 0.05; done")
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	require.True(t, bufio.NewScanner(output).Scan())
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	assert.EqualError(t, cmd.Wait(), "exit status 4")
}

type junit struct {
	Failures int `xml:"failures,attr"`
	Cases    []struct {
		Name     string   `xml:"name,attr"`
		Failures []string `xml:"failure"`
	} `xml:"testsuite>testcase"`
}

// runForXML starts with a file that a framework has written, if that is not empty.
func runForXML(t *testing.T, written string, words ...string) (o outcome, result junit) {
	path := filepath.Join(t.TempDir(), "test.xml")
	require.NoError(t, os.WriteFile(path, []byte(written), 0o644))
	o = run(t, []string{"XML_OUTPUT_FILE=" + path}, words...)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(text, &result), o.output)
	return o, result
}

func TestGoogletestFailsTheCase(t *testing.T) {
	o, result := runForXML(t, "", "./cases")
	assert.Equal(t, failed, o.status.ExitStatus())
	assert.Equal(t, 1, o.findings(), o.output)
	assert.Regexp(t, `(?s)in the test case Kernels.Racy\n.*FAILED  \] Kernels.Racy.*OK \] Kernels.Innocent`, o.output)
	assert.Equal(t, 1, result.Failures)
	require.Len(t, result.Cases, 2)
	assert.Regexp(t, `(?s)memory_race: .*cases.hip:6 in Claim`, result.Cases[0].Failures[0])
	assert.Empty(t, result.Cases[1].Failures)
}

func TestReportsReachTheXML(t *testing.T) {
	const pytest = `<testsuite name="pytest" failures="0" tests="1"><testcase name="test_a&lt;b&gt;"/></testsuite>`
	type example struct {
		written, step string
		cases         []string
	}
	each(t, map[string]example{
		"finding":   {"", "shift", []string{"lds_race 1"}},
		"fault":     {"", "overrun", []string{"fault 1"}},
		"cut short": {"<testsuites><testsu", "shift", []string{"lds_race 1"}},
		"pytest":    {`<?xml version="1.0" encoding="utf-8"?><testsuites>` + pytest + "</testsuites>", "shift", []string{"test_a<b>", "lds_race 1"}},
		"one suite": {pytest, "shift", []string{"test_a<b>", "lds_race 1"}},
	}, func(t *testing.T, e example) {
		o, result := runForXML(t, e.written, "./unsuppressed", e.step)
		var names []string
		for _, c := range result.Cases {
			names = append(names, c.Name)
		}
		require.Equal(t, e.cases, names)
		failure := result.Cases[len(names)-1].Failures[0]
		assert.Contains(t, failure, "testdata/bugs.hip:")
		assert.Contains(t, o.output, failure)
	})
}
