package integration

import (
	"debug/elf"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tests/hip/inspect/rocmctltest"
)

// newFirstKernel writes the first tutorial's files, with no MODULE.bazel.
func newFirstKernel(t *testing.T) *module {
	m := openModule(t, scratchDir(t))
	for _, name := range []string{"BUILD.bazel", "reverse_test.hip", "squares_test.hip"} {
		m.write(t, name, readCheckout(t, "tests/examples/first_kernel/"+name))
	}
	return m
}

// plainBazel returns the words that start Bazel without the launcher, but with its registry.
func plainBazel(t *testing.T, m *module) []string {
	installBase := regexp.MustCompile(`(?m)^(/.*)/share/bazel/install/\w+$`).FindStringSubmatch(m.mustRun(t, "info", "install_base"))
	require.NotNil(t, installBase)
	m.mustRun(t, "shutdown")
	words := []string{installBase[1] + "/bin/bazel-real", "--install_base=" + installBase[0], "--server_javabase=" + installBase[1] + "/lib/jvm"}
	return append(words, strings.Fields(mustExec(t, []string{"BAZEL_REAL=echo"}, checkout+"/tools/bazel", "--output_base="+m.outputBase))...)
}

const attentionBuildFile = `load("@rules_rocm//rules:defs.bzl", "flash_attention_library", "flash_attention_test")
flash_attention_library(name = "attention", archs = ["gfx90a"], dtypes = ["bf16"], features = [], head_dims = [64])
flash_attention_test(name = "attention_test", library = ":attention")
`

// withoutGo gives an environment whose PATH has all of this machine's programs but go. Its folders
// outlast the test, since the shared output base remembers where it found the host's compiler.
func withoutGo(t *testing.T) []string {
	folders := filepath.SplitList(os.Getenv("PATH"))
	for i, folder := range folders {
		if _, err := os.Stat(folder + "/go"); err == nil {
			folders[i] = filepath.Join(cacheDir(t), "without-go", folder)
			mustExec(t, nil, "sh", "-ec", `mkdir -p "$2"; ln -sf "$1"/* "$2"; rm "$2/go"`, "sh", folder, folders[i])
		}
	}
	return []string{"PATH=" + strings.Join(folders, ":"), "GOROOT=", "GOPROXY=" + mustExec(t, nil, "go", "env", "GOPROXY")}
}

// assertBuildsTheReleasedPrograms compares a release's programs with those that a module builds from source.
func assertBuildsTheReleasedPrograms(t *testing.T, m *module, archive string) {
	unpacked := t.TempDir()
	mustExec(t, nil, "tar", "-xf", archive, "-C", unpacked, "--strip-components=1")
	m.mustRun(t, "build", "--disk_cache="+filepath.Join(cacheDir(t), "disk"), "@rules_rocm//tools/programs")
	released, err := filepath.Glob(unpacked + "/tools/programs/released/*")
	require.NoError(t, err)
	require.NotEmpty(t, released)
	for _, program := range released {
		mustExec(t, nil, "cmp", program, m.dir+"/bazel-bin/external/rules_rocm+/tools/programs/"+filepath.Base(program))
		file, err := elf.Open(program)
		require.NoError(t, err)
		assert.Nil(t, file.Section(".dynamic"), "%s is not static", program)
		require.NoError(t, file.Close())
	}
}

