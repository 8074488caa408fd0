package reports

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

const failed = 70

var rocmctl = filepath.Join(os.Getenv("TEST_SRCDIR"), os.Getenv("ROCMCTL"))

type outcome struct {
	output string
	status syscall.WaitStatus
}

var findingStart = regexp.MustCompile(`(?m)^rules_rocm emulator: \w+: `)

func (o outcome) findings() int { return len(findingStart.FindAllString(o.output, -1)) }

// command keeps a program from the files through which this test talks to Bazel.
func command(variables []string, words ...string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return regexp.MustCompile(`^(XML_OUTPUT|COVERAGE_DIR|TESTBRIDGE|G?TEST_(PREMATURE|WARNINGS|TOTAL|SHARD))`).MatchString(variable)
	}), variables...)
	return cmd
}

func run(t *testing.T, variables []string, words ...string) outcome {
	cmd := command(variables, words...)
	output, err := cmd.CombinedOutput()
	require.NotNil(t, cmd.ProcessState, err)
	return outcome{string(output), cmd.ProcessState.Sys().(syscall.WaitStatus)}
}

func emulate(t *testing.T, words ...string) outcome {
	return run(t, nil, append([]string{rocmctl, "emulate"}, words...)...)
}

// line returns FILE:LINE, from the workspace, of the line that ends in a comment.
func line(t *testing.T, file, comment string) string {
	text, err := os.ReadFile("testdata/" + file)
	require.NoError(t, err)
	before, _, found := strings.Cut(string(text), "  // "+comment+"\n")
	require.True(t, found, comment)
	return fmt.Sprintf("tests/emulator/reports/testdata/%s:%d", file, strings.Count(before, "\n")+1)
}

func each[T any](t *testing.T, cases map[string]T, test func(*testing.T, T)) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}
