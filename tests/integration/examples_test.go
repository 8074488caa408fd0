package integration

import (
	"flag"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/tests/hip/inspect/rocmctltest"
)

var otherBazel = flag.String("bazel", "", "another Bazel than the launcher's, for the examples")

func openExample(t *testing.T, name string) *module {
	m := openModule(t, filepath.Join(checkout, "tests/examples", name))
	if *otherBazel != "" {
		m.outputBase, m.env = m.outputBase+"-other", []string{"BAZEL_REAL=" + *otherBazel}
	}
	return m
}

func TestExamples(t *testing.T) {
	for _, example := range [][2]string{{"knn", "knn_test"}, {"serve", "device_test"}} {
		t.Run(example[0], func(t *testing.T) {
			m := openExample(t, example[0])
			output := m.mustRun(t, cached(t, "test", "//...")...)
			assert.Regexp(t, `//:`+example[1]+` .*PASSED`, output)
			assert.NotContains(t, output, "WARNING")
			if example[0] == "knn" {
				m.mustRun(t, cached(t, "test", "//:knn_test", flagPrefix+"archs=gfx1100")...)
			}

			gazelle := exec.Command(rocmctltest.Path(t, "GAZELLE"), "-mode=diff")
			gazelle.Dir, gazelle.Env = m.dir, m.command().Env
			changes, err := gazelle.CombinedOutput()
			assert.NoError(t, err)
			assert.Empty(t, string(changes))
		})
	}
}
