package vector

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// halfDot adds two products of halves to a float of some kind, where u16 stands for bf16. It flushes f32
// denormals, and on gfx90a those of the halves.
func halfDot(f *format, sum kind) binder {
	return func(in *isa.Inst) wave.Op {
		selectLow, selectHigh := halfSelects(in)
		element := func(bits value, high uint8, negate bool) float64 {
			half := uint64(bits>>(high&1*16)&0xffff) ^ wave.Bit(negate)<<15
			if in.GPU.FlushesHalfProducts {
				half = f.flush(half)
			}
			return f.widen(half)
		}
		plain, modifiers := *in, [2]isa.Operand{}
		for i := range modifiers {
			if in.Family == isa.VOP3P {
				modifiers[i] = in.Src[i]
				plain.Src[i].Neg, plain.Src[i].Abs = false, false
			}
		}
		def := definition{lane: func(_ mode, a, b, c value) (value, bool) {
			times := func(a, b float64) float64 { return withFirstNaN(a*b, a, b, 0) }
			low := times(element(a, selectLow, modifiers[0].Neg), element(b, selectLow>>1, modifiers[1].Neg))
			high := times(element(a, selectHigh, modifiers[0].Abs), element(b, selectHigh>>1, modifiers[1].Abs))
			products := withFirstNaN(low+high, low, high, 0)
			if sum == u16 {
				return value(f.narrow(FuseToOdd(products, 1, f.widen(uint64(c))), toNearest)), false
			}
			return floatValue(FuseToOdd(products, 1, c.float())), false
		}}.to(sum).from(u32, u32, sum)
		general := bindDefinition(&plain, def)
		if simd.Available() && f == &binary16 && sum == f32Flushed && isPlainDot(in) {
			return bindPlainDot(in, def, general)
		}
		return general
	}
}

// mixedDot takes from neg_lo whether each source's parts are signed.
func mixedDot(width int) binder {
	return func(in *isa.Inst) wave.Op {
		plain, signs := *in, [2]int64{}
		for i := range signs {
			signs[i], plain.Src[i].Neg = int64(wave.Bit(in.Src[i].Neg))<<(width-1), false
		}
		if width == 8 && in.Src[0].Neg && in.Src[1].Neg {
			return bindDefinition(&plain, definitions["v_dot4_i32_i8"])
		}
		term := func(a, b int64) int64 { return (a ^ signs[0] - signs[0]) * (b ^ signs[1] - signs[1]) }
		return bindDefinition(&plain, sumOfParts(width, u32, term).on(i32))
	}
}

// isPlainDot tells whether a dot product takes its pairs from registers, as they are.
func isPlainDot(in *isa.Inst) bool {
	low, high := halfSelects(in)
	plain := func(o isa.Operand) bool { return o.IsVector() && !o.Neg && !o.Abs }
	return low&3 == 0 && high&3 == 3 && plain(in.Src[0]) && plain(in.Src[1]) &&
		in.DPP == nil && in.SDWA == nil && !in.Clamp && in.OMod == 0 && in.OpSel == 0
}

func bindPlainDot(in *isa.Inst, def definition, general wave.Op) wave.Op {
	path, addend := newShortcut(def.through(route{op: simd.DotPairs})), newSource(sourceOperand(in, 2), f32, isa.Dword)
	least := simd.LeastF16 * uint32(wave.Bit(in.GPU.FlushesHalfProducts))
	return func(w *wave.Wave) {
		if !path.serves(w) {
			general(w)
			return
		}
		for i := range 2 {
			simd.WidenF16((*[2]vector)(w.Temp[2*i:]), w.Register(&in.Src[i], 0), least)
		}
		path.kernel.Run(&w.Temp[tempLow], &w.Temp[0], &w.Temp[2], addend.read(w, 0, 4), 0, path.flush(w))
		w.Write(w.Register(&in.Dst, 0), &w.Temp[tempLow], w.Exec())
	}
}
