package llvmtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/launch"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// agree compares text and length, and reports one difference for each mnemonic.
func agree(t *testing.T, processor *gpu.GPU, lines []line) (distinct []*isa.Inst) {
	require.NotEmpty(t, lines)
	checked, reported := map[string]bool{}, map[string]bool{}
	for _, line := range lines {
		mnemonic, _, _ := strings.Cut(line.text, " ")
		if checked[string(line.bytes)] || reported[mnemonic] || mnemonic == "v_illegal" { // zeros between functions
			continue
		}
		checked[string(line.bytes)] = true
		// What follows an instruction must not change how it decodes.
		in, err := isa.Decode(processor, append(line.bytes[:len(line.bytes):len(line.bytes)], 0xff, 0xff, 0xff, 0xff))
		switch {
		case err != nil:
			t.Errorf("%s at %#x: %v", line.text, line.address, err)
		case in.String() != line.text || int(in.Size) != len(line.bytes):
			t.Errorf("% x on %s\nllvm-objdump: %s\ndecoder:      %s (%d bytes)", line.bytes, processor, line.text, in, in.Size)
		default:
			distinct = append(distinct, in)
			continue
		}
		reported[mnemonic] = true
	}
	return distinct
}

func TestEveryKernelIsDecodedAndEmulated(t *testing.T) {
	for _, path := range paths(t, "KERNELS") {
		if filepath.Ext(path) == ".o" {
			continue // the host's side of a batch
		}
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		instructions := 0
		require.NoError(t, codeobject.Walk(data, func(entry codeobject.Entry) error {
			g := gpu.Find(entry.Target.Processor)
			if kernels := entry.Object.Kernels; len(kernels) > 0 {
				g = g.WithLanes(int(kernels[0].WavefrontSize))
			}
			lines := disassemble(t, g, writeTemporary(t, entry.Object.Image))
			for _, in := range agree(t, g, lines) {
				if !launch.Emulates(in) {
					t.Errorf("%s is not emulated", in)
				}
			}
			instructions += len(lines)
			return nil
		}))
		assert.NotZero(t, instructions, path)
		t.Logf("%s: %d instructions", filepath.Base(path), instructions)
	}
}

