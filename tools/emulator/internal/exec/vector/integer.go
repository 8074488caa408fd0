package vector

import (
	"math/bits"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// exact defines an integer opcode by its true result, which clamp saturates and which otherwise
// wraps. Its flag is the carry out of 32 bits.
func exact(f func(a, b, c int64) int64) definition {
	return definition{lane: func(_ mode, a, b, c value) (value, bool) {
		result := value(f(int64(a), int64(b), int64(c)))
		return result, result>>32 != 0
	}}
}

func add(a, b, _ int64) int64             { return a + b }
func subtract(a, b, _ int64) int64        { return a - b }
func subtractReverse(a, b, _ int64) int64 { return b - a }
func multiply(a, b, _ int64) int64        { return a * b }
func multiplyAdd(a, b, c int64) int64     { return a*b + c }
func signed24(x int64) int64              { return x << 40 >> 40 }
func unsigned24(x int64) int64            { return x & (1<<24 - 1) }

func integerOps() table {
	mad24 := exact(func(a, b, c int64) int64 { return signed24(a)*signed24(b) + c }).on(i32)
	madU24 := exact(func(a, b, c int64) int64 { return unsigned24(a)*unsigned24(b) + c })
	ops := table{
		"v_add_u32":    exact(add),
		"v_sub_u32":    exact(subtract),
		"v_subrev_u32": exact(subtractReverse),
		"v_add_i32":    exact(add).on(i32),
		"v_sub_i32":    exact(subtract).on(i32),
		"v_add3_u32":   words(func(a, b, c uint32) uint32 { return a + b + c }),
		"v_xad_u32":    words(func(a, b, c uint32) uint32 { return (a ^ b) + c }),

		"v_mul_lo_u32":     words(func(a, b, _ uint32) uint32 { return a * b }),
		"v_mul_hi_u32":     words(func(a, b, _ uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }),
		"v_mul_hi_i32":     exact(func(a, b, _ int64) int64 { return a * b >> 32 }).on(i32),
		"v_mul_i32_i24":    mad24, // an absent source is 0
		"v_mad_i32_i24":    mad24,
		"v_mul_u32_u24":    madU24,
		"v_mad_u32_u24":    madU24,
		"v_mul_hi_i32_i24": exact(func(a, b, _ int64) int64 { return signed24(a) * signed24(b) >> 32 }).on(i32),
		"v_mul_hi_u32_u24": exact(func(a, b, _ int64) int64 { return unsigned24(a) * unsigned24(b) >> 32 }),
	}
	addOrderOps(ops, "u32", u32, 0)
	addOrderOps(ops, "i32", i32, signBit32)
	addOrderOps(ops, "u16", u16, 0)
	addOrderOps(ops, "i16", i16, signBit32)
	return ops
}

// addOrderOps adds minima, maxima and the median. Flipping the sign bit orders signed numbers as
// unsigned ones.
func addOrderOps(ops table, suffix string, k kind, s uint32) {
	ops["v_min_"+suffix] = words(func(a, b, _ uint32) uint32 { return min(a^s, b^s) ^ s }).on(k)
	ops["v_max_"+suffix] = words(func(a, b, _ uint32) uint32 { return max(a^s, b^s) ^ s }).on(k)
	ops["v_min3_"+suffix] = words(func(a, b, c uint32) uint32 { return min(a^s, b^s, c^s) ^ s }).on(k).keepingHalf()
	ops["v_max3_"+suffix] = words(func(a, b, c uint32) uint32 { return max(a^s, b^s, c^s) ^ s }).on(k).keepingHalf()
	ops["v_minmax_"+suffix] = words(func(a, b, c uint32) uint32 { return max(min(a^s, b^s), c^s) ^ s }).on(k)
	ops["v_maxmin_"+suffix] = words(func(a, b, c uint32) uint32 { return min(max(a^s, b^s), c^s) ^ s }).on(k)
	ops["v_med3_"+suffix] = words(func(a, b, c uint32) uint32 {
		return max(min(a^s, b^s), min(max(a^s, b^s), c^s)) ^ s
	}).on(k).keepingHalf()
}

// carryOps serves the opcodes without a carry in too, since an absent source is 0.
func carryOps() table {
	sum := exact(func(a, b, c int64) int64 { return a + b + c }).from(u32, u32, laneMask)
	difference := exact(func(a, b, c int64) int64 { return a - b - c }).from(u32, u32, laneMask)
	reverse := exact(func(a, b, c int64) int64 { return b - a - c }).from(u32, u32, laneMask)
	return table{
		"v_add_co_u32": sum, "v_addc_co_u32": sum,
		"v_sub_co_u32": difference, "v_subb_co_u32": difference,
		"v_subrev_co_u32": reverse, "v_subbrev_co_u32": reverse,
	}
}

func shortOps() table {
	return table{
		"v_add_u16":        exact(add).on(u16),
		"v_sub_u16":        exact(subtract).on(u16),
		"v_subrev_u16":     exact(subtractReverse).on(u16),
		"v_add_i16":        exact(add).on(i16).keepingHalf(),
		"v_sub_i16":        exact(subtract).on(i16).keepingHalf(),
		"v_mul_lo_u16":     exact(multiply).on(u16),
		"v_mad_u16":        exact(multiplyAdd).on(u16).keepingHalf(),
		"v_mad_i16":        exact(multiplyAdd).on(i16).keepingHalf(),
		"v_mad_legacy_u16": exact(multiplyAdd).on(u16),
		"v_mad_legacy_i16": exact(multiplyAdd).on(i16),
		"v_mad_u32_u16":    exact(multiplyAdd).from(u16, u16, u32),
		"v_mad_i32_i16":    exact(multiplyAdd).to(i32).from(i16, i16, i32),
		"v_lshlrev_b16":    words(func(a, b, _ uint32) uint32 { return b << (a & 15) }).on(u16),
		"v_lshrrev_b16":    words(func(a, b, _ uint32) uint32 { return b >> (a & 15) }).on(u16),
		"v_ashrrev_i16":    words(func(a, b, _ uint32) uint32 { return uint32(int32(b) >> (a & 15)) }).on(i16),
	}
}

func longOps() table {
	shift := func(def definition) definition { return def.to(u64).from(u32, u64, u32) }
	return table{
		"v_mov_b64":      exact(func(a, _, _ int64) int64 { return a }).on(u64),
		"v_lshlrev_b64":  shift(exact(func(a, b, _ int64) int64 { return b << (a & 63) })),
		"v_lshrrev_b64":  shift(exact(func(a, b, _ int64) int64 { return int64(uint64(b) >> (a & 63)) })),
		"v_ashrrev_i64":  shift(exact(func(a, b, _ int64) int64 { return b >> (a & 63) })),
		"v_lshl_add_u64": exact(func(a, b, c int64) int64 { return a<<(b&7) + c }).to(u64).from(u64, u32, u64),
		"v_mad_u64_u32": definition{lane: func(_ mode, a, b, c value) (value, bool) {
			sum, carry := bits.Add64(uint64(a*b), uint64(c), 0)
			return value(sum), carry != 0
		}}.to(u64).from(u32, u32, u64),
		"v_mad_i64_i32": definition{lane: func(_ mode, a, b, c value) (value, bool) {
			sum, carry := bits.Add64(uint64(a*b), uint64(c), 0)
			return value(sum), uint64(a*b^c)>>63 != carry // bit 64 of the signed sum
		}}.to(u64).from(i32, i32, u64),
	}
}

// byteOps holds the opcodes that sum over the parts of a register.
func byteOps() table {
	distance := func(a, b int64) int64 { return max(a-b, b-a) }
	multiplied := func(a, b int64) int64 { return a * b }
	return table{
		"v_sad_u8":    sumOfParts(8, u32, distance),
		"v_sad_u16":   sumOfParts(16, u32, distance),
		"v_sad_u32":   sumOfParts(32, u32, distance),
		"v_sad_hi_u8": sumOfParts(8, u32, func(a, b int64) int64 { return distance(a, b) << 16 }),
		"v_msad_u8":   sumOfParts(8, u32, func(a, b int64) int64 { return distance(a, b) * int64(wave.Bit(b != 0)) }),
		"v_lerp_u8": words(func(a, b, c uint32) (means uint32) {
			for shift := 0; shift < 32; shift += 8 {
				means |= (a>>shift&0xff + b>>shift&0xff + c>>shift&1) / 2 << shift
			}
			return means
		}),
		"v_dot2_i32_i16":  sumOfParts(16, i32, multiplied),
		"v_dot2_u32_u16":  sumOfParts(16, u32, multiplied),
		"v_dot4_i32_i8":   sumOfParts(8, i32, multiplied),
		"v_dot4_u32_u8":   sumOfParts(8, u32, multiplied),
		"v_dot8_i32_i4":   sumOfParts(4, i32, multiplied),
		"v_dot8_u32_u4":   sumOfParts(4, u32, multiplied),
		"v_dot2c_i32_i16": sumOfParts(16, i32, multiplied),
		"v_dot4c_i32_i8":  sumOfParts(8, i32, multiplied),
		"v_dot8c_i32_i4":  sumOfParts(4, i32, multiplied),
	}
}

// sumOfParts adds a term for each pair of parts to the third source. Parts are signed if k is.
func sumOfParts(width int, k kind, term func(a, b int64) int64) definition {
	mask, sign := int64(1)<<width-1, int64(wave.Bit(k == i32))<<(width-1)
	return exact(func(a, b, sum int64) int64 {
		for shift := 0; shift < 32; shift += width {
			sum += term(a>>shift&mask^sign-sign, b>>shift&mask^sign-sign)
		}
		return sum
	}).on(k)
}
