package llvmtest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

const (
	loadV1    = "global_load_dword v1, v0, s[4:5]\n"
	twoVM     = loadV1 + "global_load_dwordx2 v[2:3], v0, s[4:5]\n"
	twoLDS    = "ds_read_b32 v1, v0\n ds_read_b32 v2, v0\n"
	twoSMEM   = "s_load_dword s8, s[4:5], 0\n s_load_dword s9, s[4:5], 4\n"
	toLDS     = "s_mov_b64 s[8:9], src_shared_base\n v_mov_b32 v1, s9\n"
	flatLDS   = toLDS + "flat_load_dword v2, v[0:1]\n"
	twoHalves = "global_load_short_d16 v1, v0, s[4:5]\n ds_read_u16_d16_hi v1, v0\n"
	// flatBoth reaches LDS in lane 0, and the data in the others.
	flatBoth = "v_mov_b32 v4, s4\n v_mov_b32 v5, s5\n s_mov_b64 s[8:9], src_shared_base\n v_writelane_b32 v5, s9, 0\n flat_load_dword v2, v[4:5]\n"
)

func TestMissingWaits(t *testing.T) {
	for name, c := range map[string]struct {
		source, summary string
		lane            int
	}{
		"no wait":         {twoVM + "s_mov_b64 exec, 8\n v_mov_b32 v4, v1", "v1 is read before an s_waitcnt vmcnt", 3},
		"short wait":      {twoVM + "s_waitcnt vmcnt(1)\n v_add_u32 v4, v1, v3", "v3 is read before", 0},
		"wrong counter":   {twoVM + "s_waitcnt lgkmcnt(0)\n ds_write_b32 v0, v1", "v1 is read before", 0},
		"accumulating":    {twoVM + "v_fmac_f32 v2, v0, v0", "v2 is read before", 0},
		"short LDS wait":  {twoLDS + "s_waitcnt lgkmcnt(1)\n v_add_u32 v4, v1, v2", "v2 is read before an s_waitcnt lgkmcnt", 0},
		"scalar order":    {twoSMEM + "s_waitcnt lgkmcnt(1)\n s_mov_b32 s10, s8", "s8 is read before", -1},
		"clock":           {"s_memtime s[8:9]\n s_mov_b32 s10, s9", "s9 is read before", -1},
		"implied VCC":     {"s_load_dwordx2 vcc, s[4:5], 0\n s_cbranch_vccz 0", "vcc_lo is read before", -1},
		"after a branch":  {twoVM + "s_branch 0\n v_mov_b32 v4, v1", "v1 is read before", 0},
		"loaded again":    {"v_mov_b32 v4, v1\n" + twoVM + "v_mov_b32 v4, v1\n s_waitcnt vmcnt(0)", "v1 is read before", 0},
		"second of two":   {loadV1 + loadV1 + "s_waitcnt vmcnt(1)\n v_mov_b32 v4, v1", "v1 is read before", 0},
		"half kept":       {twoVM + "v_fma_mixhi_f16 v2, v0, v0, v0", "v2 is read before", 0},
		"flat to LDS":     {flatLDS + "s_waitcnt vmcnt(0)\n v_mov_b32 v3, v2", "v2 is read before an s_waitcnt lgkmcnt", 0},
		"flat to both":    {flatBoth + "s_waitcnt lgkmcnt(0)\n v_mov_b32 v3, v2", "v2 is read before an s_waitcnt vmcnt", 1},
		"another lane":    {"s_mov_b64 exec, 2\n" + loadV1 + "s_mov_b64 exec, 1\n v_readlane_b32 s8, v1, 1", "v1 is read before", 1},
		"many readers":    {twoVM + "v_mov_b32 v4, v1\n v_mov_b32 v4, v2\n s_branch 0\n v_mov_b32 v4, v3", "v1 is read before", 0},
		"write":           {twoVM + "v_mov_b32 v3, 0", "v3 is written before an s_waitcnt vmcnt", 0},
		"write of a lane": {"s_mov_b64 exec, 6\n" + loadV1 + "s_mov_b64 exec, 12\n v_mov_b32 v1, 0", "v1 is written before", 2},
		"scalar write":    {twoSMEM + "s_mov_b32 s9, 0", "s9 is written before an s_waitcnt lgkmcnt", -1},
		"mask write":      {twoSMEM + "v_cmp_eq_u32 s[8:9], v0, v0", "s8 is written before", -1},
		"scalar loads":    {twoSMEM + "s_load_dword s8, s[4:5], 8", "s8 is written before", -1},
		"two queues":      {loadV1 + twoLDS, "v1 is written before an s_waitcnt vmcnt", 0},
		"flat after load": {"global_load_dword v2, v0, s[4:5]\n" + flatLDS, "v2 is written before", 0},
		"halves with ECC": {twoHalves, "v1 is written before", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := kernel{source: c.source, workgroups: 3, sramecc: true}.findings(t, report.Wait)
			require.Len(t, found, 1)
			assert.Contains(t, found[0].Summary, c.summary)
			assert.Equal(t, c.lane, found[0].Events[0].Lane)
		})
	}
}

func TestMissingWaitNamesBothInstructionsAndTheCount(t *testing.T) {
	found := kernel{source: twoVM + "v_mov_b32 v4, v1"}.findings(t, report.Wait)
	require.Len(t, found, 1)
	require.Len(t, found[0].Events, 2)
	assert.Equal(t, "v_mov_b32_e32 v4, v1", found[0].Events[0].Instruction)
	assert.EqualValues(t, entry, found[0].Events[1].PC)
	assert.Contains(t, found[0].Advice, "s_waitcnt vmcnt(1)")
}

func TestWhatNeedsNoWait(t *testing.T) {
	for name, source := range map[string]string{
		"loads in order":     twoVM + twoVM + "s_waitcnt vmcnt(1)\n v_mov_b32 v4, v1",
		"LDS in order":       twoLDS + twoLDS + "s_waitcnt lgkmcnt(1)\n v_mov_b32 v4, v1",
		"flat after LDS":     "ds_read_b32 v2, v0\n" + flatLDS,
		"other lanes":        "s_mov_b64 exec, 3\n" + loadV1 + "s_not_b64 exec, exec\n v_mov_b32 v1, 0\n v_mov_b32 v2, v1",
		"other lanes' queue": "v_cmpx_gt_u32 vcc, 9, v0\n" + loadV1 + "s_not_b64 exec, exec\n" + twoLDS,
		"no lanes":           "s_mov_b64 exec, 0\n" + loadV1 + "s_mov_b64 exec, -1\n v_mov_b32 v4, v1",
		"halves without ECC": twoHalves,
		"a store counts":     loadV1 + "global_store_byte v0, v0, s[4:5]\n s_waitcnt vmcnt(1)\n v_mov_b32 v4, v1",
		"a full counter":     "ds_read_b32 v1, v0\n" + strings.Repeat("ds_write_b8 v0, v0\n", 15) + "v_mov_b32 v4, v1",
		"the address":        "v_mov_b32 v2, v0\n global_load_dword v1, v2, s[4:5]\n v_mov_b32 v2, 0",
		"the last workgroup": "v_mov_b32 v1, 0\n" + loadV1,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Empty(t, kernel{source: source, workgroups: 40}.findings(t, report.Wait))
		})
	}
}
