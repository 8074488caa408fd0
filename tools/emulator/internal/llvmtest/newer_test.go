package llvmtest

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// example leaves a result in v1. It starts with the offset of the lane's dword in v9.
type example struct {
	name, source string
	want         func(lane uint32) uint32
}

func always(bits uint32) func(uint32) uint32 { return func(uint32) uint32 { return bits } }

func runExamples(t *testing.T, g *gpu.GPU, examples []example) {
	for _, e := range examples {
		t.Run(g.Name+"/"+e.name, func(t *testing.T) {
			source := "v_lshlrev_b32 v9, 2, v0\n" + e.source + "\ns_waitcnt 0\nglobal_store_dword v9, v1, s[4:5]"
			data, _, err := kernel{processor: g.Name, source: source, items: uint32(g.Lanes)}.run(t)
			require.NoError(t, err)
			for lane := range uint32(g.Lanes) {
				assert.Equal(t, e.want(lane), data[lane], "lane %d", lane)
			}
		})
	}
}

// boundedBy makes a buffer of the data's first 16 bytes or records, with one of RDNA's range checks.
func boundedBy(check string) string {
	return "s_mov_b32 s8, s4\ns_or_b32 s9, s5, 8<<16\ns_mov_b32 s10, 16\ns_mov_b32 s11, 0x4000|" + check + "<<28\n"
}

func TestWhatRDNAAdds(t *testing.T) {
	loadedBelow := func(lanes, step uint32) func(uint32) uint32 {
		return func(lane uint32) uint32 { return (1000 + step*lane) * min(lanes-min(lane, lanes), 1) }
	}
	for _, g := range []*gpu.GPU{gpu.GFX1100, gpu.GFX1201} {
		runExamples(t, g, []example{
			{"a pair reads before it writes", "v_mov_b32 v1, 7\nv_mov_b32 v2, v0\nv_dual_mov_b32 v1, v2 :: v_dual_add_nc_u32 v2, v1, v9\nv_add_nc_u32 v1, v1, v2",
				func(lane uint32) uint32 { return 7 + 5*lane }},
			{"halves", "v_mov_b32 v1, 0x12345678\nv_mov_b32 v2, 0x3c004000\nv_fmac_f16 v2.h, v2.l, v2.l\nv_mov_b16 v1.l, v2.h", always(0x12344500)},
			{"null", "s_mov_b32 m0, 5\nv_add_co_u32 v1, null, -1, v0\ns_add_u32 null, m0, 1\nv_add3_u32 v1, m0, null, v1", func(lane uint32) uint32 { return lane + 4 }},
			{"a comparison that sets only EXEC", "s_mov_b32 vcc_lo, 9\nv_mov_b32 v1, 0\nv_cmpx_gt_u32 3, v0\nv_mov_b32 v1, vcc_lo\ns_mov_b32 exec_lo, -1",
				func(lane uint32) uint32 { return 9 * min(3-min(lane, 3), 1) }},
			{"DPP from masked lanes", "v_mov_b32 v1, 0\ns_mov_b32 exec_lo, 1\nv_mov_b32 v1, v9 dpp8:[5,0,0,0,0,0,0,0] fi:1\ns_mov_b32 exec_lo, -1",
				func(lane uint32) uint32 { return 20 * (1 - min(lane, 1)) }},
			{"mixed signs", "v_mov_b32 v2, 0xff\nv_dot4_i32_iu8 v1, v2, v2, 5 neg_lo:[1,0,0]", always(1<<32 - 250)},
			{"a swap in LDS", "ds_store_b32 v9, v0\nv_mov_b32 v2, 7\nv_mov_b32 v3, 50\nds_cmpstore_b32 v9, v3, v2\nds_load_b32 v1, v9",
				func(lane uint32) uint32 { return map[bool]uint32{true: 50, false: lane}[lane == 7] }},
			{"checked by bytes", boundedBy("3") + "buffer_load_b32 v1, v9, s[8:11], null offen", loadedBelow(4, 1)},
			{"unchecked", boundedBy("2") + "buffer_load_b32 v1, v9, s[8:11], null offen", loadedBelow(32, 1)},
			{"checked by records", boundedBy("1") + "buffer_load_b32 v1, v0, s[8:11], null idxen", loadedBelow(16, 2)},
		})
	}
	runExamples(t, gpu.GFX1201, []example{
		{"scalar floats", "s_mov_b32 s8, 2.0\ns_fmaak_f32 s8, s8, s8, 0x40400000\ns_cmp_gt_f32 s8, 4.0\ns_cselect_b32 s8, s8, 0\nv_s_rcp_f32 s8, s8\nv_mov_b32 v1, s8",
			always(math.Float32bits(1.0 / 7))},
		{"a signed scalar byte", "s_load_i8 s8, s[4:5], 4\ns_wait_kmcnt 0\nv_mov_b32 v1, s8", always(0xffffffe9)},
		{"a number beats a signalling NaN", "v_max_num_f32 v1, 0x7f800001, v0\nv_max_num_f32 v1, 1.0, v1", always(0x3f800000)},
		{"a NaN beats a number", "v_maximum_f32 v1, 1.0, 0x7fc00000", always(0x7fc00000)},
		{"OCP's largest fp8", "v_mov_b32 v2, 0x7e0000\nv_cvt_f32_fp8 v1, v2 byte_sel:2", always(math.Float32bits(448))},
		{"OCP's bf8 overflows to infinity", "v_mov_b32 v1, 0\nv_cvt_pk_bf8_f32 v1.h, 0x47800000, -1.0 op_sel:[0,0,1]", always(0xbc7c0000)},
	})
}

func TestWhatGFX950Adds(t *testing.T) {
	runExamples(t, gpu.GFX950, []example{
		{"a truth table", "v_mov_b32 v2, 0xf0\nv_mov_b32 v3, 0xcc\nv_mov_b32 v4, 0xaa\nv_bitop3_b32 v1, v2, v3, v4 bitop3:0x6c", always(0x6c)},
		{"bf16 ties go to even", "v_mov_b32 v2, 0x3f808000\nv_mov_b32 v3, 0x3f818000\nv_cvt_pk_bf16_f32 v1, v2, v3", always(0x3f823f80)},
		{"four dwords straight to LDS", `v_lshlrev_b32 v2, 4, v0
			s_mov_b32 m0, 0
			s_bfm_b64 exec, 16, 0
			global_load_lds_dwordx4 v2, s[4:5]
			s_mov_b64 exec, -1
			s_waitcnt vmcnt(0)
			ds_read_b32 v1, v9`, func(lane uint32) uint32 { return 1000 + lane }},
		// Each half of LDS holds its own index. A lane gets a column of its group's 4 rows of 16.
		{"a transposing load", `v_lshlrev_b32 v2, 3, v0
			v_add_u32 v4, 1, v9
			v_lshl_or_b32 v4, v4, 16, v9
			v_add_u32 v5, 0x20002, v4
			ds_write_b64 v2, v[4:5]
			ds_read_b64_tr_b16 v[0:1], v2`, func(lane uint32) uint32 { return (lane/16*64+lane%16+32)*0x10001 + 16<<16 }},
	})
}
