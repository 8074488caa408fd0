package loop

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/attention/disassembly"
)

func function(t *testing.T, code string) disassembly.Function {
	listing := "0000000000001000 <kernel>:\n"
	for i, line := range strings.Split(code, "; ") {
		listing += fmt.Sprintf("\t%s // %012X: 00000000\n", line, 0x1000+4*i)
	}
	functions, err := disassembly.Parse(listing)
	require.NoError(t, err)
	return functions[0]
}

func TestMainLoop(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"no loop":         {"v_mfma; s_endpgm", ""},
		"no product":      {"v_add; s_cbranch_scc1 -2; s_endpgm", ""},
		"an edge's mask":  {"v_mov; v_mfma; s_cbranch_vccz 1; v_cndmask; v_exp; s_cbranch_scc1 -5; s_endpgm", "v_mfma s_cbranch_vccz v_exp s_cbranch_scc1"},
		"some lanes only": {"v_mfma; s_cbranch_execz 1; global_load; s_cbranch_scc1 -4; s_endpgm", "v_mfma s_cbranch_execz global_load s_cbranch_scc1"},
		"two loops":       {"v_mfma; s_cbranch_scc0 -2; v_mfma; v_mfma; s_cbranch_scc1 -3; s_endpgm", "v_mfma v_mfma s_cbranch_scc1"},
		"an inner loop":   {"v_mfma; v_add; s_cbranch_execnz -2; s_cbranch_scc1 -4; s_endpgm", "v_add s_cbranch_execnz s_cbranch_scc1 v_mfma"},
	} {
		var got []string
		for _, in := range Main(function(t, c.code)) {
			got = append(got, in.Mnemonic)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), name)
	}
}

func TestWhatTheModelCannotTakeIsRewritten(t *testing.T) {
	for code, want := range map[string]string{
		"s_nop 2": "s_nop 0\ns_nop 0\ns_nop 0\n",
		"buffer_load_dwordx4 v[4:7], v9, s[8:11], 0 offen": "global_load_dwordx4 v[4:7], v9, s[0:1]\n",
		"v_mad_u64_u32 v[4:5], s[2:3], v7, s22, v[4:5]":    "v_lshlrev_b64 v[4:5], v7, v[4:5]\n",
		"buffer_store_dword v4, off, s[0:3], 0 offset:8":   "global_store_dword v0, v4, s[0:1]\n",
	} {
		assert.Equal(t, want, modelled(function(t, code).Code[0]))
	}
}
