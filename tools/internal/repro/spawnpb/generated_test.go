package spawnpb

import (
	_ "embed"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/protogen"
)

const directory = "tools/internal/repro/spawnpb"

var (
	//go:embed spawn.proto
	schema string
	//go:embed spawn.pb.go
	checkedIn string

	update = flag.Bool("update", false, "rewrite spawn.pb.go (under `bazel run`)")
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	generated, err := protogen.Generate(directory+"/spawn.proto", schema)
	require.NoError(t, err)
	if *update {
		path := filepath.Join(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), directory, "spawn.pb.go")
		require.NoError(t, os.WriteFile(path, []byte(generated), 0o644))
		return
	}
	require.Equal(t, generated, checkedIn,
		"regenerate with: tools/bazel run //%s:spawnpb_test -- -update", directory)
}
