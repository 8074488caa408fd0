package launch

import (
	"math/bits"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// longestBlock bounds the work of binding a block again when a jump leads into its middle.
const longestBlock = 256

// block is instructions of which only the last can use the PC, stop the wave or change how others decode.
type block struct {
	steps          []step
	end            uint64 // the PC after them
	mfma           uint64 // how many of them are MFMA
	last           kind
	accessesMemory bool
	work           []action

	observed observedBlock // only with checks
}

func blockOf(steps []step) *block {
	last := &steps[len(steps)-1]
	b := &block{steps: steps, end: last.pc + uint64(last.inst.Size), last: last.kind}
	for _, s := range steps {
		b.mfma += wave.Bit(s.inst.Family == isa.MFMA)
		b.accessesMemory = b.accessesMemory || s.kind == memoryAccess
		if s.run != nil {
			b.work = append(b.work, s.action)
		}
	}
	return b
}

// blockEnders holds those that are not in the family of branches.
var blockEnders = []string{
	"s_getpc_b64", "s_setpc_b64", "s_swappc_b64", "s_call_b64", "s_setreg_b32", "s_setreg_imm32_b32", "s_set_gpr_idx_on",
}

func (s *step) endsBlock() bool {
	if name := s.inst.Name; s.inst.Family == isa.SOPP {
		return name != "s_nop" && name != "s_waitcnt" && name != "s_setprio"
	}
	return s.kind > wait || slices.Contains(blockEnders, s.inst.Name)
}

// known returns nil unless a block has been made for an address.
func (c *Code) known(pc uint64) *block {
	// The rotation puts an unaligned address out of range.
	if index := bits.RotateLeft64(pc-c.base, -2); index < uint64(len(c.blocks)) {
		return c.blocks[index].Load()
	}
	return nil
}

func (c *Code) blockFor(w *wave.Wave) *block {
	b := c.known(w.PC)
	if b == nil {
		b = c.newBlock(w.PC)
	}
	if w.Mode&wave.ModeGPRIndex != 0 {
		return c.withIndex(&b.steps[0], w.S[isa.M0])
	}
	return b
}

// newBlock stops before an instruction that cannot run, which is a fault only once a wave is there.
func (c *Code) newBlock(start uint64) *block {
	var steps []step
	for pc := start; len(steps) < longestBlock; {
		s, err := c.stepAt(pc)
		if err != nil && pc == start {
			wave.Fail(wave.NoLane, "%v", err)
		} else if err != nil {
			break
		}
		steps = append(steps, s)
		if pc += uint64(s.inst.Size); s.endsBlock() {
			break
		}
	}
	b := c.prepare(blockOf(steps))
	c.blocks[(start-c.base)/4].Store(b)
	return b
}

type indexedKey struct {
	pc uint64
	m0 uint32
}

// withIndex is one instruction as it runs after s_set_gpr_idx_on: M0 holds an index, and says to
// which operands of a vector instruction it is added.
func (c *Code) withIndex(s *step, m0 uint32) *block {
	key := indexedKey{s.pc, m0 & 0xf0ff}
	if known, found := c.indexed.Load(key); found {
		return known.(*block)
	}
	in, index := *s.inst, isa.Code(m0&0xff)
	for i, o := range []*isa.Operand{&in.Src[0], &in.Src[1], &in.Src[2], &in.Dst} {
		// An index out of range is no fault: compilers read speculatively.
		if in.Family.IsVALU() && m0>>(12+i)&1 != 0 && o.IsVector() && o.Code%256+index+isa.Code(o.Dwords) <= 256 {
			o.Code += index
		}
	}
	moved, _ := bind(&in) // other registers make no difference to that
	moved.pc = s.pc
	b := c.prepare(blockOf([]step{moved}))
	c.indexed.Store(key, b)
	return b
}
