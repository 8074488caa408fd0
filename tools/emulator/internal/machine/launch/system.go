package launch

import (
	"slices"
	"strings"
	"time"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// systemOp is an instruction that reaches beyond its wave. It says how the wave goes on.
type systemOp func(c *core, s *slot) status

// wholeWorkgroup is the number of the one barrier that GFX12 has for kernels.
const wholeWorkgroup = -1

var powerOn = time.Now()

// bindSystem returns nil for any other instruction.
func bindSystem(in *isa.Inst) systemOp {
	// Clocks follow real time, so that a kernel that waits for a millisecond does.
	clock := func(megahertz uint32, first, width uint16) systemOp {
		return func(_ *core, s *slot) status {
			s.SetScalar(&in.Dst, uint64(time.Since(powerOn))*uint64(megahertz)/1000>>first&(1<<width-1))
			return running
		}
	}
	count := func(s *slot) uint32 { return s.Register(&in.Address, 0)[wave.FirstLane(s.Exec())%s.Lanes()] }
	board, field, asks := &in.GPU.Board, in.HardwareField(), strings.HasPrefix(in.Name, "s_sendmsg_rtn_")
	switch {
	case in.Name == "s_memtime":
		return clock(board.ClockMHz, 0, 64)
	case in.Name == "s_memrealtime", asks && in.Imm == isa.GetRealTime:
		return clock(board.WallClockMHz, 0, 64)
	case asks && in.Imm == isa.GetDoorbell: // only the way to a trap asks
		return clock(0, 0, 0)
	case in.Name == "s_getreg_b32" && field.Register == "SHADER_CYCLES":
		return clock(board.ClockMHz, field.Offset, min(field.Width, 20))
	case in.Name == "s_getreg_b32" && field.Register == "SHADER_CYCLES_LO":
		return clock(board.ClockMHz, field.Offset, field.Width)
	case in.Name == "s_getreg_b32" && field.Register == "SHADER_CYCLES_HI":
		return clock(board.ClockMHz, 32+field.Offset, field.Width)
	case strings.HasPrefix(in.Name, "s_barrier_signal") && int32(in.Src[0].Value) == wholeWorkgroup:
		return func(c *core, s *slot) status {
			if strings.HasSuffix(in.Name, "_isfirst") {
				s.SCC = !slices.ContainsFunc(c.slots[:len(c.workgroup.Waves)], func(other *slot) bool { return other.hasSignalled })
			}
			s.hasSignalled = true
			return running
		}
	case in.Name == "s_sendmsg" && in.Imm == isa.Interrupt:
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
