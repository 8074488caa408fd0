package llvmtest

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/hazard"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/launch"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// The assembler takes gfx90a's names of MFMA on gfx942 too.
const (
	half4    = "v_mfma_f32_4x4x4f16 v[16:19], v[2:3], v[2:3], v[8:11]"
	half16   = "v_mfma_f32_16x16x16f16 v[16:19], v[2:3], v[2:3], v[8:11]"
	half32   = "v_mfma_f32_32x32x8f16 v[16:31], v[2:3], v[2:3], 0"
	blocks16 = "v_mfma_f32_16x16x4f16 v[16:31], v[2:3], v[2:3], 0"
	single16 = "v_mfma_f32_16x16x4f32 v[16:19], v2, v2, v[8:11]"
	single32 = "v_mfma_f32_32x32x2f32 v[16:31], v2, v2, 0"
	double4  = "v_mfma_f64_4x4x4f64 v[16:17], v[2:3], v[2:3], v[8:9]"
	double16 = "v_mfma_f64_16x16x4f64 v[16:23], v[2:3], v[2:3], v[8:15]"

	readsResult  = "v_add_f32 v1, v16, v1"
	storesResult = "global_store_byte v0, v16, s[4:5]"
	compares     = "v_cmp_eq_u32 vcc, v0, v0"
	masks        = "v_cmpx_eq_u32 vcc, v0, v0"
	dotProduct   = "v_dot2_f32_f16 v1, v2, v2, v1"
)

