package manifestpb

import (
	_ "embed"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/protogen"
)

const directory = "tools/prebuilt/internal/manifest/manifestpb"

var (
	//go:embed manifest.proto
	schema string
	//go:embed manifest.pb.go
	checkedIn string

	update = flag.Bool("update", false, "rewrite manifest.pb.go (under `bazel run`)")
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	generated, err := protogen.Generate(directory+"/manifest.proto", schema)
	require.NoError(t, err)
	if *update {
		path := filepath.Join(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), directory, "manifest.pb.go")
		require.NoError(t, os.WriteFile(path, []byte(generated), 0o644))
		return
	}
	require.Equal(t, generated, checkedIn,
		"regenerate with: tools/bazel run //%s:manifestpb_test -- -update", directory)
}
