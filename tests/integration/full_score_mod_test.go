package integration

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestChangingAnExpression(t *testing.T) {
	m, log := newModule(t, pinnedCc, nil), filepath.Join(t.TempDir(), "log.json")
	// The second is in no cache.
	for _, term := range []int64{1, time.Now().Unix()} {
		m.write(t, "BUILD.bazel", loadLibrary+scoreModBuildFile("plain", "")+scoreModBuildFile("other", `score_mod = "score + 1"`)+
			scoreModBuildFile("mine", fmt.Sprintf(`score_mod = "score + %d %% (v_idx + 1)"`, term)))
		m.mustRun(t, cached(t, "build", "//:plain", "//:other", "//:mine", "--execution_log_json_file="+log)...)
	}
	compiles := 0
	for _, s := range readSpawns(t, log) {
		assert.Regexp(t, `^@*//:mine\b`, s.TargetLabel, s.Mnemonic)
		if s.Mnemonic == "HipCompileDevice" {
			compiles++
		}
	}
	assert.Equal(t, 1, compiles)
}