// TestWaitStates has the figures of AMD's manuals, or LLVM's where those are lower.
func TestWaitStates(t *testing.T) {
	cases := []struct {
		first, second string
		waits         [2]int // on each of the processors
	}{
		{"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", "s_getreg_b32 s8, hwreg(HW_REG_MODE)", [2]int{2, 2}},
		{"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 0", [2]int{2, 2}},
		{"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", "s_getreg_b32 s8, hwreg(HW_REG_HW_ID)", [2]int{0, 0}},
		{"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 0", "v_mov_b32 v1, 0", [2]int{2, 2}},
		{"s_mov_b32 m0, 0", "s_movrels_b32 s8, s9", [2]int{1, 1}},
		{"s_mov_b32 m0, 0", "s_sendmsg sendmsg(MSG_INTERRUPT)", [2]int{1, 1}},
		{"s_mov_b32 m0, 0", "ds_gws_init v0 gds", [2]int{1, 1}},
		{compares, "v_mov_b32 v1, src_vccz", [2]int{5, 5}},
		{masks, "v_mov_b32 v1, src_execz", [2]int{5, 5}},
		{"v_readfirstlane_b32 s8, v0", "v_readlane_b32 s9, v0, s8", [2]int{4, 4}},
		{"v_readfirstlane_b32 s8, v0", "v_writelane_b32 v1, 0, s8", [2]int{4, 4}},
		{"v_readfirstlane_b32 s8, v0", "buffer_load_dword v1, off, s[0:3], s8", [2]int{5, 5}},
		{"v_readfirstlane_b32 s4, v0\n s_mov_b32 s4, 0", storesResult, [2]int{0, 0}},
		{"v_readfirstlane_b32 s4, v0", storesResult, [2]int{5, 5}},
		{"v_readfirstlane_b32 s8, v0", "v_add_u32 v1, s8, v0", [2]int{0, 2}},
		{"v_readfirstlane_b32 s8, v0", "s_mov_b32 s9, s8", [2]int{0, 0}},
		{compares, "v_div_fmas_f32 v1, v0, v0, v0", [2]int{4, 4}},
		{compares, "v_addc_co_u32 v1, vcc, v0, v0, vcc", [2]int{0, 0}},
		{masks, "v_mov_b32 v1, exec_lo", [2]int{0, 2}},
		{masks, "v_readfirstlane_b32 s8, v0", [2]int{0, 4}},
		{masks, "v_mov_b32 v1, v0 row_shr:1", [2]int{5, 5}},
		{masks, half4, [2]int{4, 4}},
		{masks, storesResult, [2]int{0, 0}},
		{"v_mov_b32 v2, v0", "v_mov_b32 v1, v2 row_shr:1", [2]int{2, 2}},
		{"v_mov_b32 v2, v0", "v_readlane_b32 s8, v2, 0", [2]int{0, 1}},
		{"v_mov_b32 v2, v0", half4, [2]int{2, 2}},
		{"global_store_dwordx3 v0, v[2:4], s[4:5]", "v_mov_b32 v4, 0", [2]int{1, 2}},
		{"global_store_dwordx2 v0, v[2:3], s[4:5]", "v_mov_b32 v3, 0", [2]int{0, 0}},
		{"buffer_store_dwordx4 v[2:5], off, s[0:3], 0", "v_mov_b32 v2, 0", [2]int{1, 2}},
		{"s_mov_b32 s8, 0\n buffer_store_dwordx4 v[2:5], off, s[0:3], s8", "v_mov_b32 v2, 0", [2]int{0, 0}},
		{"v_exp_f32 v16, v0", readsResult, [2]int{0, 1}},
		{"v_exp_f32 v16, v0", "v_rcp_f32 v1, v16", [2]int{0, 0}},
		{"v_add_u32_sdwa v16, v0, v0 dst_sel:WORD_1", readsResult, [2]int{0, 1}},
		{"v_mad_u16 v16, v0, v0, v0 op_sel:[0,0,0,1]", readsResult, [2]int{0, 1}},
		{dotProduct, dotProduct, [2]int{0, 0}},
		{dotProduct, "v_dot2_f32_f16 v3, v1, v2, v3", [2]int{3, 3}},
		{dotProduct, "ds_write_b32 v0, v1", [2]int{3, 3}},
		{dotProduct, "v_mov_b32 v1, 0", [2]int{3, 3}},

		{half4, readsResult, [2]int{5, 5}},
		{half16, readsResult, [2]int{11, 7}},
		{half32, readsResult, [2]int{19, 11}},
		{half32, "v_mov_b32 v1, v16", [2]int{17, 11}},
		{half32, "v_mov_b32 v1, v18", [2]int{19, 11}},
		{half32, "v_mov_b32 v31, 0", [2]int{19, 11}},
		{half16, "ds_read_b32 v16, v0", [2]int{11, 0}},
		{blocks16, storesResult, [2]int{11, 11}},
		{single16, readsResult, [2]int{11, 10}},
		{single32, storesResult, [2]int{19, 18}},
		{double4, readsResult, [2]int{6, 6}},
		{double4, storesResult, [2]int{9, 9}},
		{double16, readsResult, [2]int{11, 11}},
		{double16, storesResult, [2]int{18, 18}},
		{half16, "v_mfma_f32_4x4x4f16 a[0:3], v[16:17], v[2:3], 0", [2]int{11, 7}},
		{half16, "v_mfma_f32_16x16x16f16 v[16:19], v[2:3], v[2:3], v[16:19]", [2]int{0, 0}},
		{half4, "v_mfma_f32_4x4x4f16 v[16:19], v[2:3], v[2:3], v[16:19]", [2]int{0, 2}},
		{half16, "v_mfma_f32_4x4x4f16 v[24:27], v[2:3], v[2:3], v[18:21]", [2]int{8, 5}},
		{half16, "v_mfma_f64_4x4x4f64 v[24:25], v[2:3], v[2:3], v[16:17]", [2]int{9, 5}},
		{single16, "v_mfma_f32_4x4x1f32 v[24:27], v2, v2, v[18:21]", [2]int{8, 8}},
		{double4, "v_mfma_f64_4x4x4f64 v[16:17], v[2:3], v[2:3], v[16:17]", [2]int{4, 4}},
		{double16, "v_mfma_f64_16x16x4f64 v[16:23], v[2:3], v[2:3], v[16:23]", [2]int{0, 0}},
		{double16, "v_mfma_f64_4x4x4f64 v[24:25], v[2:3], v[2:3], v[16:17]", [2]int{9, 9}},
		{double16, "v_mfma_f32_4x4x4f16 v[24:27], v[2:3], v[2:3], v[16:19]", [2]int{0, 0}},
		{half16, "v_mov_b32 v8, 0", [2]int{7, 3}},
		{single16, "v_mov_b32 v8, 0", [2]int{7, 0}},
		// An MFMA in between stalls until the unit is free.
		{half16 + "\n v_mfma_f32_16x16x16f16 a[0:3], v[2:3], v[2:3], 0", readsResult, [2]int{3, 3}},
		{"v_mov_b32 v2, v0\n v_mfma_f32_4x4x4f16 a[0:3], v[4:5], v[4:5], 0", half4, [2]int{0, 0}},
	}
	sources := []string{"s_nop 0", "s_endpgm"}
	for _, c := range cases {
		sources = append(sources, c.first, c.second)
	}
	for i, processor := range processors {
		pieces := assembleEach(t, processor, sources)
		nop, end := pieces[0], pieces[1]
		for j, c := range cases {
			t.Run(processor+"/"+c.first+"/"+c.second, func(t *testing.T) {
				with := func(waits int) []*report.Finding {
					var found findings
					k := kernel{processor: processor, workgroups: 2, checks: []check.Check{hazard.New(&found)}}
					_, _, err := k.runCode(t, slices.Concat(pieces[2+2*j], bytes.Repeat(nop, waits), pieces[3+2*j], end))
					require.NoError(t, err)
					return found.all
				}
				assert.Empty(t, with(c.waits[i]))
				if c.waits[i] > 0 {
					found := with(c.waits[i] - 1)
					require.Len(t, found, 1)
					assert.Contains(t, found[0].Advice, "Put s_nop 0 between")
				}
			})
		}
	}
}

