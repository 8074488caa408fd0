package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/runfiles"
	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/workspace"
	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/apt/apttest"
	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/unpack/unpacktest"
)

const moduleText = `# Our GPUs.
bazel_dep(name = "rules_rocm", version = "0.1.0", repo_name = "amd")

sdks = use_extension("@amd//rocm_toolchain:extensions.bzl", "rocm")
sdks.sdk(
    # As on the cluster.
    version = "6.4",  # Ask before moving.
)
use_repo(sdks, "rocm")
`

func TestBumpROCmKeepsAllElse(t *testing.T) {
	_, directory := setUp(t, "6.4.9")
	for _, text := range []string{moduleText, "\uFEFF" + strings.ReplaceAll(moduleText, "\n", "\r\n")} {
		write(t, directory+"/MODULE.bazel", text)
		_, err := run("bump", "rocm", "7.2", "--dry-run")
		require.NoError(t, err)
		assert.Equal(t, text, read(t, "MODULE.bazel"))

		output, err := run("bump", "rocm", "7.2")
		require.NoError(t, err)
		assert.Regexp(t, `(?s)^ROCm 6.4.\d -> 7.2.\d\n.*- clang-21 .*\+ clang-22 .*libamdhip64-dev 6.4\S+ -> 7.2`, output)
		assert.Equal(t, strings.Replace(text, "6.4", "7.2", 1), read(t, "MODULE.bazel"))
	}
}

func TestBumpROCmWritesALockAndKeepsItsLibraries(t *testing.T) {
	_, directory := setUp(t, "6.4.9")
	write(t, directory+"/MODULE.bazel", moduleText)
	args := strings.Fields("bump rocm 6.4 --library hipblas --keyring key.gpg")
	_, err := run(args...)
	require.ErrorContains(t, err, "add an empty BUILD.bazel")
	write(t, "BUILD.bazel", "")
	_, err = run(args...)
	require.NoError(t, err)
	assert.Equal(t, strings.Replace(moduleText, `version = "6.4"`, `lock = "//:rocm.lock.json"`, 1), read(t, "MODULE.bazel"))

	output, err := run("bump", "rocm", "amd-6.2", "--keyring", "key.gpg")
	require.NoError(t, err)
	assert.Contains(t, output, "hipblas:\n  + hipblas-dev 2.2.0\n  - libhipblas-dev 6.4.4")
	assert.Contains(t, read(t, "rocm.lock.json"), "opt/rocm-6.2.0")
}

func TestBumpROCmLeavesAloneWhatDoesNotChange(t *testing.T) {
	_, directory := setUp(t, "6.4.9")
	text := strings.Replace(moduleText, `version = "6.4"`, `lock  =  '//:my.lock.json'`, 1)
	write(t, directory+"/MODULE.bazel", text)
	require.NoError(t, os.Symlink("shared.json", directory+"/my.lock.json"))
	writeLock(t, "--rocm 6.4 --library hipblas")
	output, err := run("bump", "rocm", "6.4", "--allow-unsigned", "--drop-library", "hipblas")
	require.NoError(t, err)
	assert.Contains(t, output, "Unverified")
	assert.Equal(t, text, read(t, "MODULE.bazel"))
	assert.Contains(t, read(t, "shared.json"), "--allow-unsigned")
	assert.NotContains(t, read(t, "shared.json"), "hipblas")
}

func TestBumpROCmMovesATagInAnIncludedFile(t *testing.T) {
	_, directory := setUp(t, "6.4.9")
	const including = "include( '//:gpu.MODULE.bazel' )"
	write(t, directory+"/MODULE.bazel", including)
	write(t, directory+"/gpu.MODULE.bazel", moduleText)
	_, err := run("bump", "rocm", "7.2")
	require.NoError(t, err)
	assert.Equal(t, including, read(t, "MODULE.bazel"))
	assert.Equal(t, strings.Replace(moduleText, "6.4", "7.2", 1), read(t, "gpu.MODULE.bazel"))

	// As `env`, `vendor` and `matrix` see it.
	sdk, err := workspace.ChooseSDK(".", "")
	require.NoError(t, err)
	assert.Equal(t, "7.2", sdk.Name)
}

