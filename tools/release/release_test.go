package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const declaration = "module(name = \"rules_rocm\", version = \"1.2\")\n"

// tests/integration builds from a real release.
func TestAReleaseIsOfACommitAndAlwaysTheSame(t *testing.T) {
	checkout, out, programs := t.TempDir(), t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(programs+"/hipify", []byte("a program"), 0o644))
	module := filepath.Join(checkout, "MODULE.bazel")
	require.NoError(t, os.WriteFile(module, []byte(declaration+"go_sdk.download(version = \"1.27.3\")\n"), 0o644))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "first"}} {
		_, err := git(checkout, args...)
		require.NoError(t, err)
	}
	var sources []string
	for _, folder := range []string{out + "/a", out + "/b"} {
		require.NoError(t, release(options{checkout, folder, entryOptions{baseURL: "file:///releases/"}, programs, nil}))
		require.FileExists(t, folder+"/rules_rocm-1.2.tar.gz")
		source, err := os.ReadFile(folder + "/modules/rules_rocm/1.2/source.json")
		require.NoError(t, err)
		sources = append(sources, string(source))
	}
	assert.Equal(t, sources[0], sources[1])
	require.NoError(t, exec.Command("tar", "-xf", out+"/a/rules_rocm-1.2.tar.gz", "-C", out).Run())
	for path, want := range map[string]string{
		"rules_rocm-1.2/tools/programs/released/hipify": "a program",
		"rules_rocm-1.2/MODULE.bazel":                   declaration,
		"a/modules/rules_rocm/1.2/MODULE.bazel":         declaration,
	} {
		got, err := os.ReadFile(filepath.Join(out, path))
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
	assert.Contains(t, sources[0], `"url": "file:///releases/rules_rocm-1.2.tar.gz"`)

	require.NoError(t, release(options{checkout, out + "/private", entryOptions{baseURL: "https://me:pw@example.com/"}, programs, nil}))
	source, err := os.ReadFile(out + "/private/modules/rules_rocm/1.2/source.json")
	require.NoError(t, err)
	assert.Contains(t, string(source), `"url": "https://example.com/rules_rocm-1.2.tar.gz"`)

	assert.ErrorContains(t, release(options{checkout, out + "/a", entryOptions{}, programs, nil}), "name a new folder")
	require.NoError(t, os.WriteFile(module, nil, 0o644))
	assert.ErrorContains(t, release(options{checkout, out + "/c", entryOptions{}, programs, nil}), "commit them")
	assert.NoDirExists(t, out+"/c")
}
