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
		if checked[string(line.bytes)] || reported[mnemonic] {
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
}

func TestDecoderAgreesOnRareForms(t *testing.T) {
	for _, processor := range processors {
		agree(t, gpu.Find(processor), assemble(t, gpu.Find(processor), rareForms["both"]+rareForms[processor]+"\n"))
	}
}