func TestBumpROCmMovesTheSDKThatNoTagNames(t *testing.T) {
	_, directory := setUp(t, "6.4.9")
	write(t, directory+"/MODULE.bazel", `bazel_dep(name = "rules_rocm")
rocm = use_extension("@rules_rocm//rocm_toolchain:extensions.bzl", "rocm")
rocm.local(path = "/opt/rocm")`)
	_, err := run("bump", "rocm", "7.2")
	require.ErrorContains(t, err, "name another with --sdk")
	_, err = run("bump", "rocm", "7.2", "--sdk", "6.4")
	require.NoError(t, err)
	assert.Contains(t, read(t, "MODULE.bazel"), `rocm.sdk(version = "7.2")`)
}

func TestBumpROCmRefusals(t *testing.T) {
	_, directory := setUp(t, "6.4.9")
	for text, want := range map[string]string{
		moduleText + `sdks.sdk(version = "7.2")`:           "declares 7.2 already",
		strings.Replace(moduleText, `"6.4"`, "VERSION", 1): "MODULE.bazel:5: rocmctl needs sdks.sdk to have a version",
		`include("//:more.MODULE.bazel")`:                  "MODULE.bazel:1: include() must name a file",
		`module(name = "other")`:                           "does not depend on rules_rocm",
		"sdks.sdk(":                                        "fix the file",
	} {
		write(t, directory+"/MODULE.bazel", text)
		_, err := run("bump", "rocm", "7.2")
		assert.ErrorContains(t, err, want)
		assert.Equal(t, text, read(t, "MODULE.bazel"))
	}
}

// addFile serves a file of a project of the index, and returns its sha256.
func addFile(archive *apttest.Archive, project, name string, content []byte) string {
	digest, page := fmt.Sprintf("%x", sha256.Sum256(content)), "simple/"+project+"/index.html"
	archive.Files["files/"+name] = &fstest.MapFile{Data: content}
	archive.Files[page] = cmp.Or(archive.Files[page], &fstest.MapFile{})
	archive.Files[page].Data = fmt.Appendf(archive.Files[page].Data, `<a href="../../files/%s#sha256=%s">link</a>`, name, digest)
	return digest
}

// kernelFiles is a CK whose generator is a shell script.
func kernelFiles(folder, header, instance string) map[string]string {
	return map[string]string{
		folder + "/include/ck_tile/a.hpp":               header,
		folder + "/example/ck_tile/01_fmha/generate.py": `echo '[{"name": "kept"}, {"name": "` + instance + `"}]'`,
	}
}

func addAiter(t *testing.T, archive *apttest.Archive, version, header, instance string) string {
	var wheel bytes.Buffer
	files := zip.NewWriter(&wheel)
	for name, content := range kernelFiles("aiter_meta/3rdparty/composable_kernel", header, instance) {
		file, err := files.Create(name)
		require.NoError(t, err)
		fmt.Fprint(file, content)
	}
	require.NoError(t, files.Close())
	return addFile(archive, "amd-aiter", "amd_aiter-"+version+"-py3-none-any.whl", wheel.Bytes())
}

// useOwnRules replaces rules_rocm by one with these tags and two patches.
func useOwnRules(t *testing.T, tags string) {
	realRoot, realPython, root := runfiles.Dir, findPython, t.TempDir()
	t.Cleanup(func() { runfiles.Dir, findPython = realRoot, realPython })
	runfiles.Dir, findPython = root, func(*cobra.Command) (string, error) { return "/bin/sh", nil }
	for name, content := range map[string]string{
		"MODULE.bazel": `f = use_extension("//third_party/flash_attention:extension.bzl", "flash_attention")` + "\n" + tags,
		"third_party/composable_kernel/fix.patch":            "Why.\n\n--- patched/ck_tile/a.hpp\n+++ patched/ck_tile/a.hpp\n@@ -1,2 +1,2 @@\n one\n-bug\n+fix\n",
		"third_party/composable_kernel/score_mod/more.patch": "Why.\n\n--- ck_tile/a.hpp\n+++ ck_tile/a.hpp\n@@ -2,2 +2,2 @@\n fix\n-alibi\n+modifier\n",
		"tools/attention/ck_instances/ck_instances.py":       `sh "$1" >"$2"`,
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(root+"/"+name), 0o755))
		write(t, root+"/"+name, content)
	}
	require.NoError(t, os.Symlink(realRoot+"/tools/mirrors", root+"/tools/mirrors"))
}

