package integration

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tests/hip/inspect/rocmctltest"
)

const packageManifest = "share/rocm_flash_attention/manifest.json"

// packageServer has the package at /kernels/v1/package.tar.gz, and other bytes below /other.
func packageServer(t *testing.T) (url string, requests *atomic.Int32) {
	requests = &atomic.Int32{}
	archive := rocmctltest.Path(t, "KERNEL_PACKAGE")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/kernels/v1/package.tar.gz":
			http.ServeFile(w, r, archive)
		case "/other/v1/package.tar.gz":
			fmt.Fprint(w, "another file")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

// kernelUser is a module with a flash_attention_kernels target. No test compiles its library.
type kernelUser struct {
	*module
	options []string
}

func newKernelUser(t *testing.T, baseURL string) kernelUser {
	pin := fmt.Sprintf(`base_url = %q, file = "v1/package.tar.gz", sha256 = "%x"`, baseURL, sha256.Sum256(rocmctltest.Read(t, "KERNEL_PACKAGE")))
	m := newModule(t, `bazel_dep(name = "rules_cc", version = "0.1.5")
bazel_dep(name = "rules_go", version = "0.62.0")
register_toolchains("@rules_rocm//rocm_toolchain:cc_toolchain")
prebuilt = use_extension("@rules_rocm//kernels:extensions.bzl", "prebuilt")
prebuilt.download(kernels = "//:kernels", `+pin+`)
prebuilt.download(kernels = "@rules_rocm//kernels:kernels_gfx942", `+pin+`)
`, map[string]string{
		"BUILD.bazel": readText(t, prebuiltSources, "module.BUILD"),
		"main.c":      readText(t, prebuiltSources, "main.c"),
		"main.go":     readText(t, prebuiltSources, "main.go"),
	})
	return kernelUser{m, []string{
		"--sandbox_add_mount_pair=/tmp", "--disk_cache=" + filepath.Join(cacheDir(t), "disk"), "--lockfile_mode=update", "--noshow_progress",
	}}
}

func (u kernelUser) inMode(name, mode string, args ...string) []string {
	return append(append([]string{name, "--@rules_rocm//rocm_toolchain:kernels=" + mode}, u.options...), args...)
}

func TestPrebuiltModes(t *testing.T) {
	pinned, pinnedRequests := packageServer(t)
	u := newKernelUser(t, pinned+"/kernels/")

	t.Run("source and off download nothing", func(t *testing.T) {
		assert.Contains(t, u.mustRun(t, u.inMode("cquery", "source", "--output=files", "//:kernels")...), "libserving.so")
		assert.Contains(t, u.mustRun(t, u.inMode("run", "off", "//:main")...), "no kernels")
		assert.Zero(t, pinnedRequests.Load())
	})
	t.Run("prefix", func(t *testing.T) { testPrefixMode(t, u) })
	require.Zero(t, pinnedRequests.Load())
	t.Run("download", func(t *testing.T) { testDownloadMode(t, u, pinnedRequests) })
	t.Run("no host is in the lock file", func(t *testing.T) {
		assert.NotContains(t, readText(t, u.dir, "MODULE.bazel.lock"), "127.0.0.1")
	})
}

func testDownloadMode(t *testing.T, u kernelUser, pinnedRequests *atomic.Int32) {
	mirror, mirrorRequests := packageServer(t)
	// The cache would answer for any URL, given the hash.
	download := func(name string, args ...string) []string {
		return u.inMode(name, "download", append(args, "--repository_cache=")...)
	}
	from := func(url string) string { return "--repo_env=RULES_ROCM_KERNELS_URL=" + url }

	t.Run("bad mirrors", func(t *testing.T) {
		output := u.mustFail(t, download("build", "//:kernels", from(mirror+"/other"))...)
		assert.Contains(t, output, "Checksum was")
		assert.Contains(t, output, "Could not get "+mirror+"/other/v1/package.tar.gz")
		assert.Contains(t, u.mustFail(t, download("build", "//:kernels", from(mirror+"/absent"))...), "404")
		assert.Contains(t, u.mustFail(t, download("build", "//:kernels", from("/srv/kernels"))...), "Give the URL of a folder")
	})
	t.Run("a mirror replaces the base URL", func(t *testing.T) {
		before := mirrorRequests.Load()
		assert.Contains(t, u.mustRun(t, download("run", "//:main", from(mirror+"/kernels"))...), "kernels for gfx90a")
		assert.Equal(t, before+1, mirrorRequests.Load())
		assert.Zero(t, pinnedRequests.Load())
	})
	t.Run("C and Go link it, and a change of mirror downloads nothing", func(t *testing.T) {
		assert.Contains(t, u.mustRun(t, download("run", "//:main")...), "kernels for gfx90a")
		assert.Contains(t, u.mustRun(t, download("run", "//:go_main")...), "Go has kernels for [gfx90a]")
		assert.Zero(t, pinnedRequests.Load())
	})
	t.Run("it needs neither CK nor the HIP toolchain", func(t *testing.T) {
		dependencies := u.mustRun(t, download("cquery", "deps(//:kernels)")...)
		assert.Contains(t, dependencies, "//:packages")
		assert.NotRegexp(t, `flash_attention//|:hip_toolchain|//kernels/private:`, dependencies)
	})
	t.Run("a wheel describes the package, not this build", func(t *testing.T) {
		u.mustRun(t, download("build", "//:wheel", "--@rules_rocm//rocm_toolchain:min_runtime=6.4")...)
		wheels, err := filepath.Glob(filepath.Join(u.dir, "bazel-bin/wheel/*.whl"))
		require.NoError(t, err)
		require.Len(t, wheels, 1)
		wheel, err := zip.OpenReader(wheels[0])
		require.NoError(t, err)
		defer wheel.Close()
		build, err := fs.ReadFile(wheel, "flash_attn_rocm/build.json")
		require.NoError(t, err)
		for _, text := range []string{`"backward"`, `"min_runtime": "6.1"`, `"label": "//kernels:fa2_test_gfx90a"`} {
			assert.Contains(t, string(build), text)
		}
	})
	t.Run("a ready-made label refuses another set", func(t *testing.T) {
		output := u.mustFail(t, download("build", "@rules_rocm//kernels:kernels_gfx942")...)
		for _, text := range []string{"archs: it lacks gfx942; it has gfx90a", "dtypes: it lacks fp16", "head_dims: it lacks 64"} {
			assert.Contains(t, output, text)
		}
	})
}

func testPrefixMode(t *testing.T, u kernelUser) {
	prefix, empty := filepath.Join(t.TempDir(), "two words"), t.TempDir()
	in := func(prefixes, name string, args ...string) []string {
		return u.inMode(name, "prefix", append(args, "--repo_env=RULES_ROCM_KERNELS_PREFIX="+prefixes)...)
	}
	refusal := func(t *testing.T) string { return u.mustFail(t, in(prefix, "build", "//:kernels")...) }

	t.Run("none given", func(t *testing.T) {
		assert.Contains(t, u.mustFail(t, in("", "build", "//:kernels")...), "No prefix is given")
	})
	t.Run("a package that comes later", func(t *testing.T) {
		assert.Contains(t, refusal(t), "It has no "+packageManifest)
		unpackInto(t, prefix)
		assert.Contains(t, u.mustRun(t, in(prefix, "run", "//:main")...), "kernels for gfx90a")
	})
	for _, c := range []struct{ path, old, new, message string }{
		{"lib/libfa2_test_gfx90a.so", "gfx90a", "gfx90b", "lib/libfa2_test_gfx90a.so has sha256"},
		{packageManifest, `"min_runtime": "6.1"`, `"min_runtime": "6.3"`, "it needs ROCm 6.3"},
		{packageManifest, `"abi_version": `, `"abi_version": 9`, "ABI: it has version 9"},
		{packageManifest, `.patch"`, `.old"`, "CK pin: it was built without"},
		{packageManifest, `"format_version": 1`, `"format_version": 2`, "Upgrade rules_rocm"},
	} {
		t.Run(c.message, func(t *testing.T) {
			changed := strings.Replace(readText(t, prefix, c.path), c.old, c.new, 1)
			require.NoError(t, os.WriteFile(filepath.Join(prefix, c.path), []byte(changed), 0o644))
			defer unpackInto(t, prefix)
			assert.Contains(t, refusal(t), c.message)
		})
	}
	t.Run("a file that goes and comes back", func(t *testing.T) {
		u.mustRun(t, in(prefix, "build", "//:kernels")...)
		require.NoError(t, os.Remove(filepath.Join(prefix, "include/rocm_flash_attention.h")))
		assert.Contains(t, refusal(t), "It lacks include/rocm_flash_attention.h")
		unpackInto(t, prefix)
		u.mustRun(t, in(prefix, "build", "//:kernels")...)
	})
	t.Run("of several, the one that was made from the library", func(t *testing.T) {
		renamed := strings.Replace(readText(t, prefix, packageManifest), "//kernels:fa2_test_gfx90a", "//:serving", 1)
		require.NoError(t, os.WriteFile(filepath.Join(prefix, packageManifest), []byte(renamed), 0o644))
		u.mustRun(t, in(empty+":"+prefix, "build", "//:kernels")...)
	})
	t.Run("a version 1 manifest still reaches the check", func(t *testing.T) {
		fixture := readText(t, checkout, "tools/attention/prebuilt/internal/manifest/testdata/version_1.json")
		require.NoError(t, os.WriteFile(filepath.Join(prefix, packageManifest), []byte(fixture), 0o644))
		assert.Contains(t, refusal(t), "CK pin: it is from flash-attention ")
	})
}
