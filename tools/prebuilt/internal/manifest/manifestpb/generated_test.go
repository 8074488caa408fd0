package manifestpb

import (
	_ "embed"
	"testing"

	"github.com/rules-rocm/rules_rocm/tools/internal/protogen"
)

var (
	//go:embed manifest.proto
	schema string
	//go:embed manifest.pb.go
	checkedIn string
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	protogen.Check(t, "tools/prebuilt/internal/manifest/manifestpb/manifest.proto", schema, checkedIn)
}