const extension = `
flash_attention = use_extension("@amd//third_party/flash_attention:extension.bzl", "flash_attention")
`

func TestBumpFlashAttention(t *testing.T) {
	archive, directory := setUp(t, "6.4.9")
	digest := addFile(archive, "flash-attn", "flash_attn-2.0.tar.gz", []byte("sources"))
	useOwnRules(t, `f.pin(version = "1.0", sha256 = "")`)
	write(t, directory+"/MODULE.bazel", moduleText)
	for args, want := range map[string]string{"4.0": "does not list", "2.0 --sha256 00": "not 00", "../x": "not a version"} {
		_, err := run(strings.Fields("bump flash-attention " + args)...)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, moduleText, read(t, "MODULE.bazel"))
	}
	output, err := run("bump", "flash-attention", "2.0")
	require.NoError(t, err)
	assert.Equal(t, "flash-attention 1.0 -> 2.0\n", output)
	assert.Equal(t, moduleText+extension+"flash_attention.pin(\n    sha256 = \""+digest+"\",\n    version = \"2.0\",\n)\n", read(t, "MODULE.bazel"))
}

func TestBumpComposableKernel(t *testing.T) {
	archive, directory := setUp(t, "6.4.9")
	first := addAiter(t, archive, "1.0", "one\nbug\nalibi\n", "lost")
	addAiter(t, archive, "2.0", "moved\none\nbug\nalibi\n", "gained")
	addAiter(t, archive, "2.5", "one\nbug\nother\n", "gained")
	useOwnRules(t, `f.composable_kernel(aiter = "1.0", sha256 = "`+first+`")`)
	write(t, directory+"/MODULE.bazel", moduleText)

	output, err := run("bump", "composable-kernel", "2.0")
	require.NoError(t, err)
	assert.Equal(t, "Composable Kernel amd-aiter 1.0 -> amd-aiter 2.0\npatches that no longer apply: 0\n"+
		"kernel instances: 2 -> 2 (1 gained, 1 lost)\n  + gained\n  - lost\n", output)

	before := read(t, "MODULE.bazel")
	for args, want := range map[string]string{
		"2.5": "score_mod/more.patch: ck_tile/a.hpp", "4.0": "does not list", "1.0 --sha256 00": "not 00",
		"b38bb492": "a commit of 40 digits", "https://me:secret@example.com/ck.tar.gz": "move them to ~/.netrc",
	} {
		output, err = run(strings.Fields("bump composable-kernel " + args)...)
		require.Error(t, err)
		assert.Contains(t, output+err.Error(), want)
		assert.NotContains(t, output+err.Error(), "secret")
		assert.Equal(t, before, read(t, "MODULE.bazel"))
	}

	// Someone saves the file while the command runs.
	python := findPython
	findPython = func(command *cobra.Command) (string, error) {
		write(t, "MODULE.bazel", before+"# Late.\n")
		return python(command)
	}
	_, err = run("bump", "composable-kernel", "1.0")
	assert.ErrorContains(t, err, "was changed while")
	assert.Equal(t, before+"# Late.\n", read(t, "MODULE.bazel"))
	findPython = python
	write(t, "MODULE.bazel", before)

	var entries []unpacktest.Entry
	for name, content := range kernelFiles("libraries/projects/ck", "one\nfix\nalibi\n", "gained") {
		entries = append(entries, unpacktest.Entry{Name: name, Content: content})
	}
	tarball := unpacktest.Tarball(t, entries...)
	write(t, directory+"/ck.tar.gz", string(tarball))
	output, err = run("bump", "composable-kernel", "file://"+directory+"/ck.tar.gz", "--skip-patches")
	require.NoError(t, err)
	assert.Contains(t, output, "fix.patch: ck_tile/a.hpp has its change at line 1 already")
	assert.Equal(t, moduleText+extension+fmt.Sprintf(`flash_attention.composable_kernel(
    sha256 = "%x",
    strip_prefix = "libraries/projects/ck",
    url = "file://%s/ck.tar.gz",
    skip_patches = ["fix.patch"],
)
`, sha256.Sum256(tarball), directory), read(t, "MODULE.bazel"))
}
