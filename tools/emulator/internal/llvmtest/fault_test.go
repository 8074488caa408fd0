package llvmtest

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

func TestAccessOutsideAnAllocationIsReported(t *testing.T) {
	fault := kernel{items: 256, source: `
		v_lshlrev_b32 v1, 2, v0
		global_store_dword v1, v0, s[4:5] offset:21`}.fault(t)
	assert.EqualError(t, fault, "store of 4 bytes outside any allocation, at offset 1021 of the data (1024 bytes at 0x7f0000000000)")
	assert.Equal(t, uint64(0x7f00000003fd), fault.Address)
	assert.Equal(t, report.Event{Kernel: fault.Event.Kernel, PC: 0x104, Instruction: "global_store_dword v1, v0, s[4:5] offset:21", Wave: 3, Lane: 58}, fault.Event)
}

func TestOnlyTensilesAddressBeyondLDSIsNoFault(t *testing.T) {
	data, _, err := kernel{source: `
		v_mov_b32 v1, 0xf00000
		ds_write_b32 v1, v0
		ds_read_b32 a0, v1
		v_lshlrev_b32 v2, 2, v0
		s_waitcnt lgkmcnt(0)
		global_store_dword v2, a0, s[4:5]`}.run(t)
	require.NoError(t, err)
	assert.Equal(t, make([]uint32, 64), data[:64])

	for _, source := range []string{
		"v_mov_b32 v1, 0xe00000\n ds_write_b32 v1, v0",
		"v_add_u32 v1, 0xf00000, v0\n ds_read_u8 v2, v1",
	} {
		assert.ErrorContains(t, kernel{source: source}.fault(t), "bytes of LDS")
	}
}

func TestFaults(t *testing.T) {
	const buffer = "s_mov_b32 s6, 2000\n s_mov_b32 s7, 0x20000\n v_lshlrev_b32 v1, 5, v0\n"
	for name, c := range map[string]struct {
		source, reason string
		lane           int
	}{
		"before the data":  {"global_load_ubyte v1, v0, s[4:5] offset:-3", "3 bytes before the data", 0},
		"scalar":           {"s_load_dwordx2 s[8:9], s[4:5], 1020", "scalar load of 8 bytes outside", -1},
		"scalar store":     {"s_store_dwordx2 s[8:9], s[4:5], 1020", "scalar store of 8 bytes outside", -1},
		"lying descriptor": {buffer + "buffer_load_dword v2, v1, s[4:7], 0 offen", "at offset 1024 of the data", 32},
		"LDS":              {"ds_write_b16 v0, v0 offset:500", "outside the workgroup's 512 bytes of LDS", 11},
		"scratch":          {"scratch_load_ubyte v1, v0, off", "outside the lane's 32 bytes of scratch", 32},
		"stack":            {"buffer_store_dword v0, off, s[0:3], 0 offset:32", "32 bytes of scratch", 0},
		"unaligned atomic": {"global_atomic_add v0, v0, s[4:5]", "not a multiple of its 4 bytes", 1},

		"not emulated":   {"buffer_load_format_x v1, off, s[0:3], 0", "does not know the instruction buffer_load_format_x", -1},
		"unknown opcode": {".long 0xbfff0000", "family SOPP, opcode 127, bytes 00 00 ff bf", -1},
		"trap":           {"s_mov_b64 exec, 32\n s_trap 2", "the kernel trapped", 5},
		"wild jump":      {"s_setpc_b64 s[4:5]", "jump to 0x7f0000000000", -1},
	} {
		t.Run(name, func(t *testing.T) {
			fault := kernel{source: c.source}.fault(t)
			assert.Contains(t, fault.Reason, c.reason)
			assert.Equal(t, c.lane, fault.Lane)
		})
	}
}

func TestFaultInTheMiddleOfABlockNamesItsInstruction(t *testing.T) {
	fault := kernel{source: "s_nop 0\n s_waitcnt 0\n ds_write_b32 v0, v0 offset:512\n v_mov_b32 v1, v0"}.fault(t)
	assert.Equal(t, uint64(0x108), fault.Event.PC)
	assert.Contains(t, fault.Event.Instruction, "ds_write_b32")
}

func TestBudgetStopsAnEndlessLoop(t *testing.T) {
	fault := kernel{workgroups: 4, items: 128, budget: 50_000, source: `
		s_cmp_eq_u32 s6, 2
		s_cbranch_scc0 done
		v_cmpx_eq_u32 vcc, 70, v0
		forever: s_cbranch_execnz forever
		done:`}.fault(t)
	assert.ErrorContains(t, fault, "budget of 50000 instructions, so it may be in an endless loop")
	assert.Equal(t, report.Event{Kernel: fault.Event.Kernel, PC: 0x110, Instruction: "s_cbranch_execnz 65535", Workgroup: [3]uint32{2, 0, 0}, Wave: 1, Lane: 6}, fault.Event)
}

func TestBudgetAllowsExactlyItsInstructions(t *testing.T) {
	k := kernel{workgroups: 3, items: 128, budget: 2, source: "s_nop 0"}
	_, stats, err := k.run(t)
	require.NoError(t, err)
	assert.EqualValues(t, 12, stats.Instructions)
	k.budget = 1
	assert.Contains(t, k.fault(t).Reason, "budget")
}

func TestGarbageEndsInAReport(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		code := binary.LittleEndian.AppendUint64(nil, random.Uint64()|uint64(i&2)<<30)
		k := kernel{processor: gpu.All[i%len(gpu.All)].Name, budget: 10, checks: instructionChecks(new(findings))}
		require.NotPanics(t, func() {
			if _, _, err := k.runCode(t, code); err != nil {
				require.NotEmpty(t, err.Error())
			}
		}, "% x on %s", code, k.processor)
	}
}
