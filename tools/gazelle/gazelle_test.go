package gazelle

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type tree map[string]string

var fileHeading = regexp.MustCompile(`(?m)^-- (.*) --\n`)

// readCase splits a file of testdata/ into the tree to start from, and the files under "want/".
func readCase(t *testing.T, path string) (given, want tree) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	given, want = tree{}, tree{}
	contents := fileHeading.Split(string(text), -1)[1:]
	for i, heading := range fileHeading.FindAllStringSubmatch(string(text), -1) {
		if name, isWanted := strings.CutPrefix(heading[1], "want/"); isWanted {
			want[name] = contents[i]
		} else {
			given[name] = contents[i]
		}
	}
	return given, want
}

func (files tree) write(t testing.TB) string {
	root := t.TempDir()
	files["MODULE.bazel"] += ""
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
	return root
}

// run returns what Gazelle printed.
func run(t testing.TB, root string) string {
	command := exec.Command(filepath.Join(os.Getenv("TEST_SRCDIR"), os.Getenv("GAZELLE")), "-go_prefix=example.com/m")
	command.Dir, command.Env = root, []string{}
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func buildFiles(t testing.TB, root string) tree {
	files := tree{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "BUILD.bazel" {
			var content []byte
			content, err = os.ReadFile(filepath.Join(root, name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			given, want := readCase(t, path)
			wantLog := want["log"]
			delete(want, "log")
			root := given.write(t)
			for name, content := range buildFiles(t, root) {
				if _, changes := want[name]; !changes {
					want[name] = content
				}
			}
			for _, round := range []string{"first run", "second run"} {
				assert.Equal(t, wantLog, run(t, root), round)
				assert.Equal(t, want, buildFiles(t, root), round)
			}
		})
	}
}

// sources returns packages of perFolder files, in which each source includes another package's header.
func sources(count, perFolder int) tree {
	files := tree{}
	for i := range count / 2 {
		name := func(i int) string { return fmt.Sprintf("p%d/k%d", 2*i/perFolder, i) }
		files[name(i)+".cu"] = fmt.Sprintf("#include <thrust/sort.h>\n#include \"%s.h\"\n", name(i/2)) + strings.Repeat("__global__ void K(float* x) { x[0] = 1; }\n", 50)
		files[name(i)+".h"] = "void K();\n"
	}
	return files
}

// BenchmarkScaling reports how many times as long 10,000 files take as 1,000, in a first run and then an update.
func BenchmarkScaling(b *testing.B) {
	for _, perFolder := range []int{10, 10000} {
		b.Run(fmt.Sprint("per_folder=", perFolder), func(b *testing.B) {
			seconds := map[int]float64{}
			for b.Loop() {
				for _, count := range []int{1000, 10000} {
					root := sources(count, perFolder).write(b)
					start := time.Now()
					run(b, root)
					run(b, root)
					seconds[count] += time.Since(start).Seconds()
					require.Len(b, buildFiles(b, root), max(count/perFolder, 1))
				}
			}
			b.ReportMetric(seconds[10000]/seconds[1000], "ratio")
		})
	}
}
