package llvmtest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func ifElse(condition bool, a, b uint32) uint32 {
	if condition {
		return a
	}
	return b
}

// Each program has 4*lane in v1, 7 in v2 and a descriptor of the data's first 104 bytes in s[8:11].
// It leaves its result in v2.
func TestMemoryInstructions(t *testing.T) {
	const (
		start = `v_lshlrev_b32 v1, 2, v0
			v_mov_b32 v2, 7
			s_mov_b64 s[8:9], s[4:5]
			s_mov_b64 s[10:11], 104
		`
		wait = "\n s_waitcnt vmcnt(0) lgkmcnt(0)\n"
	)
	for name, c := range map[string]struct {
		source string
		want   func(lane uint32) uint32
	}{
		"range check leaves out the scalar offset": {"buffer_load_dword v2, v1, s[8:11], 40 offen offset:8",
			func(l uint32) uint32 { return ifElse(l < 24, 1012+l, 0) }},
		"range check of each dword": {"buffer_load_dwordx4 v[4:7], v1, s[8:11], 0 offen" + wait + "v_add_u32 v2, v5, v7",
			func(l uint32) uint32 { return ifElse(l < 25, 1001+l, 0) + ifElse(l < 23, 1003+l, 0) }},
		"store out of range": {"buffer_store_dwordx2 v[2:3], v1, s[8:11], 0 offen offset:100\n global_load_dword v2, v1, s[4:5]",
			func(l uint32) uint32 { return ifElse(l == 25, 7, 1000+l) }},
		"records of a stride": {"s_or_b32 s9, s9, 0xc0000\n s_mov_b32 s10, 9\n buffer_load_dword v2, v0, s[8:11], 0 idxen offset:4",
			func(l uint32) uint32 { return ifElse(l < 9, 1001+3*l, 0) }},
		"swizzled by 8": {"s_or_b32 s9, s9, 0x80080000\n buffer_load_dword v2, v0, s[8:11], 0 idxen offset:4",
			func(l uint32) uint32 { return 1000 + l/8*16 + 8 + l%8 }},
		"atomic out of range": {"buffer_atomic_add v2, v1, s[8:11], 0 offen glc",
			func(l uint32) uint32 { return ifElse(l < 26, 1000+l, 0) }},
		"load to LDS": {"s_mov_b32 m0, 16\n buffer_load_dword v1, s[8:11], 0 offen offset:4 lds" + wait + "ds_read_b32 v2, v1 offset:20",
			func(l uint32) uint32 { return ifElse(l < 25, 1001+l, 0) }},
		"signed byte to the high half": {"global_load_sbyte_d16_hi v2, v1, s[4:5]",
			func(l uint32) uint32 { return uint32(int8(1000+l))<<16 | 7 }},
		"low half": {"v_mov_b32 v2, -1\n global_load_ubyte_d16 v2, v1, s[4:5]",
			func(l uint32) uint32 { return 0xffff0000 | (1000+l)&0xff }},
		"scratch by two ways": {"buffer_store_dwordx2 v[0:1], off, s[0:3], 0 offset:8\n s_mov_b32 s12, 10\n scratch_load_dword v2, off, s12",
			func(l uint32) uint32 { return 4 * l << 16 }},
		"two addresses, one overwritten": {"ds_write2st64_b32 v1, v2, v0 offset1:1\n v_mov_b32 v2, v1\n ds_read2_b32 v[2:3], v2 offset1:64" + wait + "v_add_u32 v2, v2, v3",
			func(l uint32) uint32 { return 7 + l }},
		"LDS increment wraps": {"v_mov_b32 v3, 0\n ds_write_b32 v3, v3\n ds_inc_rtn_u32 v2, v3, v2",
			func(l uint32) uint32 { return l % 8 }},
		"LDS compare and store": {"ds_write_b32 v1, v0\n ds_cmpst_b32 v1, v2, v1\n ds_read_b32 v2, v1",
			func(l uint32) uint32 { return ifElse(l == 7, 28, l) }},
		"backward permute": {"s_bitset0_b64 exec, 9\n ds_bpermute_b32 v2, v1, v0 offset:12\n s_mov_b64 exec, -1",
			func(l uint32) uint32 { return ifElse(l == 9, 7, ifElse(l == 6, 0, (l+3)%64)) }},
		"forward permute":  {"ds_permute_b32 v2, v1, v0 offset:12", func(l uint32) uint32 { return (l - 3) % 64 }},
		"swizzle of quads": {"ds_swizzle_b32 v2, v0 offset:swizzle(QUAD_PERM,3,2,1,0)", func(l uint32) uint32 { return l ^ 3 }},
		"swizzle by masks": {"ds_swizzle_b32 v2, v0 offset:swizzle(BROADCAST,8,5)", func(l uint32) uint32 { return l&^7 + 5 }},
		"scalar buffer": {"s_buffer_load_dwordx2 s[12:13], s[8:11], 100" + wait + "s_add_u32 s12, s12, s13\n v_mov_b32 v2, s12",
			func(uint32) uint32 { return 1025 }},
		"indexed registers": {"s_set_gpr_idx_on 1, gpr_idx(SRC0,DST)\n v_mov_b32 v1, v0\n s_set_gpr_idx_off",
			func(l uint32) uint32 { return 4 * l }},
		"a store counts in vmcnt": {"global_load_dword v3, v1, s[4:5]\n global_store_dword v1, v1, s[4:5]\n s_waitcnt vmcnt(1)\n v_mov_b32 v2, v3",
			func(l uint32) uint32 { return 1000 + l }},
	} {
		t.Run(name, func(t *testing.T) {
			data, _, err := kernel{source: start + c.source + wait + "global_store_dword v1, v2, s[4:5] offset:512"}.run(t)
			require.NoError(t, err)
			want := make([]uint32, 64)
			for lane := range want {
				want[lane] = c.want(uint32(lane))
			}
			assert.Equal(t, want, data[128:192])
		})
	}
}

func TestAtomicsLoseNothingAcrossCores(t *testing.T) {
	const workgroups = 5000
	data, _, err := kernel{workgroups: workgroups, source: `
		v_mov_b32 v1, 0
		v_mov_b32 v2, 1
		v_mov_b32 v3, 2
		global_atomic_add v1, v2, s[4:5]
		global_atomic_add_x2 v1, v[2:3], s[4:5] offset:8`}.run(t)
	require.NoError(t, err)
	assert.Equal(t, []uint32{1000 + 64*workgroups, 1001, 1002 + 64*workgroups, 1003 + 128*workgroups}, data[:4])
}
