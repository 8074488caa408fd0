package launch

import (
	"time"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// systemOp is an instruction that reaches beyond its workgroup. It says how the wave goes on.
type systemOp func(c *core, s *slot) status

var powerOn = time.Now()

// bindSystem returns nil for any other instruction.
func bindSystem(in *isa.Inst) systemOp {
	// Clocks follow real time, so that a kernel that waits for a millisecond does.
	clock := func(megahertz uint32) systemOp {
		return func(_ *core, s *slot) status {
			s.SetScalar(&in.Dst, uint64(time.Since(powerOn))*uint64(megahertz)/1000)
			return running
		}
	}
	count := func(s *slot) uint32 { return s.Register(&in.Address, 0)[wave.FirstLane(s.Exec())%s.Lanes()] }
	const interrupt = 1
	switch {
	case in.Name == "s_memtime":
		return clock(in.GPU.Board.ClockMHz)
	case in.Name == "s_memrealtime":
		return clock(in.GPU.Board.WallClockMHz)
	case in.Name == "s_sendmsg" && in.Imm == interrupt:
		return func(c *core, _ *slot) status {
			c.Device.Interrupt()
			c.resume()
			return running
		}
	case in.Name == "ds_gws_init":
		return func(c *core, s *slot) status {
			c.Device.barrier.set(count(s))
			return running
		}
	case in.Name == "ds_gws_barrier":
		return func(c *core, s *slot) status {
			if s.opening == 0 {
				c.observeGridBarrier(s, false)
				s.opening = c.Device.barrier.arrive(count(s))
			}
			if !c.Device.barrier.hasOpened(s.opening) {
				s.PC -= uint64(in.Size)
				return asleep
			}
			s.opening = 0
			c.observeGridBarrier(s, true)
			return running
		}
	}
	return nil
}
