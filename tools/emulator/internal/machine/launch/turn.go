package launch

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// turn is how many instructions a wave runs before the next one may, so that a wave can spin on
// what another of its workgroup writes.
const turn = 1 << 14

// takeTurn runs a wave until it ends, waits for others or has had its turn.
func (c *core) takeTurn(s *slot) status {
	for stop := s.Clock + turn; s.Clock < stop; {
		b := c.Code.known(s.PC)
		if b == nil || b.relative || s.Mode&wave.ModeGPRIndex != 0 || s.Clock+uint64(len(b.steps)) > c.Budget {
			b = c.unusualBlock(s)
		}
		s.PC = b.end
		s.Clock += uint64(len(b.steps))
		c.stats.MFMA += b.mfma
		if b.accessesMemory {
			s.mayPoll = true
		}
		if s.Last = b.observed.last; c.observes(&s.Wave, &b.observed) {
			c.runObserved(&s.Wave, b.observed.steps)
		} else {
			c.runUnobserved(&s.Wave.Wave, b.work)
		}
		if b.observed.calls || b.observed.jumps {
			c.followCalls(&s.Wave, &b.observed)
		}
		switch b.last {
		case barrier:
			if c.Code.gpu.Generation == gpu.GFX12 && !s.hasSignalled && len(c.workgroup.Waves) > 1 {
				c.pc = b.steps[len(b.steps)-1].pc
				wave.Fail(wave.NoLane, "the wave waits at a barrier that it has not signalled. Put s_barrier_signal -1 before the wait")
			}
			return atBarrier
		case system:
			last := &b.steps[len(b.steps)-1]
			c.pc = last.pc
			if status := last.system(c, s); status != running {
				return status
			}
		case sleep:
			if s.mayPoll { // otherwise it is only a delay, which nothing else can end
				s.mayPoll = false
				return asleep
			}
		case end:
			return ended
		}
	}
	return running
}

// Inlined, this loop would reload all of its caller's variables after each instruction.
//
//go:noinline
func (c *core) runUnobserved(w *wave.Wave, work []action) {
	for _, next := range work {
		c.pc = next.pc
		next.run(w)
	}
}

// unusualBlock is for code that is new or indexed, and for the last instructions of the budget.
func (c *core) unusualBlock(s *slot) *block {
	c.pc = s.PC
	left := c.Budget - s.Clock
	if left == 0 {
		wave.Fail(wave.FirstLane(s.Exec()), "a wave has passed its budget of %d instructions, so it may be in an endless loop", c.Budget)
	}
	b := c.Code.blockFor(&s.Wave.Wave)
	if left < uint64(len(b.steps)) {
		return c.Code.prepare(blockOf(slices.Clone(b.steps[:left])))
	}
	return b
}
