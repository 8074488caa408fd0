package isa

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

func (in *Inst) listSMEM(l *listing) {
	if strings.Contains(in.Name, "prefetch") {
		l.present(in.Base)
		l.operand("%#x, %s, %d", in.Offset, cmp.Or(in.ScalarOffset, Operand{Dwords: 1, spelling: asNull}), in.Imm)
		return
	}
	l.present(cmp.Or(in.Data[0], in.Dst), in.Base, in.ScalarOffset)
	if in.HasOffset && !in.ScalarOffset.Present() && in.Offset == 0 && in.GPU.Generation == gpu.GFX11 {
		l.operand("null")
	} else if in.HasOffset && !in.ScalarOffset.Present() {
		l.operand("%#x", in.Offset)
	}
	l.modifierIf(in.HasOffset && in.ScalarOffset.Present(), "offset:%#x", in.Offset)
	if in.GPU.IsRDNA() {
		in.listCachePolicy(l)
	} else {
		l.modifierIf(in.GLC, "glc")
	}
}

// HasTwoAddresses tells whether a DS instruction has two offsets of 8 bits, not one of 16.
func (in *Inst) HasTwoAddresses() bool {
	return strings.Contains(in.Name, "2st64_") || strings.HasPrefix(in.Name, "ds_read2") ||
		strings.HasPrefix(in.Name, "ds_write2") || strings.HasPrefix(in.Name, "ds_wrxchg2")
}

func (in *Inst) listDS(l *listing) {
	l.present(in.Dst, in.Address, in.Data[0], in.Data[1])
	switch {
	case in.HasTwoAddresses():
		l.modifierIf(in.Offset&0xff != 0, "offset0:%d", in.Offset&0xff)
		l.modifierIf(in.Offset>>8 != 0, "offset1:%d", in.Offset>>8)
	case in.Name == "ds_swizzle_b32":
		l.modifierIf(in.Offset != 0, "offset:%s", swizzleText(uint16(in.Offset)))
	default:
		l.modifierIf(in.Offset != 0, "offset:%d", in.Offset)
	}
	l.modifierIf(in.GDS, "gds")
}

func swizzleText(p uint16) string {
	and, or, xor := p&31, p>>5&31, p>>10&31
	group := 32 - and
	switch {
	case p >= 0xe000:
		return fmt.Sprintf("swizzle(FFT,%d)", and)
	case p >= 0xc000:
		return fmt.Sprintf("swizzle(ROTATE,%d,%d)", xor&1, or)
	case p>>8 == 0x80:
		return fmt.Sprintf("swizzle(QUAD_PERM,%d,%d,%d,%d)", p&3, p>>2&3, p>>4&3, p>>6&3)
	case p >= 0x8000:
		return fmt.Sprint(p)
	case and == 31 && or == 0 && bits.OnesCount16(xor) == 1:
		return fmt.Sprintf("swizzle(SWAP,%d)", xor)
	case and == 31 && or == 0 && xor > 0 && bits.OnesCount16(xor+1) == 1:
		return fmt.Sprintf("swizzle(REVERSE,%d)", xor+1)
	case group > 1 && bits.OnesCount16(group) == 1 && or < group && xor == 0:
		return fmt.Sprintf("swizzle(BROADCAST,%d,%d)", group, or)
	}
	fromZero, fromOne := or^xor, (and|or)^xor
	var pattern []byte
	for bit := 4; bit >= 0; bit-- {
		pattern = append(pattern, "0pi1"[fromZero>>bit&1<<1|fromOne>>bit&1])
	}
	return fmt.Sprintf("swizzle(BITMASK_PERM,%q)", pattern)
}

var (
	scopeNames      = [...]string{"CU", "SE", "DEV", "SYS"}
	hintNames       = [...]string{"RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "NT_WB"}
	atomicHintNames = [...]string{"RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "CASCADE_RT", "CASCADE_NT", "CASCADE_NT"}
)

func (in *Inst) hintText() string {
	kind, name := "LOAD", hintNames[in.Hint]
	if in.Data[0].Present() {
		kind, name = "STORE", strings.Replace(name, "LU", "WB", 1)
	}
	switch {
	case strings.Contains(in.Name, "_atomic_"):
		kind, name = "ATOMIC", atomicHintNames[in.Hint]
	case in.Hint == 3 && in.Scope == System:
		name = "BYPASS"
	}
	return "TH_" + kind + "_" + name
}

func (in *Inst) listCachePolicy(l *listing) {
	if in.GPU.Generation == gpu.GFX12 {
		l.modifierIf(in.Hint != 0, "th:%s", in.hintText())
		l.modifierIf(in.Scope != ComputeUnit, "scope:SCOPE_%s", scopeNames[in.Scope])
		return
	}
	names := [3]string{"glc", "slc", "scc"}
	if in.GPU.ScopedCaches {
		names = [3]string{"sc0", "nt", "sc1"}
	}
	for i, set := range [3]bool{in.GLC, in.SLC, in.SCC} {
		l.modifierIf(set, "%s", names[i])
	}
	l.modifierIf(in.DLC, "dlc")
	l.modifierIf(in.LDS && !strings.Contains(in.Name, "_lds_"), "lds")
}

func (in *Inst) listMUBUF(l *listing) {
	if in.Data[0].Present() {
		l.present(in.Data[0])
	} else {
		l.present(in.Dst)
	}
	if in.Base.Present() {
		l.operand("%s, %s, %s", in.Address, in.Base, in.ScalarOffset)
	}
	l.modifierIf(in.IdxEn, "idxen")
	l.modifierIf(in.OffEn, "offen")
	l.modifierIf(in.Offset != 0, "offset:%d", in.Offset)
	in.listCachePolicy(l)
}

func (in *Inst) listFlat(l *listing) {
	l.present(in.Dst)
	if !in.IsCacheControl() && !strings.Contains(in.Name, "_addtid_") {
		l.operand("%s", in.Address)
	}
	l.present(in.Data[0])
	if in.Family != FLAT && !in.IsCacheControl() {
		l.operand("%s", in.Base)
	}
	l.modifierIf(in.Offset != 0, "offset:%d", in.Offset)
	in.listCachePolicy(l)
}