// rareForms holds operands and modifiers that our kernels may happen not to use.
var rareForms = map[string]string{
	"both": `
		s_mov_b64 flat_scratch, src_private_base
		s_add_u32 ttmp2, exec_hi, -17
		s_getreg_b32 m0, hwreg(HW_REG_HW_ID, 8, 4)
		s_setreg_b32 hwreg(HW_REG_MODE), vcc_lo
		s_set_gpr_idx_on s3, gpr_idx(SRC0,DST)
		s_waitcnt vmcnt(37) expcnt(2)
		s_sendmsg sendmsg(MSG_INTERRUPT)
		s_sleep 127
		s_load_dwordx2 s[4:5], s[2:3], s9 offset:0x40 glc
		s_load_dword s4, s[2:3], -8
		s_load_dword s4, s[2:3], m0
		v_add_f64 v[0:1], -|v[2:3]|, neg(0.15915494309189532) clamp div:2
		v_rcp_f64 v[0:1], 0x40590000
		v_add_f16 v0, 0x4248, v1
		v_add_u16 v0, 0xff00, v1
		v_mad_u16 v0, v1, v2, v3 op_sel:[1,0,0,1]
		v_pack_b32_f16 v0, v1, -4.0 op_sel:[0,1,1]
		v_div_scale_f32 v0, s[6:7], -v1, v2, 1.0
		v_fma_mix_f32 v0, -v1, |v2|, v3 op_sel_hi:[1,0,1] clamp
		v_add_f32_dpp v0, -v1, |v2| row_shr:3 row_mask:0xa bank_mask:0x1 bound_ctrl:1
		v_mov_b32_dpp v0, v1 quad_perm:[1,0,3,2]
		v_mov_b32_dpp v0, v1 row_bcast:31
		v_addc_co_u32_sdwa v0, vcc, 3, v2, vcc dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:WORD_1
		v_mfma_f32_4x4x1f32 a[0:3], a4, v5, 1.0 cbsz:2 abid:3 blgp:5
		ds_read2st64_b64 a[0:3], v1 offset1:3
		ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM,"01pip")
		ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM,3,2,0,1)
		ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST,8,3)
		ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,4)
		ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE,16)
		ds_swizzle_b32 v0, v1 offset:swizzle(ROTATE,1,5)
		buffer_load_dwordx3 a[2:4], v[0:1], s[4:7], 12 idxen offen offset:4095
		global_load_dword v0, v[2:3], off offset:-4096
		scratch_store_short v1, v2, off offset:-2`,
	"gfx90a": `
		global_atomic_cmpswap_x2 v[0:1], v2, v[4:7], s[2:3] glc slc
		buffer_atomic_add v0, off, s[4:7], s8 glc
		buffer_wbl2
		global_load_dword v[2:3], off lds`,
	"gfx942": `
		flat_atomic_add v0, v[2:3], v4 offset:8 sc0 nt sc1
		scratch_load_dword v0, v1, s2 offset:4
		global_load_lds_dword v[2:3], off
		buffer_wbl2 sc0 sc1
		v_cvt_f32_fp8_sdwa v0, v1 src0_sel:BYTE_2
		v_mfma_f64_4x4x4_4b_f64 v[0:1], v[2:3], v[4:5], v[0:1] neg:[1,0,1]`,
	"gfx950": `
		v_bitop3_b32 v0, v1, v2, v3 bitop3:0xc8
		v_bitop3_b16 v0, v1, v2, v3 bitop3:6 op_sel:[1,0,0,1]
		v_permlane32_swap_b32_e64 v0, v1 bound_ctrl:1 fi:1
		buffer_load_dwordx4 v1, s[4:7], 0 offen lds`,
	"rdna": `
		s_mov_b64 s[102:103], null
		s_getreg_b32 m0, hwreg(HW_REG_HW_ID1, 8, 4)
		s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME)
		s_delay_alu instid0(TRANS32_DEP_2) | instskip(SKIP_3) | instid1(SALU_CYCLE_1)
		s_waitcnt_depctr depctr_va_vdst(3) depctr_sa_sdst(0)
		s_load_b64 s[4:5], s[2:3], s9 offset:-8
		v_fma_f32 v0, -|0x12345678|, m0, v2 clamp
		v_fmac_f16 v0.h, v1.l, v127.h
		v_fmac_f16_e64 v200.h, v1.h, 0.5
		v_cmpx_lt_f16_e64 v1.h, -v2.l
		v_cndmask_b16 v0.h, 0x3c00, -v1.h, s4
		v_add3_u32_e64_dpp v0, v1, v2, v3 row_xmask:3 fi:1
		v_add_f32_e64_dpp v0, -v1, |v2| dpp8:[7,6,5,4,3,2,1,0] fi:1
		v_cmp_lt_f32 vcc_lo, v1, v2 row_share:2 bound_ctrl:1
		v_add_co_ci_u32 v0, null, v1, v2, s7
		v_permlanex16_b32 v0, v1, s2, 0x76543210 op_sel:[1,0]
		v_dual_fmaak_f32 v0, v1, v2, 0x40490fdb :: v_dual_cndmask_b32 v3, v6, v5
		v_dual_mov_b32 v255, 1.0 :: v_dual_fmamk_f32 v2, v3, 0x3f800000, v4
		ds_load_2addr_stride64_b64 v[0:3], v1 offset1:3
		scratch_load_d16_hi_i8 v0, v1, s2 offset:-4
		scratch_store_b8 off, v2, off offset:9`,
	"gfx1100": `
		s_waitcnt vmcnt(37) lgkmcnt(40)
		s_waitcnt_vscnt null, 3
		v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[16:23], 1.0 op_sel:[0,0,1] neg_lo:[1,0,0]
		buffer_atomic_cmpswap_b64 v[0:3], v[4:5], s[4:7], 12 idxen offen offset:4095 glc slc
		global_load_b32 v0, v1, s[2:3] offset:-4096 glc slc dlc`,
	"gfx1201": `
		s_wait_loadcnt_dscnt 0x203
		s_barrier_signal -1
		s_barrier_wait -1
		s_prefetch_data s[2:3], 0x40, s4, 7
		s_fmamk_f32 s0, s1, 0x3f800000, s2
		v_cvt_f32_fp8 v0, v1 byte_sel:2
		v_wmma_i32_16x16x16_iu8 v[0:7], v[8:9], v[10:11], 0 neg_lo:[1,1,0] clamp
		buffer_store_b96 v[0:2], v4, s[4:7], m0 offen offset:8388607 th:TH_STORE_NT scope:SCOPE_DEV
		flat_atomic_add_u64 v[0:1], v[2:3], v[4:5] offset:-8 th:TH_ATOMIC_RETURN scope:SCOPE_SYS
		global_load_b32 v0, v[2:3], off th:TH_LOAD_LU
		global_inv scope:SCOPE_SE`,
}

func TestDecoderAgreesOnRareForms(t *testing.T) {
	for name, shared := range map[string]string{"gfx90a": "both", "gfx942": "both", "gfx950": "both", "gfx1100": "rdna", "gfx1201": "rdna"} {
		g := gpu.Find(name)
		agree(t, g, assemble(t, g, rareForms[shared]+rareForms[name]+"\n"))
	}
}
