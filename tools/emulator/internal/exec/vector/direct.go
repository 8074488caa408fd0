package vector

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// direct is a calculation whose kernel can work on the registers themselves, since no operand has a
// modifier. Most instructions are such, so all that can be settled beforehand is.
type direct struct {
	shortcut
	result  wave.Place
	sources [3]wave.Place

	broadcast   simd.Kernel
	scalarCount uint8
	scalars     [2]isa.Code // those that go to the first temporaries

	mask, flags       isa.Code
	hasMask, hasFlags bool
	register, dwords  int

	general wave.Op // for the modes that the kernel does not serve
}

// newDirect returns nil if the calculation is not that simple.
func newDirect(c *calculation, d destination) *direct {
	if c.shortcut.kernel == 0 || c.route.partial || c.route.quieted || d.part.width != 32 || d.setsExec && d.flags.Code != isa.Exec {
		return nil
	}
	x := &direct{
		shortcut: c.shortcut, result: wave.InRegister(d.register), register: d.register, dwords: d.dwords,
		broadcast: simd.Broadcast.Kernel(),
		flags:     d.flags.Code, hasFlags: d.flags.Present(),
	}
	for i := range c.sources {
		if !x.place(i, &c.sources[i]) {
			return nil
		}
	}
	if c.route.swapped {
		x.sources[0], x.sources[1] = x.sources[1], x.sources[0]
	}
	return x
}

func (x *direct) place(i int, s *source) (possible bool) {
	o := &s.operand
	switch {
	case !o.Present():
		x.sources[i] = wave.Constant(0)
	case s.kind == laneMask:
		x.mask, x.hasMask = o.Code, true
		return o.IsScalarRegister()
	case s.kind == f16 || s.dpp != nil:
		return false
	case o.IsConstant():
		x.sources[i] = wave.Constant(join(s.modify(o.Value, 1), s.modify(o.Value, 0)))
	case s.modified:
		return false
	case o.IsVector():
		x.sources[i] = wave.InRegister(o.VectorIndex() + s.first)
	default:
		x.sources[i] = wave.InTemp(int(x.scalarCount))
		for dword := range s.kind.dwords() {
			if !o.IsScalarRegister() || int(x.scalarCount) == len(x.scalars) {
				return false
			}
			x.scalars[x.scalarCount] = o.Code + isa.Code(s.first+dword)
			x.scalarCount++
		}
	}
	return true
}

// reads tells whether a 32-bit source is in a register.
func (x *direct) reads(register int) bool {
	place := wave.InRegister(register)
	return x.sources[0] == place || x.sources[1] == place || x.sources[2] == place
}

// or returns the code, which leaves to general the modes that the kernel does not serve. Were it
// inlined, nothing in that code would be.
//
//go:noinline
func (x *direct) or(general wave.Op) wave.Op {
	x.general = general
	switch {
	case x.kernel == simd.Move.Kernel() && x.sources[0] == wave.InTemp(0):
		return func(w *wave.Wave) {
			if w.AllActive() {
				x.broadcast.Run(w.At(x.result), nil, nil, nil, x.scalar(w, 0), 0)
			} else {
				x.runMasked(w)
			}
		}
	case x.scalarCount == 0 && !x.hasMask && !x.hasFlags:
		return func(w *wave.Wave) {
			if w.AllActive() && x.serves(w) {
				x.kernel.Run(w.At(x.result), w.At(x.sources[0]), w.At(x.sources[1]), w.At(x.sources[2]), 0, x.flush(w))
			} else {
				x.runMasked(w)
			}
		}
	}
	return func(w *wave.Wave) {
		if !w.AllActive() || !x.serves(w) || x.scalarCount > 1 {
			x.runMasked(w)
			return
		}
		if x.scalarCount > 0 {
			x.broadcast.Run(&w.Temp[0], nil, nil, nil, x.scalar(w, 0), 0)
		}
		flags := x.kernel.Run(w.At(x.result), w.At(x.sources[0]), w.At(x.sources[1]), w.At(x.sources[2]), x.maskIn(w), x.flush(w))
		if x.hasFlags {
			w.SetMask(x.flags, flags^x.inversion)
		}
	}
}

func (x *direct) scalar(w *wave.Wave, i int) uint64 { return uint64(w.S[x.scalars[i]&127]) }

func (x *direct) maskIn(w *wave.Wave) uint64 {
	if x.hasMask {
		return w.Pair(x.mask)
	}
	return 0
}

func (x *direct) runMasked(w *wave.Wave) {
	if !x.serves(w) {
		x.general(w)
		return
	}
	for i := range int(x.scalarCount) {
		x.broadcast.Run(&w.Temp[i], nil, nil, nil, x.scalar(w, i), 0)
	}
	flags := x.kernel.Run(&w.Temp[tempLow], w.At(x.sources[0]), w.At(x.sources[1]), w.At(x.sources[2]), x.maskIn(w), x.flush(w))
	for i := range x.dwords {
		w.Write(&w.V[x.register+i], &w.Temp[tempLow+i], w.Exec())
	}
	if x.hasFlags {
		w.SetMask(x.flags, (flags^x.inversion)&w.Exec())
	}
}
