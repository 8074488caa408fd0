package scalar

import (
	"math/bits"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// gate is a function of two bits, as the terms of an exclusive or. It applies without a call.
type gate struct{ one, a, b, both uint64 }

func (g gate) apply(a, b uint64) uint64 { return g.one ^ a&g.a ^ b&(g.b^a&g.both) }

const all = ^uint64(0)

var gates = map[string]gate{
	"and":   {both: all},
	"or":    {a: all, b: all, both: all},
	"xor":   {a: all, b: all},
	"andn1": {b: all, both: all},
	"andn2": {a: all, both: all},
	"orn1":  {one: all, a: all, both: all},
	"orn2":  {one: all, b: all, both: all},
	"nand":  {one: all, both: all},
	"nor":   {one: all, a: all, b: all, both: all},
	"xnor":  {one: all, a: all, b: all},
	"not":   {one: all, a: all},
}

// anyWidth holds the other operations that are the same at both widths.
var anyWidth = map[string]function{
	"wqm": func(a, _ uint64) uint64 { return (a | a>>1 | a>>2 | a>>3) & 0x1111111111111111 * 15 },
	"quadmask": func(a, _ uint64) (quads uint64) {
		for i := range 16 {
			quads |= wave.Bit(a>>(4*i)&15 != 0) << i
		}
		return quads
	},
	"bcnt1_i32": func(a, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) },
}

func fieldWidth(b uint64) uint64 { return min(b>>16&0x7f, 64) }

func unsignedField(shifted, b uint64) uint64 { return shifted & (1<<fieldWidth(b) - 1) }

func signedField(shifted int64, b uint64) uint64 {
	if fieldWidth(b) == 0 {
		return 0
	}
	unused := 64 - fieldWidth(b)
	return uint64(shifted << unused >> unused)
}

func magnitude(a uint64) uint64 { return uint64(max(signed(a), -signed(a))) }

var widthSpecific = map[string]function{
	"s_lshl_b32":      func(a, b uint64) uint64 { return a << (b & 31) },
	"s_lshl_b64":      func(a, b uint64) uint64 { return a << (b & 63) },
	"s_lshr_b32":      func(a, b uint64) uint64 { return a >> (b & 31) },
	"s_lshr_b64":      func(a, b uint64) uint64 { return a >> (b & 63) },
	"s_ashr_i32":      func(a, b uint64) uint64 { return uint64(signed(a) >> (b & 31)) },
	"s_ashr_i64":      func(a, b uint64) uint64 { return uint64(int64(a) >> (b & 63)) },
	"s_bfe_u32":       func(a, b uint64) uint64 { return unsignedField(a>>(b&31), b) },
	"s_bfe_u64":       func(a, b uint64) uint64 { return unsignedField(a>>(b&63), b) },
	"s_bfe_i32":       func(a, b uint64) uint64 { return signedField(signed(a)>>(b&31), b) },
	"s_bfe_i64":       func(a, b uint64) uint64 { return signedField(int64(a)>>(b&63), b) },
	"s_abs_i32":       func(a, _ uint64) uint64 { return magnitude(a) },
	"s_absdiff_i32":   func(a, b uint64) uint64 { return magnitude(a - b) },
	"s_bcnt0_i32_b32": func(a, _ uint64) uint64 { return uint64(32 - bits.OnesCount64(a)) },
	"s_bcnt0_i32_b64": func(a, _ uint64) uint64 { return uint64(64 - bits.OnesCount64(a)) },
}

// bindLogic binds the instructions that set SCC if their result is not zero.
func bindLogic(in *isa.Inst) wave.Op {
	operation, _ := split(in.Name)
	dst, a, b := &in.Dst, newSource(&in.Src[0]), newSource(&in.Src[1])
	logic, variant, _ := strings.Cut(operation, "_")
	g, isGate := gates[logic]
	width := widthOf(dst)
	if isGate && strings.HasSuffix(variant, "exec") {
		savesOld, exec := variant == "saveexec", &isa.Operand{Code: isa.Exec, Dwords: dst.Dwords}
		return func(w *wave.Wave) {
			old := w.Pair(isa.Exec) & width
			mask := g.apply(a.read(w), old) & width
			saved, _ := choose(savesOld, old, mask)
			w.SetScalar(dst, saved)
			setWithSCC(w, exec, mask)
		}
	}
	if isGate {
		return func(w *wave.Wave) { setWithSCC(w, dst, g.apply(a.read(w), b.read(w))&width) }
	}
	f := widthSpecific[in.Name]
	if f == nil {
		f = anyWidth[operation]
	}
	if f == nil {
		return nil
	}
	return func(w *wave.Wave) { setWithSCC(w, dst, f(a.read(w), b.read(w))&width) }
}

func setWithSCC(w *wave.Wave, dst *isa.Operand, result uint64) {
	w.SetScalar(dst, result)
	w.SCC = result != 0
}

var relations = map[string]func(a, b uint64) bool{
	"eq": func(a, b uint64) bool { return a == b },
	"lg": func(a, b uint64) bool { return a != b },
	"gt": func(a, b uint64) bool { return a > b },
	"ge": func(a, b uint64) bool { return a >= b },
	"lt": func(a, b uint64) bool { return a < b },
	"le": func(a, b uint64) bool { return a <= b },
}

func bindCompare(in *isa.Inst) wave.Op {
	operation, dataType := split(in.Name)
	kind, relation, _ := strings.Cut(operation, "_")
	a, b := newSource(&in.Src[0]), newSource(&in.Src[1])
	switch kind {
	case "bitcmp0", "bitcmp1":
		wanted, last := wave.Bit(kind == "bitcmp1"), 32*uint64(in.Src[0].Dwords)-1
		return func(w *wave.Wave) { w.SCC = a.read(w)>>(b.read(w)&last)&1 == wanted }
	case "cmp", "cmpk":
		if kind == "cmpk" {
			b = immediate(in)
		}
		// With their sign bits flipped, signed numbers compare as unsigned ones.
		holds, flip := relations[relation], wave.Bit(dataType == "i32")<<31
		return func(w *wave.Wave) { w.SCC = holds(a.read(w)^flip, b.read(w)^flip) }
	}
	return nil
}
