package integration

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// mustExec runs a program of the host, with more variables, and returns its standard output.
func mustExec(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	var complaint strings.Builder
	command.Dir, command.Env, command.Stderr = "/", append((&module{}).command().Env, env...), &complaint
	output, err := command.Output()
	require.NoError(t, err, "%s%s", output, &complaint)
	return strings.TrimSpace(string(output))
}
