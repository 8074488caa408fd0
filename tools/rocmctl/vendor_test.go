package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestVendorNeverCallsAFolderWholeThatIsNot(t *testing.T) {
	_, directory := setUp(t, "6.4.3")
	write(t, directory+"/MODULE.bazel", moduleText)
	require.NoError(t, os.Mkdir(directory+"/newer", 0o755))
	write(t, directory+"/newer/format", "2\n")
	for _, c := range [][2]string{
		{".", "holds other files"}, {"newer", "upgrade rules_rocm"}, {"two words", "letters, digits"},
		{"new", "404"}, {"new", "404"}, // The second run goes on from the first.
	} {
		_, err := run("vendor", c[0])
		require.ErrorContains(t, err, c[1])
	}
	require.NoFileExists(t, "new/format")
}