// It needs the host's git and C++ compiler.
func TestRelease(t *testing.T) {
	folder := scratchDir(t)
	clone, release := folder+"/clone", folder+"/release"
	commit := mustExec(t, nil, "sh", "-ec", `mkdir "$2"; cd "$1"
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -C "$2" -x; cd "$2"
git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm release; git rev-parse HEAD`, "sh", checkout, clone)
	mustExec(t, []string{"BUILD_WORKSPACE_DIRECTORY=" + clone, "RUNFILES_DIR=" + os.Getenv("TEST_SRCDIR")}, rocmctltest.Path(t, "RELEASE"), "-base-url=file://"+release, release)
	var source struct{ URL, Integrity string }
	text, err := os.ReadFile(release + "/modules/rules_rocm/0.1.0/source.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &source))

	for name, flags := range map[string][]string{
		"archive":  {"--archive", source.URL, "--integrity", source.Integrity},
		"git":      {"--git", "file://" + clone, "--commit", commit},
		"registry": {"--registry"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newFirstKernel(t)
			require.NoError(t, os.Mkdir(m.dir+"/attention", 0o755))
			m.write(t, "attention/BUILD.bazel", attentionBuildFile)
			if name != "git" {
				m.env = withoutGo(t)
			}
			m.mustRocmctl(t, append([]string{"init"}, flags...)...)
			text, err := os.ReadFile(m.dir + "/MODULE.bazel")
			require.NoError(t, err)
			assert.LessOrEqual(t, strings.Count(string(text), "\n"), 5)

			// Bazel's own sandbox, with none of this repository's settings.
			args := []string{"test", "//...", "--disk_cache=" + filepath.Join(cacheDir(t), "disk")}
			if name == "registry" {
				args = append(args, "--registry=file://"+release)
			}
			assert.Contains(t, m.mustRun(t, args...), "2 tests pass")
			if name == "git" {
				assertBuildsTheReleasedPrograms(t, m, strings.TrimPrefix(source.URL, "file://"))
				return
			}
			targets := m.mustRun(t, append([]string{"cquery", "deps(//... + @rules_rocm//tools/rocmctl)"}, args[2:]...)...)
			assert.Contains(t, targets, "released/emulator_server")
			assert.NotRegexp(t, `go_sdk|go_deps|programs[+~]`, targets)
			if name == "archive" {
				assert.Contains(t, m.mustRun(t, "run", args[2], "@rules_rocm//tools/rocmctl", "--", "init"), "has rules_rocm already")
				assert.Contains(t, mustExec(t, m.env, "env", slices.Concat([]string{"-C", m.dir}, plainBazel(t, m), args)...), "2 tests pass")
			}
		})
	}
}

// It needs the host's go and g++.
func TestOwnToolchains(t *testing.T) {
	const oldestGo = "go1.25.0"
	m := newModule(t, `bazel_dep(name = "rules_cc", version = "0.1.5")
bazel_dep(name = "rules_go", version = "0.62.0")
use_extension("@rules_go//go:extensions.bzl", "go_sdk").host()`, map[string]string{
		"BUILD.bazel": sumBuildFile + `load("@rules_cc//cc:defs.bzl", "cc_test")
load("@rules_go//go:def.bzl", "go_test")
cc_test(name = "cc_test", srcs = ["gcc.cc"])
go_test(name = "go_test", srcs = ["version_test.go"], pure = "on")`,
		"gcc.cc":          "#ifdef __clang__\n#error not the host's compiler\n#endif\nint main() {}",
		"sum_test.hip":    readCheckout(t, "tests/sdk/versions/sum_test.hip"),
		"version_test.go": "package p\nimport \"runtime\"\nfunc init() { println(runtime.Version()) }",
	})
	m.outputBase += "-own"
	m.env = []string{"CC=gcc", "GOROOT=" + mustExec(t, []string{"GOTOOLCHAIN=" + oldestGo, "GOROOT="}, "go", "env", "GOROOT")}
	output := m.mustRun(t, cached(t, "test", "//...")...)
	assert.Contains(t, output, oldestGo)
	assert.Contains(t, output, rightSum)
	// The module's Go builds the programs that actions run.
	m.mustRun(t, append(cached(t, "build"), "--", "@rules_rocm//tools/programs:all", "-@rules_rocm//tools/programs", "-@rules_rocm//tools/programs:rocmctl")...)
}

// It needs the host's python3.
func TestKNNWheel(t *testing.T) {
	m, installed := openExample(t, "knn"), t.TempDir()
	m.mustRun(t, cached(t, "build", "//:wheel")...)
	wheels, _ := filepath.Glob(m.outputBase + "/execroot/_main/bazel-out/k8-fastbuild/bin/wheel/knn-1.0+gfx90a-*.whl")
	require.Len(t, wheels, 1)
	mustExec(t, nil, "python3", "-m", "zipfile", "-e", wheels[0], installed)
	user := &module{dir: installed}
	assert.Equal(t, "[2, 0]\n", user.mustRocmctl(t, "emulate", "--", "python3", "-c", "import knn; print(knn.search([[0, 0], [9, 9], [2, 1]], [2, 2], 2))"))
}
