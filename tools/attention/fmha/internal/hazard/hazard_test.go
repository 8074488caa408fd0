package hazard_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/attention/disassembly"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/hazard"
)

func find(t *testing.T, listing, arch string) []string {
	functions, err := disassembly.Parse(listing)
	require.NoError(t, err)
	return hazard.Find(functions, arch)
}

func listing(code string) string {
	text := "0000000000001000 <kernel>:\n"
	for i, line := range strings.Split(code, "; ") {
		text += fmt.Sprintf("\t%-50s // %012X: 00000000\n", line, 0x1000+4*i)
	}
	return text
}

func TestFind(t *testing.T) {
	const (
		mfma    = "v_mfma_f32_32x32x8bf16_1k v[16:31], v[0:1], v[2:3], v[16:31]; "
		exp     = "v_exp_f32_e32 v1, v0; "
		toLDS   = "buffer_load_dword v1, s[4:7], 0 offen lds"
		unspill = "v_readlane_b32 s6, v9, 3; "
	)
	for _, c := range []struct {
		arch, code string
		hazards    int
	}{
		{"gfx90a", mfma + "s_nop 7; s_nop 7; s_nop 1; v_cmp_u_f32_e64 s[0:1], v31, v31", 1},
		{"gfx90a", mfma + "s_nop 7; s_nop 7; s_nop 2; v_cmp_u_f32_e64 s[0:1], v31, v31", 0},
		{"gfx942", mfma + "s_nop 7; s_nop 2; v_add_f32_e64 v0, -|v16|, v1", 0},
		{"gfx942", mfma + "s_nop 7; v_add_f32_e64 v0, -|v16|, v1", 1},
		{"gfx90a", mfma + "ds_write_b64 v0, v[30:31]", 1},
		{"gfx90a", mfma + mfma + "v_mov_b32_e32 v32, a16", 0},
		{"gfx90a", "v_mov_b32_e32 v3, 0; s_nop 0; " + mfma + "s_endpgm", 1},
		{"gfx908", "v_accvgpr_write_b32 a3, 0; v_mfma_f32_16x16x8bf16 a[4:7], v0, v1, a[0:3]", 1},
		{"gfx908", "v_accvgpr_write_b32 a3, 0; s_nop 0; v_mfma_f32_16x16x8bf16 a[4:7], v0, v1, a[0:3]", 0},
		{"gfx908", "v_mfma_f32_16x16x8bf16 a[4:7], v0, v1, a[0:3]; s_nop 5; v_accvgpr_write_b32 a4, v2", 1},
		{"gfx908", "v_mfma_f32_16x16x8bf16 a[4:7], v0, v1, a[0:3]; s_nop 6; v_accvgpr_write_b32 a4, v2", 0},
		{"gfx908", "v_mfma_f32_16x16x8bf16 a[4:7], v0, v1, a[0:3]; s_nop 6; v_accvgpr_read_b32 v2, a4", 1},
		{"gfx942", exp + "v_add_f32_e32 v2, 1.0, v1", 1},
		{"gfx950", exp + "s_nop 0; v_add_f32_e32 v2, 1.0, v1", 0},
		{"gfx942", exp + "v_log_f32_e32 v2, v1", 0},
		{"gfx90a", exp + "v_add_f32_e32 v2, 1.0, v1", 0},
		{"gfx90a", "s_add_u32 m0, 0x440, m0; global_load_dword v[0:1], off lds", 1},
		{"gfx90a", "s_add_u32 m0, 0x440, m0; s_nop 0; global_load_dword v[0:1], off lds", 0},
		{"gfx90a", "s_add_u32 m0, 0x440, m0; " + toLDS, 0},
		{"gfx90a", unspill + "s_nop 3; " + toLDS, 1},
		{"gfx90a", unspill + "s_nop 4; " + toLDS, 0},
		{"gfx90a", toLDS + "; " + unspill + "s_cbranch_scc1 65533; s_endpgm", 1},
		{"gfx90a", unspill + "s_branch 1; " + toLDS + "; s_endpgm", 0},
	} {
		assert.Len(t, find(t, listing(c.code), c.arch), c.hazards, "%s: %s", c.arch, c.code)
	}
}

func TestFindInWhatClangWrites(t *testing.T) {
	findIn := func(name string) []string {
		text, err := os.ReadFile("testdata/" + name)
		require.NoError(t, err)
		return find(t, string(text), "gfx942")
	}
	assert.Empty(t, findIn("in_cpp.s"))
	assert.Regexp(t, "v_add_f32.*after `v_exp_f32.*v_add_f32.*after `v_mfma", strings.Join(findIn("in_assembly.s"), " "))
}

func TestWhatIsNoListingIsRefused(t *testing.T) {
	_, err := disassembly.Parse("file format elf64-amdgpu\n")
	assert.ErrorContains(t, err, "no instruction")
}