func TestWaitStatesAfterAWriteToAnAccumulatorOfGFX908(t *testing.T) {
	for operands, waits := range map[string]int{"v2, v2, a[0:3]": 1, "a0, v2, a[4:7]": 3} {
		with := func(waits int) []*report.Finding {
			source := "v_accvgpr_write_b32 a0, 0\n" + strings.Repeat("s_nop 0\n", waits) + "v_mfma_f32_4x4x1f32 a[4:7], " + operands
			return kernel{processor: "gfx908", source: source}.findings(t, report.Hazard)
		}
		assert.Empty(t, with(waits), operands)
		assert.Len(t, with(waits-1), 1, operands)
	}
}

// assembleEach starts the assembler only once.
func assembleEach(t *testing.T, processor string, sources []string) [][]byte {
	const separator = "s_wakeup"
	pieces := [][]byte{nil}
	for _, line := range assemble(t, gpu.Find(processor), strings.Join(sources, "\n"+separator+"\n")) {
		if last := &pieces[len(pieces)-1]; line.text != separator {
			*last = append(*last, line.bytes...)
		} else {
			pieces = append(pieces, nil)
		}
	}
	require.Len(t, pieces, len(sources))
	return pieces
}

func TestHazardsFollowThePathThatAWaveTakes(t *testing.T) {
	const source = half16 + `
		s_cmp_eq_u32 s6, %d
		s_branch 0
		s_cbranch_scc1 skipped
		s_nop 7
		skipped: ` + readsResult + "\n v_add_f32 v1, v17, v1"
	assert.Empty(t, kernel{source: fmt.Sprintf(source, 9), workgroups: 4}.findings(t, report.Hazard))

	found := kernel{source: fmt.Sprintf(source, 2), workgroups: 4}.findings(t, report.Hazard)
	require.Len(t, found, 1)
	assert.Equal(t, "v_add_f32 reads v16 too soon after v_mfma_f32_16x16x16f16 writes it: gfx90a needs 11 wait states between them, and there are 3.", found[0].Summary)
	assert.Contains(t, found[0].Advice, "Put s_nop 7 between")
	assert.Equal(t, [3]uint32{2, 0, 0}, found[0].Events[0].Workgroup)
	assert.EqualValues(t, entry, found[0].Events[1].PC)
}

func TestHazardAcrossTheEndOfALoop(t *testing.T) {
	const source = `
		s_mov_b32 s8, 0
		again: v_mov_b32 v1, v2 row_shr:1
		s_add_u32 s8, s8, 1
		s_cmp_lt_u32 s8, 3
		v_mov_b32 v2, v0
		s_cbranch_scc1 again`
	assert.Len(t, kernel{source: source}.findings(t, report.Hazard), 1)
}

func TestNoPathOfACompiledKernelHasAHazard(t *testing.T) {
	for _, path := range paths(t, "KERNELS") {
		if filepath.Ext(path) == ".o" {
			continue // the host's side of a batch
		}
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, codeobject.Walk(data, func(entry codeobject.Entry) error {
			contents, err := elf.NewFile(bytes.NewReader(entry.Object.Image))
			require.NoError(t, err)
			text, err := contents.Section(".text").Data()
			require.NoError(t, err)
			code := launch.NewCode(entry.Target.Processor, 0, text, nil, nil)
			var sites []*check.Site
			for pc := uint64(0); pc < uint64(len(text)); {
				if binary.LittleEndian.Uint32(text[pc:]) == 0 { // between functions
					pc += 4
					continue
				}
				in, err := code.Decode(pc)
				require.NoError(t, err)
				for _, part := range in.Parts() {
					sites = append(sites, &check.Site{Inst: part, PC: pc})
				}
				pc += uint64(in.Size)
				if slices.Contains([]string{"s_branch", "s_endpgm", "s_setpc_b64", "s_swappc_b64"}, in.Name) || strings.HasPrefix(in.Name, "s_cbranch") {
					hazard.New(nil).Prepare(&check.Block{Code: code, Sites: sites})
					for _, site := range sites {
						assert.Zero(t, site.Marked, "%s at %#x of the text of %s", site.Inst, site.PC, path)
					}
					sites = nil
				}
			}
			return nil
		}))
	}
}
