package vector

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// shortcut is a route's kernel, and the modes in which it computes what the definition does.
type shortcut struct {
	kernel                      simd.Kernel // 0 if there is none
	inversion                   uint64
	modeBits, wanted            uint32
	alwaysFlushed, neverFlushed simd.Flush
}

func newShortcut(def definition) shortcut {
	s := shortcut{kernel: def.route.op.Kernel(), inversion: -wave.Bit(def.route.inverted)}
	for _, k := range [...]kind{def.dst, def.src[0], def.src[1], def.src[2]} {
		switch k {
		case f16, f64:
			s.require(3<<wave.ModeRound64|wave.ModeFP16Ovfl, 0)
			s.require(3<<wave.ModeDenormal64, 3<<wave.ModeDenormal64)
		case f32, f32Flushed:
			s.require(3<<wave.ModeRound32, 0)
		}
	}
	switch def.route.op {
	case simd.MinSingles, simd.MaxSingles, simd.MinThreeSingles, simd.MaxThreeSingles:
		if !def.route.quieted {
			s.require(wave.ModeIEEE, wave.ModeIEEE)
		}
	}
	if def.dst == f32Flushed || def.route.op == simd.MultiplyAddSingles {
		s.alwaysFlushed = simd.FlushInputs | simd.FlushResults
	}
	if def.src[0] == f32Kept {
		s.neverFlushed = simd.FlushInputs
	}
	return s
}

func (s *shortcut) require(bits, value uint32) {
	s.modeBits, s.wanted = s.modeBits|bits, s.wanted|value
}

func (s *shortcut) serves(w *wave.Wave) bool { return w.Mode&s.modeBits == s.wanted }

func (s *shortcut) flush(w *wave.Wave) simd.Flush {
	return simd.Flush(^w.Mode>>wave.ModeDenormal32&3)&^s.neverFlushed | s.alwaysFlushed
}

// computeInParts needs a result that is none of the sources.
func (c *calculation) computeInParts(w *wave.Wave, active uint64, result *vector) (flags uint64) {
	left := c.computeByKernel(w, result)
	if c.readsVCC {
		left |= w.VCC()
	}
	if left&active == 0 {
		return 0
	}
	return c.computeByLane(w, left&active, result, nil)
}

var singleOne = wave.Constant(0x3f800000)

func (c *calculation) computeByKernel(w *wave.Wave, result *vector) (flags uint64) {
	var in [3]*vector
	var mask uint64
	for i := range c.sources {
		switch s := &c.sources[i]; {
		case !s.operand.Present():
			in[i] = &absent
		case s.kind == laneMask:
			mask = w.Scalar(&s.operand)
		case s.kind == f16:
			in[i] = &w.Temp[2*i]
			simd.HalfToSingle.Kernel().Run(in[i], s.read(w, 0, 2*i), nil, nil, 0, 0)
		case c.route.quieted:
			in[i] = &w.Temp[2*i]
			simd.MultiplySingles.Kernel().Run(in[i], s.read(w, 0, 2*i), w.At(singleOne), nil, 0, 0)
		case s.kind.bits() == 64:
			s.read(w, 1, 2*i+1) // which lies next to the low halves
			fallthrough
		default:
			in[i] = s.read(w, 0, 2*i)
		}
	}
	if c.route.swapped {
		in[0], in[1] = in[1], in[0]
	}
	flags = c.shortcut.kernel.Run(result, in[0], in[1], in[2], mask, c.shortcut.flush(w))
	if c.dst == f16 {
		simd.SingleToHalf.Kernel().Run(result, result, nil, nil, 0, 0)
	}
	return flags ^ c.shortcut.inversion
}
