package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/apt"
	"github.com/rules-rocm/rules_rocm/tools/internal/apt/apttest"
	"github.com/rules-rocm/rules_rocm/tools/internal/lock"
)

func run(args ...string) (string, error) {
	var output strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&output)
	err := root.Execute()
	return output.String(), err
}

// setUp serves the 6.4 recipe's packages as the default mirror, and returns the directory that
// `bazel run` would have been called from.
func setUp(t *testing.T, hipVersion string) (*apttest.Archive, string) {
	forky := []string{
		apttest.Stanza("clang-21", "1:21.1.8-13", "Depends: libc6, binutils, gcc-16-base"),
		apttest.Stanza("libamdhip64-dev", hipVersion),
		apttest.Stanza("libamdhip64-6", hipVersion, "Depends: libc6"),
	}
	for name := range strings.FieldsSeq("libc6 libclang-rt-21-dev lld-21 clang-tools-21 llvm-21 rocm-device-libs-21 python3.14-minimal libpython3.14-stdlib") {
		forky = append(forky, apttest.Stanza(name, "1"))
	}
	archive, directory := apttest.Serve(t), t.TempDir()
	archive.Publish(t, "forky", forky...)
	archive.Publish(t, "bullseye", apttest.Stanza("libc6-dev", "2.31"), apttest.Stanza("libstdc++-10-dev", "10"))
	t.Chdir(t.TempDir())
	t.Setenv("BUILD_WORKING_DIRECTORY", directory)
	t.Setenv(apt.MirrorVariable, archive.URL.String())
	return archive, directory
}

func TestLockWritesWhatCheckAccepts(t *testing.T) {
	archive, directory := setUp(t, "6.4.3+dfsg-5")
	summary, err := run("lock", "--rocm", "6.4", "--output", "my.lock.json", "--mirror", archive.URL.String())
	require.NoError(t, err)

	path := filepath.Join(directory, "my.lock.json")
	written, err := lock.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "6.4.3", written.RocmVersion)
	names := map[string][]string{}
	for _, component := range written.Components {
		require.Equal(t, "20220101T080801Z", component.Archive.Snapshot)
		for _, pkg := range component.Packages {
			names[component.Name] = append(names[component.Name], pkg.Name)
		}
	}
	require.Equal(t, map[string][]string{
		"compiler": {"clang-21", "clang-tools-21", "libc6", "libclang-rt-21-dev", "lld-21", "llvm-21", "rocm-device-libs-21"},
		"hip":      {"libamdhip64-6", "libamdhip64-dev"},
		"runtime":  {"libamdhip64-6", "libc6"},
		"python":   {"libpython3.14-stdlib", "python3.14-minimal"},
		"sysroot":  {"libc6-dev", "libstdc++-10-dev"},
	}, names)

	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(text), `"size": 5000000000,`)
	require.NotContains(t, string(text), archive.URL.Hostname())

	checked, err := run("lock", "--check", "my.lock.json")
	require.NoError(t, err)
	require.Equal(t, summary, checked)
}

func TestLockFailsWithoutWriting(t *testing.T) {
	_, directory := setUp(t, "6.40.0-1")
	for args, want := range map[string]string{
		"--rocm 6.4 --output out":  "the mirror does not have ROCm 6.4: libamdhip64-dev is at version 6.40.0",
		"--rocm 5.0 --output out":  `cannot lock ROCm "5.0"; choose from: 6.4`,
		"--rocm 6.4":               "give either",
		"--check out --output out": "give either",
		"--check out extra":        "give either",
		"--check absent":           "no such file",
		"--force":                  "see `rocmctl lock --help`",
	} {
		_, err := run(strings.Fields("lock " + args)...)
		require.ErrorContains(t, err, want, args)
	}
	require.NoFileExists(t, filepath.Join(directory, "out"))
}
