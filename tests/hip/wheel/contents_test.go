package wheel_test

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tests/hip/inspect/rocmctltest"
)

func wheelOf(t *testing.T, target string) string {
	paths, err := filepath.Glob(filepath.Join(rocmctltest.Path(t, target), "*"))
	require.NoError(t, err)
	require.Len(t, paths, 1)
	return paths[0]
}

// requireMembers checks that one member matches each pattern, and holds the text.
func requireMembers(t *testing.T, path string, want [][2]string) {
	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer archive.Close()
	for _, pair := range want {
		names, err := fs.Glob(archive, pair[0])
		require.NoError(t, err)
		require.Len(t, names, 1, pair[0])
		data, err := fs.ReadFile(archive, names[0])
		require.NoError(t, err)
		require.Contains(t, string(data), pair[1], pair[0])
	}
}

func TestAWheelOfAnyHIPLibrary(t *testing.T) {
	requireMembers(t, wheelOf(t, "FILL_WHEEL"), [][2]string{
		{"fill/__init__.py", "Python side"},
		{"fill/libfill.so", "\x7fELF"},
		{"*/METADATA", "Version: 1.0+gfx1100.gfx90a\n"},
		{"*/METADATA", "Requires-Dist: numpy>=1.20\n"},
		{"*/licenses/LICENSE", "Apache License"},
		{"*/sboms/pins.cdx.json", "pkg:deb/debian/clang-"},
	})
}

func TestTheAttentionWheel(t *testing.T) {
	requireMembers(t, wheelOf(t, "ATTENTION_WHEEL"), [][2]string{
		{"flash_attn/flash_attn_interface.py", "def flash_attn_func"},
		{"flash_attn_2_cuda.py", "varlen_fwd"},
		{"flash_attn_rocm/libflash_attn_rocm.so", "rfa_"},
		{"flash_attn_rocm/build.json", `"label": "//kernels:fa2_test_gfx90a"`},
		{"*/METADATA", "Requires-Dist: einops\n"},
		{"*/licenses/composable_kernel/LICENSE", "Advanced Micro Devices"},
		{"*/licenses/flash-attention/LICENSE", "BSD 3-Clause"},
		{"*/sboms/pins.cdx.json", "pkg:pypi/flash-attn@"},
	})
}

func TestTheAttentionWheelLoadsOnOldSystems(t *testing.T) {
	output, err := rocmctltest.Run(t, "audit", "--json", wheelOf(t, "ATTENTION_WHEEL"))
	require.NoError(t, err, output)
	var report map[string]any
	require.NoError(t, json.Unmarshal([]byte(output), &report))
	require.Regexp(t, `^flash_attn-[\w.]+\+gfx90a-py3-none-manylinux_2_17_x86_64\.whl$`, report["file"])
	delete(report, "file")
	require.Equal(t, map[string]any{
		"format_version": 1.0, "architectures": []any{"gfx90a"}, "oldest_glibc": "2.17", "oldest_rocm": "6.1",
		"outside_libraries": []any{}, "faults": []any{}, "notes": []any{},
	}, report)
}
