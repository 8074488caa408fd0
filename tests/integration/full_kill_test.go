package integration

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	hipCompileStart = regexp.MustCompile(`^SUBCOMMAND: .*mnemonic: HipCompile`)
	parentLine      = regexp.MustCompile(`(?m)^PPid:\s+(\d+)$`)
)

// runsClang tells whether a compiler is running below a process.
func runsClang(ancestor int) bool {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if command, _ := os.ReadFile(process + "/cmdline"); !bytes.Contains(command, []byte("/bin/clang\x00")) || !bytes.Contains(command, []byte("--argv0")) {
			continue
		}
		for {
			status, _ := os.ReadFile(process + "/status")
			parent := parentLine.FindSubmatch(status)
			if parent == nil {
				break
			}
			if process = "/proc/" + string(parent[1]); process == fmt.Sprint("/proc/", ancestor) {
				return true
			}
		}
	}
	return false
}

// breakBuild starts a clean build, and calls kill once one HIP compile is stored and the next is
// running below the victim.
func (m *module) breakBuild(t *testing.T, flags []string, victim int, kill func()) {
	command := m.command(m.buildArgs(append(flags, "--jobs=1", "--subcommands")...)...)
	messages, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	var output strings.Builder
	compiles, killed := 0, false
	lines := bufio.NewScanner(messages)
	for lines.Buffer(nil, 1<<24); lines.Scan(); {
		output.WriteString(lines.Text() + "\n")
		if hipCompileStart.MatchString(lines.Text()) {
			if compiles++; compiles == 2 {
				if killed = assert.Eventually(t, func() bool { return runsClang(victim) }, 5*time.Minute, 20*time.Millisecond); killed {
					kill()
				}
			}
		}
	}
	err = command.Wait()
	require.True(t, killed, "the targets need two HIP compiles:\n%s", &output)
	require.Error(t, err, "the build outlived the kill:\n%s", &output)
}

// assertRecovers builds on what the broken build left, and then from what its cache holds.
func (m *module) assertRecovers(t *testing.T, flags []string, want build) {
	resumed := m.build(t, flags...)
	assert.NotEmpty(t, resumed.spawns)
	assert.Equal(t, want.sha256, resumed.sha256)

	m.clean(t)
	fetched := m.build(t, flags...)
	runners := fetched.runners()
	assert.Regexp(t, "HipCompile", append(runners["disk cache hit"], runners["remote cache hit"]...))
	assert.Equal(t, want.sha256, fetched.sha256)
}

func (m *module) serverPID(t *testing.T) int {
	text, err := os.ReadFile(filepath.Join(m.outputBase, "server/server.pid.txt"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(t, err)
	return pid
}

func TestKilledBuild(t *testing.T) {
	m := openCheckout(t)
	m.clean(t)
	want := m.build(t)
	killBazel := func(t *testing.T, flags []string) {
		m.clean(t)
		pid := m.serverPID(t)
		m.breakBuild(t, flags, pid, func() { assert.NoError(t, syscall.Kill(pid, syscall.SIGKILL)) })
		m.assertRecovers(t, flags, want)
	}

	t.Run("Bazel, with a disk cache", func(t *testing.T) {
		killBazel(t, []string{"--disk_cache=" + scratchDir(t)})
	})
	t.Run("Bazel, with a shared cache", func(t *testing.T) {
		killBazel(t, startBuildBox(t, scratchDir(t)).cacheFlags())
	})
	t.Run("the remote server", func(t *testing.T) {
		storage := scratchDir(t)
		server := startBuildBox(t, storage)
		m.clean(t)
		m.breakBuild(t, server.executionFlags(), server.pid, server.kill)
		m.assertRecovers(t, startBuildBox(t, storage).executionFlags(), want)
	})
}
