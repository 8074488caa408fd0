package llvmtest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/scalar"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// Each case starts with 5 in s[0:1], a in s[2:3], b in s[4:5], 0xff in EXEC and SCC set.
func TestScalarEdges(t *testing.T) {
	const minusOne = 0xffffffff
	cases := []struct {
		text       string
		a, b, want uint64
		scc        bool
	}{
		{"s_add_u32 s0, s2, s4", minusOne, 2, 1, true},
		{"s_add_i32 s0, s2, s4", minusOne, 2, 1, false},
		{"s_sub_i32 s0, s2, s4", 1 << 31, 1, 1<<31 - 1, true},
		{"s_addc_u32 s0, s2, s4", minusOne, 0, 0, true},
		{"s_subb_u32 s0, s2, s4", 3, 3, minusOne, true},
		{"s_lshl2_add_u32 s0, s2, s4", 1 << 30, 1, 1, true},
		{"s_addk_i32 s0, 0xfffa", 0, 0, minusOne, false},
		{"s_mulk_i32 s0, 0xffff", 0, 0, minusOne - 4, true},
		{"s_mul_hi_i32 s0, s2, s4", minusOne, 2, minusOne, true},
		{"s_min_i32 s0, s2, s4", 1, minusOne, minusOne, false},
		{"s_cmov_b64 s[0:1], -2", 0, 0, 1<<64 - 2, true},
		{"s_mov_b64 s[0:1], 0x80000000", 0, 0, 1 << 31, true},
		{"s_sub_u32 s0, src_scc, src_execz", 0, 0, 1, false},
		{"s_and_b32 s0, s2, s4", 0b1100, 0b1010, 0b1000, true},
		{"s_or_b32 s0, s2, s4", 0b1100, 0b1010, 0b1110, true},
		{"s_xor_b32 s0, s2, s4", 0b1100, 0b1010, 0b0110, true},
		{"s_andn2_b32 s0, s2, s4", 0b1100, 0b1010, 0b0100, true},
		{"s_orn2_b32 s0, s2, s4", 0b1100, 0b1010, minusOne - 0b0010, true},
		{"s_nand_b32 s0, s2, s4", 0b1100, 0b1010, minusOne - 0b1000, true},
		{"s_nor_b32 s0, s2, s4", 0b1100, 0b1010, minusOne - 0b1110, true},
		{"s_xnor_b32 s0, s2, s4", 0b1100, 0b1010, minusOne - 0b0110, true},
		{"s_not_b32 s0, s2", minusOne, 0, 0, false},
		{"s_lshl_b32 s0, s2, s4", 2, 63, 0, false},
		{"s_ashr_i64 s[0:1], s[2:3], s4", 1 << 63, 62, 1<<64 - 2, true},
		{"s_bfe_i32 s0, s2, s4", 0xe0, 4<<16 | 4, minusOne - 1, true},
		{"s_bfe_u32 s0, s2, s4", minusOne, 4, 0, false},
		{"s_bfe_i64 s[0:1], s[2:3], s4", 0x80, 8 << 16, 1<<64 - 128, true},
		{"s_bfm_b64 s[0:1], s2, s4", 3, 40, 7 << 40, true},
		{"s_absdiff_i32 s0, s2, s4", 1 << 31, 1, 1<<31 - 1, true},
		{"s_ff0_i32_b32 s0, s2", minusOne, 0, minusOne, true},
		{"s_ff1_i32_b64 s0, s[2:3]", 1 << 40, 0, 40, true},
		{"s_flbit_i32_b32 s0, s2", 0, 0, minusOne, true},
		{"s_flbit_i32 s0, s2", 0xffff3333, 0, 16, true},
		{"s_bcnt0_i32_b32 s0, s2", 7, 0, 29, true},
		{"s_bitset1_b64 s[0:1], s2", 33, 0, 1<<33 | 5, true},
		{"s_wqm_b64 s[0:1], s[2:3]", 0x801, 0, 0xf0f, true},
		{"s_pack_lh_b32_b16 s0, s2, s4", 0x11112222, 0x33334444, 0x33332222, true},
		{"s_cmp_lt_i32 s2, s4", 1, minusOne, 5, false},
		{"s_cmpk_eq_u32 s2, 0xffff", minusOne, 0, 5, false},
		{"s_cmpk_lg_i32 s2, 0xffff", minusOne, 0, 5, false},
		{"s_cmp_eq_u64 s[2:3], s[4:5]", 1 << 32, 0, 5, false},
		{"s_bitcmp0_b64 s[2:3], s4", 1 << 35, 35, 5, false},
		{"s_andn2_saveexec_b64 s[0:1], s[2:3]", 0x0f, 0, 0xff, false},
		{"s_orn1_saveexec_b64 s[0:1], s[2:3]", 1<<64 - 16, 0, 0xff, true},
		{"s_andn1_wrexec_b64 s[0:1], s[2:3]", 0x0f, 0, 0xf0, true},
	}
	var source strings.Builder
	for _, c := range cases {
		source.WriteString(c.text + "\n")
	}
	lines := assemble(t, gpu.GFX90A, source.String())
	require.Len(t, lines, len(cases))
	for i, c := range cases {
		in, err := isa.Decode(gpu.GFX90A, lines[i].bytes)
		require.NoError(t, err)
		w := &wave.Wave{SCC: true}
		for code, value := range map[isa.Code]uint64{0: 5, 2: c.a, 4: c.b, isa.Exec: 0xff} {
			w.SetPair(code, value)
		}
		scalar.Bind(in)(w)
		assert.Equal(t, c.want, w.Pair(0), c.text)
		assert.Equal(t, c.scc, w.SCC, c.text)
	}
}

func TestScalarStoresAndAtomics(t *testing.T) {
	data, _, err := kernel{source: `
		s_mov_b64 exec, 1
		s_movk_i32 s8, 2000
		s_atomic_dec s8, s[4:5], 4 glc
		s_movk_i32 s9, 5
		s_atomic_add s9, s[4:5], 8
		s_movk_i32 s10, 7
		s_movk_i32 s11, 1003
		s_atomic_cmpswap s[10:11], s[4:5], 12 glc
		s_waitcnt lgkmcnt(0)
		s_store_dwordx4 s[8:11], s[4:5], 16
		global_store_dword v0, v0, s[4:5]`}.run(t)
	require.NoError(t, err)
	assert.Equal(t, []uint32{0, 1000, 1007, 7, 1001, 5, 1003, 1003, 1008}, data[:9])
}
