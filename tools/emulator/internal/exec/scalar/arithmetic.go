package scalar

import (
	"math/bits"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// withCarry computes a result and SCC from two sources and SCC. 32-bit sources are zero-extended.
type withCarry func(a, b, scc uint64) (uint64, bool)

func carryOut(sum uint64) (uint64, bool) { return sum, sum>>32 != 0 }
func overflow(sum int64) (uint64, bool)  { return uint64(sum), sum != signed(uint64(sum)) }

func choose(first bool, a, b uint64) (uint64, bool) {
	if first {
		return a, true
	}
	return b, false
}

func shiftAndAdd(shift int) withCarry {
	return func(a, b, _ uint64) (uint64, bool) { return carryOut(a<<shift + b) }
}

func selectBySCC(a, b, scc uint64) (uint64, bool) { return choose(scc != 0, a, b) }

var settingSCC = map[string]withCarry{
	"s_add_u32":       shiftAndAdd(0),
	"s_lshl1_add_u32": shiftAndAdd(1),
	"s_lshl2_add_u32": shiftAndAdd(2),
	"s_lshl3_add_u32": shiftAndAdd(3),
	"s_lshl4_add_u32": shiftAndAdd(4),
	"s_sub_u32":       func(a, b, _ uint64) (uint64, bool) { return carryOut(a - b) },
	"s_addc_u32":      func(a, b, c uint64) (uint64, bool) { return carryOut(a + b + c) },
	"s_subb_u32":      func(a, b, c uint64) (uint64, bool) { return carryOut(a - b - c) },
	"s_add_i32":       func(a, b, _ uint64) (uint64, bool) { return overflow(signed(a) + signed(b)) },
	"s_sub_i32":       func(a, b, _ uint64) (uint64, bool) { return overflow(signed(a) - signed(b)) },
	"s_min_i32":       func(a, b, _ uint64) (uint64, bool) { return choose(signed(a) < signed(b), a, b) },
	"s_max_i32":       func(a, b, _ uint64) (uint64, bool) { return choose(signed(a) > signed(b), a, b) },
	"s_min_u32":       func(a, b, _ uint64) (uint64, bool) { return choose(a < b, a, b) },
	"s_max_u32":       func(a, b, _ uint64) (uint64, bool) { return choose(a > b, a, b) },
	"s_cselect_b32":   selectBySCC,
	"s_cselect_b64":   selectBySCC,
}

type function func(a, b uint64) uint64

// position is -1 for a bit that is not found.
func position(index, width int) uint64 {
	if index >= width {
		return ^uint64(0)
	}
	return uint64(index)
}

var keepingSCC = map[string]function{
	"s_mul_i32":         func(a, b uint64) uint64 { return a * b },
	"s_mul_u64":         func(a, b uint64) uint64 { return a * b },
	"s_add_u64":         func(a, b uint64) uint64 { return a + b },
	"s_sub_u64":         func(a, b uint64) uint64 { return a - b },
	"s_mul_hi_u32":      func(a, b uint64) uint64 { return a * b >> 32 },
	"s_mul_hi_i32":      func(a, b uint64) uint64 { return uint64(signed(a) * signed(b) >> 32) },
	"s_bfm_b32":         func(a, b uint64) uint64 { return (1<<(a&31) - 1) << (b & 31) },
	"s_bfm_b64":         func(a, b uint64) uint64 { return (1<<(a&63) - 1) << (b & 63) },
	"s_pack_ll_b32_b16": func(a, b uint64) uint64 { return a&0xffff | b<<16 },
	"s_pack_lh_b32_b16": func(a, b uint64) uint64 { return a&0xffff | b&^0xffff },
	"s_pack_hl_b32_b16": func(a, b uint64) uint64 { return a>>16 | b<<16 },
	"s_pack_hh_b32_b16": func(a, b uint64) uint64 { return a>>16 | b&^0xffff },
	"s_brev_b32":        func(a, _ uint64) uint64 { return bits.Reverse64(a) >> 32 },
	"s_brev_b64":        func(a, _ uint64) uint64 { return bits.Reverse64(a) },
	"s_ff0_i32_b32":     func(a, _ uint64) uint64 { return position(bits.TrailingZeros64(^a), 32) },
	"s_ff0_i32_b64":     func(a, _ uint64) uint64 { return position(bits.TrailingZeros64(^a), 64) },
	"s_ff1_i32_b32":     func(a, _ uint64) uint64 { return position(bits.TrailingZeros64(a), 32) },
	"s_ff1_i32_b64":     func(a, _ uint64) uint64 { return position(bits.TrailingZeros64(a), 64) },
	"s_flbit_i32_b32":   func(a, _ uint64) uint64 { return position(bits.LeadingZeros64(a<<32), 32) },
	"s_flbit_i32_b64":   func(a, _ uint64) uint64 { return position(bits.LeadingZeros64(a), 64) },
	"s_flbit_i32":       func(a, _ uint64) uint64 { return position(leadingSigns(uint64(signed(a)))-32, 32) },
	"s_flbit_i32_i64":   func(a, _ uint64) uint64 { return position(leadingSigns(a), 64) },
	"s_sext_i32_i8":     func(a, _ uint64) uint64 { return uint64(int8(a)) },
	"s_sext_i32_i16":    func(a, _ uint64) uint64 { return uint64(int16(a)) },
	"s_bitreplicate_b64_b32": func(a, _ uint64) (doubled uint64) {
		for i := range 32 {
			doubled |= a >> i & 1 * 3 << (2 * i)
		}
		return doubled
	},
	// The second source of these is the destination.
	"s_bitset0_b32": func(a, d uint64) uint64 { return d &^ (1 << (a & 31)) },
	"s_bitset0_b64": func(a, d uint64) uint64 { return d &^ (1 << (a & 63)) },
	"s_bitset1_b32": func(a, d uint64) uint64 { return d | 1<<(a&31) },
	"s_bitset1_b64": func(a, d uint64) uint64 { return d | 1<<(a&63) },
}

func leadingSigns(a uint64) int { return bits.LeadingZeros64(a ^ uint64(int64(a)>>63)) }

// sameAs names the instruction that computes the same from the first source and the destination.
var sameAs = map[string]string{
	"s_movk_i32": "s_mov_b32", "s_addk_i32": "s_add_i32", "s_mulk_i32": "s_mul_i32",
	"s_cmovk_i32": "s_cselect_b32", "s_cmov_b32": "s_cselect_b32", "s_cmov_b64": "s_cselect_b64",
}

func bindArithmetic(in *isa.Inst) wave.Op {
	name, dst, a, b := in.Name, &in.Dst, newSource(&in.Src[0]), newSource(&in.Src[1])
	if other, found := sameAs[name]; found {
		name = other
	}
	if in.Family == isa.SOPK {
		a = immediate(in)
	}
	if in.ReadsDst {
		b = newSource(dst)
	}
	if name == "s_mov_b32" || name == "s_mov_b64" {
		return func(w *wave.Wave) { w.SetScalar(dst, a.read(w)) }
	}
	if f := keepingSCC[name]; f != nil {
		return func(w *wave.Wave) { w.SetScalar(dst, f(a.read(w), b.read(w))) }
	}
	if f := settingSCC[name]; f != nil {
		return func(w *wave.Wave) {
			result, scc := f(a.read(w), b.read(w), wave.Bit(w.SCC))
			w.SetScalar(dst, result)
			w.SCC = scc
		}
	}
	return nil
}
