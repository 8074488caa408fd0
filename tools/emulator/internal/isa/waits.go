package isa

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// Counter is a kind of memory operation that a wave can wait for.
type Counter uint8

// The counters. On GFX9, stores count among the loads.
const (
	Loads Counter = iota
	Stores
	LDSAccesses
	ScalarLoads // complete in any order, and share the counter of LDS before GFX12
	Counters
)

// NoWait is the count of a counter that an instruction does not wait for.
const NoWait = 1<<16 - 1

// WaitCounts says how many operations of each kind a wait leaves outstanding.
type WaitCounts [Counters]uint16

// Capacity is how many operations a counter can hold. A wave that would issue more stalls.
func Capacity(g *gpu.GPU, c Counter) uint16 {
	if c == LDSAccesses && !g.IsRDNA() {
		return 15
	}
	return 63
}

// sharedCounts is the fields of s_waitcnt.
func (in *Inst) sharedCounts() (vm, export, lgkm uint16) {
	if in.GPU.IsRDNA() {
		return in.Imm >> 10, in.Imm & 7, in.Imm >> 4 & 63
	}
	return in.Imm&15 | in.Imm>>14<<4, in.Imm >> 4 & 7, in.Imm >> 8 & 15
}

// IsWait tells whether the instruction waits for memory.
func (in *Inst) IsWait() bool {
	return strings.HasPrefix(in.Name, "s_wait") && in.Name != "s_waitcnt_depctr" && in.Name != "s_wait_event"
}

// WaitCounts takes an instruction for which IsWait holds.
func (in *Inst) WaitCounts() WaitCounts {
	c, low, high := WaitCounts{NoWait, NoWait, NoWait, NoWait}, in.Imm&63, in.Imm>>8&63
	switch in.Name {
	case "s_waitcnt":
		if in.GPU.Generation == gpu.GFX12 { // there it waits for everything
			return WaitCounts{}
		}
		c[Loads], _, c[LDSAccesses] = in.sharedCounts()
		c[ScalarLoads] = c[LDSAccesses]
	case "s_wait_idle":
		return WaitCounts{}
	case "s_waitcnt_vmcnt", "s_wait_loadcnt":
		c[Loads] = low
	case "s_waitcnt_vscnt", "s_wait_storecnt":
		c[Stores] = low
	case "s_waitcnt_lgkmcnt":
		c[LDSAccesses], c[ScalarLoads] = low, low
	case "s_wait_dscnt":
		c[LDSAccesses] = low
	case "s_wait_kmcnt":
		c[ScalarLoads] = low
	case "s_wait_loadcnt_dscnt":
		c[Loads], c[LDSAccesses] = high, low
	case "s_wait_storecnt_dscnt":
		c[Stores], c[LDSAccesses] = high, low
	}
	return c
}

// VectorCounter is the counter that a buffer, global, scratch or flat instruction raises.
func (in *Inst) VectorCounter() Counter {
	if in.GPU.IsRDNA() && !in.Dst.Present() && !strings.HasSuffix(in.Name, "_inv") {
		return Stores
	}
	return Loads
}

// WaitFor is how assembly waits for a counter, as a format that takes the count.
func WaitFor(g *gpu.GPU, c Counter) string {
	if g.Generation == gpu.GFX12 {
		return [...]string{"s_wait_loadcnt %d", "s_wait_storecnt %d", "s_wait_dscnt %d", "s_wait_kmcnt %d"}[c]
	}
	return [...]string{"s_waitcnt vmcnt(%d)", "s_waitcnt_vscnt null, %d", "s_waitcnt lgkmcnt(%d)", "s_waitcnt lgkmcnt(%d)"}[c]
}

var hints = map[string]bool{
	"s_nop": true, "s_setprio": true, "s_wakeup": true, "s_icache_inv": true, "s_incperflevel": true, "s_decperflevel": true,
	"s_ttracedata": true, "s_ttracedata_imm": true, "s_delay_alu": true, "s_waitcnt_depctr": true, "s_clause": true,
	"s_set_inst_prefetch_distance": true, "s_version": true,
}

// IsHint tells whether the instruction affects only timing and tracing.
func (in *Inst) IsHint() bool {
	const releaseRegisters = 3
	return hints[in.Name] || strings.Contains(in.Name, "_prefetch_") || in.Name == "s_sendmsg" && in.GPU.IsRDNA() && in.Imm == releaseRegisters
}
