package memory

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// shuffle is how far lanes reach. On GFX11, the halves of a wide wave stay apart.
type shuffle struct {
	within        uint32 // a mask of the bits of a lane's number
	fetchInactive bool
}

func shuffleOf(in *isa.Inst) shuffle {
	s := shuffle{uint32(in.GPU.Lanes - 1), strings.Contains(in.Name, "_fi_")}
	if in.GPU.Generation == gpu.GFX11 {
		s.within = 31
	}
	return s
}

// other is the lane whose dword would be at an address, were values in memory.
func (s shuffle) other(lane int, address uint32) uint32 {
	return (address/4&s.within | uint32(lane)&^s.within) % wave.MaxLanes
}

// gather gives each active lane the value of another, or zero if that one is inactive.
func (s shuffle) gather(w *wave.Wave, dst, values, addresses *wave.Vector, immediate uint32) {
	result, readable := &w.Temp[0], w.Exec()|-wave.Bit(s.fetchInactive)
	for lane := range w.Lanes() {
		from := s.other(lane, addresses[lane]+immediate)
		result[lane] = values[from] & -uint32(readable>>from&1)
	}
	w.Write(dst, result, w.Exec())
}

func bindPermute(in *isa.Inst) wave.Op {
	s := shuffleOf(in)
	if strings.HasPrefix(in.Name, "ds_bpermute_") {
		return func(w *wave.Wave) {
			s.gather(w, w.Register(&in.Dst, 0), w.Register(&in.Data[0], 0), w.Register(&in.Address, 0), uint32(in.Offset))
		}
	}
	return func(w *wave.Wave) {
		address, values, result := w.Register(&in.Address, 0), w.Register(&in.Data[0], 0), &w.Temp[0]
		clear(result[:])
		for mask := w.Exec(); mask != 0; mask &= mask - 1 {
			lane := wave.FirstLane(mask)
			result[s.other(lane, address[lane]+uint32(in.Offset))] = values[lane]
		}
		w.Register(&in.Dst, 0).Merge(result, w.Exec())
	}
}

func bindSwizzle(in *isa.Inst) wave.Op {
	pattern := uint32(in.Offset)
	low, middle, high := pattern&31, pattern>>5&31, pattern>>10&31
	var sources wave.Vector
	for lane := range uint32(wave.MaxLanes) {
		switch {
		case pattern >= 0xe000: // the FFT mode
			return nil
		case pattern >= 0xc000:
			rotation := middle
			if high&1 != 0 {
				rotation = -rotation
			}
			sources[lane] = lane&(32|low) | (lane+rotation)&31&^low
		case pattern >= 0x8000:
			sources[lane] = lane&^3 | pattern>>(lane&3*2)&3
		default:
			sources[lane] = (lane&(32|low) | middle) ^ high
		}
		sources[lane] *= 4
	}
	s := shuffleOf(in)
	return func(w *wave.Wave) {
		// The data is in the address field.
		s.gather(w, w.Register(&in.Dst, 0), w.Register(&in.Address, 0), &sources, 0)
	}
}
