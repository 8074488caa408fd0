package launch

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"

// GFX9 indexes vector registers in a mode, in which M0 also says which operands are indexed. RDNA has these
// moves instead, listed with the same bits.
var relativeMoves = map[string]uint32{"v_movrels_b32": 0x1000, "v_movreld_b32": 0x8000, "v_movrelsd_b32": 0x9000}

func isRelative(in *isa.Inst) bool { return relativeMoves[in.Name] != 0 }

type indexedKey struct {
	pc uint64
	m0 uint32
}

// withIndex is one instruction as it runs with a value of M0.
func (c *Code) withIndex(s *step, m0 uint32) *block {
	in := *s.inst
	if isRelative(&in) {
		m0, in.Name = min(m0, 0xff)|relativeMoves[in.Name], "v_mov_b32"
	}
	key := indexedKey{s.pc, m0 & 0xf0ff}
	if known, found := c.indexed.Load(key); found {
		return known.(*block)
	}
	return c.indexedBlock(in, key)
}

func (c *Code) indexedBlock(in isa.Inst, key indexedKey) *block {
	index := isa.Code(key.m0 & 0xff)
	for i, o := range []*isa.Operand{&in.Src[0], &in.Src[1], &in.Src[2], &in.Dst} {
		// An index out of range is no fault: compilers read speculatively.
		if in.Family.IsVALU() && key.m0>>(12+i)&1 != 0 && o.IsVector() && o.Code%256+index+isa.Code(o.Dwords) <= 256 {
			o.Code += index
		}
	}
	moved, _ := bind(&in) // other registers make no difference to that
	moved.pc = key.pc
	b := c.prepare(blockOf([]step{moved}))
	c.indexed.Store(key, b)
	return b
}
