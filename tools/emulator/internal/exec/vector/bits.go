package vector

import (
	"math/bits"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// words defines an opcode on 32-bit integers.
func words(f func(a, b, c uint32) uint32) definition {
	return definition{words: func(d, a, b, c *vector) {
		for i := range d {
			d[i] = f(a[i], b[i], c[i])
		}
	}}
}

func bitOps() table {
	move := words(func(a, _, _ uint32) uint32 { return a })
	ops := table{
		"v_cvt_i32_i16":       move.from(i16, u32, u32),
		"v_cvt_u32_u16":       move.from(u16, u32, u32),
		"v_mov_b32":           move,
		"v_accvgpr_mov_b32":   move,
		"v_accvgpr_read_b32":  move,
		"v_accvgpr_write_b32": move,
		"v_cndmask_b32":       words(func(a, b, c uint32) uint32 { return a ^ (a^b)&-c }).from(u32, u32, laneMask),

		"v_not_b32":    words(func(a, _, _ uint32) uint32 { return ^a }),
		"v_and_b32":    words(func(a, b, _ uint32) uint32 { return a & b }),
		"v_or_b32":     words(func(a, b, _ uint32) uint32 { return a | b }),
		"v_xor_b32":    words(func(a, b, _ uint32) uint32 { return a ^ b }),
		"v_xnor_b32":   words(func(a, b, _ uint32) uint32 { return ^(a ^ b) }),
		"v_and_or_b32": words(func(a, b, c uint32) uint32 { return a&b | c }),
		"v_or3_b32":    words(func(a, b, c uint32) uint32 { return a | b | c }),
		"v_bfi_b32":    words(func(a, b, c uint32) uint32 { return a&b | ^a&c }),

		"v_xor3_b32": words(func(a, b, c uint32) uint32 { return a ^ b ^ c }),
		"v_prng_b32": words(func(a, _, _ uint32) uint32 { return a<<1 ^ a>>31*197 }),

		"v_bfrev_b32":    words(func(a, _, _ uint32) uint32 { return bits.Reverse32(a) }),
		"v_bcnt_u32_b32": words(func(a, b, _ uint32) uint32 { return uint32(bits.OnesCount32(a)) + b }),
		"v_ffbh_u32":     words(func(a, _, _ uint32) uint32 { return found(bits.LeadingZeros32(a)) }),
		"v_ffbl_b32":     words(func(a, _, _ uint32) uint32 { return found(bits.TrailingZeros32(a)) }),
		"v_ffbh_i32": words(func(a, _, _ uint32) uint32 {
			return found(bits.LeadingZeros32(a ^ uint32(int32(a)>>31)))
		}),
		"v_mbcnt_lo_u32_b32": countLanesBelow(0),
		"v_mbcnt_hi_u32_b32": countLanesBelow(32),
	}
	for _, name := range []string{"v_mov", "v_not", "v_and", "v_or", "v_xor"} {
		ops[name+"_b16"] = ops[name+"_b32"].on(u16)
	}
	ops["v_cndmask_b16"] = ops["v_cndmask_b32"].to(u16).from(u16, u16, laneMask)
	return ops
}

// byTruthTable looks each bit up by those of the three sources, of which the first counts most.
func byTruthTable(k kind) binder {
	return func(in *isa.Inst) wave.Op {
		var rows [8]uint32
		for i := range rows {
			rows[i] = -uint32(in.Imm >> i & 1)
		}
		choose := func(bit, zero, one uint32) uint32 { return zero ^ (zero^one)&bit }
		return bindDefinition(in, words(func(a, b, c uint32) uint32 {
			return choose(a,
				choose(b, choose(c, rows[0], rows[1]), choose(c, rows[2], rows[3])),
				choose(b, choose(c, rows[4], rows[5]), choose(c, rows[6], rows[7])))
		}).on(k).keepingHalf())
	}
}

func shiftOps() table {
	return table{
		"v_lshlrev_b32":   words(func(a, b, _ uint32) uint32 { return b << (a & 31) }),
		"v_lshrrev_b32":   words(func(a, b, _ uint32) uint32 { return b >> (a & 31) }),
		"v_ashrrev_i32":   words(func(a, b, _ uint32) uint32 { return uint32(int32(b) >> (a & 31)) }),
		"v_lshl_or_b32":   words(func(a, b, c uint32) uint32 { return a<<(b&31) | c }),
		"v_lshl_add_u32":  words(func(a, b, c uint32) uint32 { return a<<(b&31) + c }),
		"v_add_lshl_u32":  words(func(a, b, c uint32) uint32 { return (a + b) << (c & 31) }),
		"v_alignbit_b32":  words(func(a, b, c uint32) uint32 { return uint32(join(a, b) >> (c & 31)) }),
		"v_alignbyte_b32": words(func(a, b, c uint32) uint32 { return uint32(join(a, b) >> (c & 3 * 8)) }),
		"v_bfm_b32":       words(func(a, b, _ uint32) uint32 { return (1<<(a&31) - 1) << (b & 31) }),
		"v_bfe_u32":       words(func(a, b, c uint32) uint32 { return a >> (b & 31) & (1<<(c&31) - 1) }),
		"v_bfe_i32": words(func(a, b, c uint32) uint32 {
			unused := 32 - c&31
			return uint32(int32(a) >> (b & 31) << unused >> unused)
		}),
		"v_perm_b32": words(permuteBytes),
	}
}

func join(high, low uint32) uint64 { return uint64(high)<<32 | uint64(low) }

// found turns a count of zeros into a bit's position, or -1 if all were zeros.
func found(zeros int) uint32 { return uint32(zeros | -(zeros >> 5)) }

// Were it inlined, the count in its loop would be a call.
//
//go:noinline
func countLanesBelow(firstLane int) definition {
	var below vector
	for i := range below {
		below[i] = uint32((uint64(1)<<i - 1) >> firstLane)
	}
	return definition{words: func(d, a, b, _ *vector) {
		for i := range d {
			d[i] = uint32(bits.OnesCount32(a[i]&below[i])) + b[i]
		}
	}}
}

func permuteBytes(a, b, selectors uint32) (result uint32) {
	for shift := 0; shift < 32; shift += 8 {
		result |= uint32(selectByte(join(a, b), uint8(selectors>>shift))) << shift
	}
	return result
}

func selectByte(bytes uint64, selector uint8) uint8 {
	switch {
	case selector < 8:
		return uint8(bytes >> (8 * selector))
	case selector < 12: // the sign of a 16-bit word
		return -uint8(bytes >> (16*(selector-8) + 15) & 1)
	}
	return -uint8(wave.Bit(selector > 12))
}
