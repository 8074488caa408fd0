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
	relative       bool // its one instruction adds M0 to the number of a register
	work           []action

	observed observedBlock // only with checks
}

func blockOf(steps []step) *block {
	last := &steps[len(steps)-1]
	b := &block{steps: steps, end: last.pc + uint64(last.inst.Size), last: last.kind, relative: isRelative(last.inst)}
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
	if s.inst.Family == isa.SOPP {
		return s.kind != wait && !s.inst.IsHint()
	}
	return s.kind > wait || isRelative(s.inst) || slices.Contains(blockEnders, s.inst.Name)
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
	if w.Mode&wave.ModeGPRIndex != 0 || b.relative {
		return c.withIndex(&b.steps[0], w.S[isa.M0])
	}
	return b
}

// newBlock stops before an instruction that cannot run, which is a fault only once a wave is there.
func (c *Code) newBlock(start uint64) *block {
	var steps []step
	for pc := start; len(steps) < longestBlock; {
		more, err := c.stepsAt(pc)
		if err != nil && pc == start {
			wave.Fail(wave.NoLane, "%v", err)
		} else if err != nil || pc != start && isRelative(more[0].inst) {
			break
		}
		steps = append(steps, more...)
		last := &steps[len(steps)-1]
		if pc += uint64(last.inst.Size); last.endsBlock() {
			break
		}
	}
	b := c.prepare(blockOf(steps))
	c.blocks[(start-c.base)/4].Store(b)
	return b
}
