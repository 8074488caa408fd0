package integration

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The second build is the README's command, in Bazel's default output base. Its only flags ask for logs.
func TestSecondCheckoutCompilesNothing(t *testing.T) {
	first := openCheckout(t)
	first.clean(t)
	want := first.build(t)

	second := &module{dir: filepath.Join(scratchDir(t), "another_checkout")}
	output, err := exec.Command("sh", "-ec", `mkdir "$2"; tar -C "$1" --anchored --exclude=./.git --exclude='./bazel-*' -c . | tar -C "$2" -xm`,
		"sh", checkout, second.dir).CombinedOutput()
	require.NoError(t, err, string(output))
	t.Cleanup(func() { second.mustRun(t, "clean", "--expunge") })

	got := second.build(t)
	got.assertAllBy(t, "disk cache hit")
	assert.Equal(t, want.sha256, got.sha256)
	t.Log(got.sha256)
}
