package lockpb

import (
	_ "embed"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/protogen"
)

const directory = "tools/internal/lock/lockpb"

var (
	//go:embed lock.proto
	schema string
	//go:embed lock.pb.go
	checkedIn string

	update = flag.Bool("update", false, "rewrite lock.pb.go (under `bazel run`)")
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	generated, err := protogen.Generate(directory+"/lock.proto", schema)
	require.NoError(t, err)
	if *update {
		path := filepath.Join(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), directory, "lock.pb.go")
		require.NoError(t, os.WriteFile(path, []byte(generated), 0o644))
		return
	}
	require.Equal(t, generated, checkedIn,
		"regenerate with: tools/bazel run //%s:lockpb_test -- -update", directory)
}
