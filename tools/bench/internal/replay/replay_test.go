package replay

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func shell(script, output string, generated ...string) *Action {
	return &Action{Mnemonic: "Shell", Argv: []string{"/bin/sh", "-c", script}, Outputs: []string{output}, Generated: generated}
}

// run returns the runner and each action's usage. The workspace has the programs `show` and `hidden`.
func run(t *testing.T, actions ...*Action) (*Runner, map[string]Usage, error) {
	workspace, usage := t.TempDir(), map[string]Usage{}
	for _, name := range []string{"show", "hidden"} {
		require.NoError(t, os.WriteFile(filepath.Join(workspace, name), []byte("#!/bin/sh\ncat \"${1#@}\" >out"), 0o755))
	}
	r := &Runner{Scratch: t.TempDir(), Jobs: 2, Locate: func(path string) string { return filepath.Join(workspace, path) }}
	return r, usage, r.Run(t.Context(), actions, func(a *Action, u Usage) error {
		usage[a.ID()] = u
		return nil
	})
}

func requireOutput(t *testing.T, r *Runner, output, want string) {
	data, err := os.ReadFile(r.Output(output))
	require.NoError(t, err)
	require.Equal(t, want, string(data))
}

func TestAnActionSeesOnlyItsInputsAndEnvironment(t *testing.T) {
	t.Setenv("OUTSIDE", "leaked")
	last := shell(`echo * $(cat tree/file) "$INSIDE$OUTSIDE" >out`, "out", "tree/")
	last.Sources, last.Env = []string{"show"}, map[string]string{"INSIDE": "set"}
	r, _, err := run(t, last, shell("echo made >tree/file; echo >undeclared", "tree/"))
	require.NoError(t, err)
	requireOutput(t, r, "out", "show tree made set\n")
}

func TestAParameterFileHasOneArgumentALine(t *testing.T) {
	r, _, err := run(t, &Action{Argv: []string{"./show", "-c", `"a b"`}, ParameterFile: true, Sources: []string{"show"}, Outputs: []string{"out"}})
	require.NoError(t, err)
	requireOutput(t, r, "out", "-c\n\"a b\"\n")
}

func TestUsageIncludesChildren(t *testing.T) {
	_, usage, err := run(t, shell("dd if=/dev/zero of=/dev/null bs=100M count=1; echo >out", "out"))
	require.NoError(t, err)
	require.Greater(t, usage["out"].PeakBytes, int64(100<<20))
	require.Less(t, usage["out"].PeakBytes, int64(1<<30))
	require.Positive(t, usage["out"].CPUSeconds)
}

func TestAFailureKillsWhatRunsAndStartsNoMore(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	_, usage, err := run(t,
		shell("sleep 1000 & echo $! >"+pidFile+"; wait", "slow"),
		shell("until [ -s "+pidFile+" ]; do sleep 0.01; done; echo the cause >&2; exit 3", "broken"),
		shell("echo >later", "later"))
	require.EqualError(t, err, "Shell broken: exit status 3\nthe cause\n")
	require.Empty(t, usage)
	pid, err := os.ReadFile(pidFile)
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		status, err := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/stat")
		return err != nil || strings.Contains(string(status), ") Z ")
	}, time.Minute, 10*time.Millisecond)
}

func TestActionsThatCannotFinishAreErrors(t *testing.T) {
	_, _, err := run(t, shell("true", "out"))
	require.ErrorContains(t, err, "Shell out: an output is missing")
	_, _, err = run(t, shell("true", "a", "b"), shell("true", "b", "a"))
	require.EqualError(t, err, "a waits for inputs that are never made: b")
}
