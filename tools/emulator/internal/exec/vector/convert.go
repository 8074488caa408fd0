package vector

import "math"

func conversionOps() table {
	return table{
		"v_cvt_f32_f16":  resize(f32, f16),
		"v_cvt_f16_f32":  resize(f16, f32),
		"v_cvt_f32_bf16": words(func(a, _, _ uint32) uint32 { return a << 16 }).from(u16, u32, u32),
		"v_cvt_f64_f32":  resize(f64, f32),
		"v_cvt_f32_f64":  resize(f32, f64),

		"v_cvt_f16_i16": toFloat(f16, i16),
		"v_cvt_f16_u16": toFloat(f16, u16),
		"v_cvt_f32_i32": toFloat(f32, i32),
		"v_cvt_f32_u32": toFloat(f32, u32),
		"v_cvt_f64_i32": toFloat(f64, i32),
		"v_cvt_f64_u32": toFloat(f64, u32),

		"v_cvt_f32_ubyte0": byteToFloat(0),
		"v_cvt_f32_ubyte1": byteToFloat(1),
		"v_cvt_f32_ubyte2": byteToFloat(2),
		"v_cvt_f32_ubyte3": byteToFloat(3),
		"v_cvt_off_f32_i4": convert(f32, u32, func(a value) value { return floatValue(float64(int64(a)<<60>>60) / 16) }),

		"v_cvt_i16_f16":      toInteger(i16, f16, math.Trunc),
		"v_cvt_u16_f16":      toInteger(u16, f16, math.Trunc),
		"v_cvt_i32_f32":      toInteger(i32, f32, math.Trunc),
		"v_cvt_u32_f32":      toInteger(u32, f32, math.Trunc),
		"v_cvt_i32_f64":      toInteger(i32, f64, math.Trunc),
		"v_cvt_u32_f64":      toInteger(u32, f64, math.Trunc),
		"v_cvt_flr_i32_f32":  toInteger(i32, f32, math.Floor),
		"v_cvt_rpi_i32_f32":  toInteger(i32, f32, func(x float64) float64 { return math.Floor(x + 0.5) }),
		"v_cvt_norm_i16_f16": normalized(i16, f16),
		"v_cvt_norm_u16_f16": normalized(u16, f16),

		"v_frexp_exp_i16_f16": convert(i16, f16, binaryExponent),
		"v_frexp_exp_i32_f32": convert(i32, f32, binaryExponent),
		"v_frexp_exp_i32_f64": convert(i32, f64, binaryExponent),
	}
}

// packingOps holds the conversions that fill a part of a register from each source.
func packingOps() table {
	toByte := func(x value) value { return min(u16.nearestInRange(math.RoundToEven(x.float())), 0xff) }
	insertByte := definition{lane: func(_ mode, x, place, old value) (value, bool) {
		shift := place & 3 * 8
		return old&^(0xff<<shift) | toByte(x)<<shift, false
	}}.from(f32, u32, u32)
	return table{
		"v_pack_b32_f16": words(func(a, b, _ uint32) uint32 { return a | b<<16 }).from(u16, u16, u16),
		"v_cvt_pkrtz_f16_f32": pair(convert(u16, f32, func(a value) value {
			return value(binary16.narrow(a.float(), towardZero))
		})),
		"v_cvt_pk_f16_f32": pair(definition{lane: func(m mode, a, _, _ value) (value, bool) {
			return value(f16.encode(m, a.float())), false
		}}.on(f32)),
		"v_cvt_pk_bf16_f32":    words(func(a, b, _ uint32) uint32 { return ToBF16(a) | ToBF16(b)<<16 }),
		"v_cvt_pk_i16_f32":     pair(toInteger(i16, f32, math.Trunc)),
		"v_cvt_pk_u16_f32":     pair(toInteger(u16, f32, math.Trunc)),
		"v_ashr_pk_i8_i32":     shiftToBytes(math.MinInt8, math.MaxInt8),
		"v_ashr_pk_u8_i32":     shiftToBytes(0, math.MaxUint8),
		"v_cvt_pk_u16_u32":     pair(convert(u16, u32, u16.saturate)),
		"v_cvt_pk_i16_i32":     pair(convert(i16, i32, i16.saturate)),
		"v_cvt_pknorm_i16_f32": pair(normalized(i16, f32)),
		"v_cvt_pknorm_u16_f32": pair(normalized(u16, f32)),
		"v_cvt_pknorm_i16_f16": pair(normalized(i16, f16)),
		"v_cvt_pknorm_u16_f16": pair(normalized(u16, f16)),
		"v_cvt_pk_u8_f32":      insertByte,
		"v_cvt_pkaccum_u8_f32": insertByte,
		"v_sat_pk_u8_i16": words(func(a, _, _ uint32) uint32 {
			saturate := func(x uint32) uint32 { return uint32(min(max(int16(x), 0), 0xff)) }
			return saturate(a) | saturate(a>>16)<<8
		}),
	}
}

// ToBF16 rounds the bits of a single to nearest.
func ToBF16(single uint32) uint32 {
	if single&^signBit32 > uint32(binary32.infinity) {
		return single>>16 | 0x40
	}
	return (single + 0x7fff + single>>16&1) >> 16
}

func shiftToBytes(least, most int32) definition {
	toByte := func(x, shift uint32) uint32 { return uint32(min(max(int32(x)>>(shift&31), least), most)) & 0xff }
	return words(func(a, b, c uint32) uint32 { return toByte(a, c) | toByte(b, c)<<8 }).to(u16).keepingHalf()
}

func convert(to, from kind, f func(value) value) definition {
	return definition{lane: func(_ mode, a, _, _ value) (value, bool) { return f(a), false }}.on(from).to(to)
}

// pair converts two sources into the halves of a register.
func pair(half definition) definition {
	return definition{src: half.src, lane: func(m mode, a, b, _ value) (value, bool) {
		low, _ := half.lane(m, a, 0, 0)
		high, _ := half.lane(m, b, 0, 0)
		return low&0xffff | high&0xffff<<16, false
	}}
}

func resize(to, from kind) definition { return convert(to, from, func(a value) value { return a }) }

func toFloat(to, from kind) definition {
	return convert(to, from, func(a value) value { return floatValue(float64(int64(a))) })
}

func byteToFloat(n int) definition {
	return convert(f32, u32, func(a value) value { return floatValue(float64(uint8(a >> (8 * n)))) })
}

func toInteger(to, from kind, round func(float64) float64) definition {
	return convert(to, from, func(a value) value { return to.nearestInRange(round(a.float())) })
}

// nearestInRange converts a whole number. NaN gives 0.
func (k kind) nearestInRange(x float64) value {
	switch limits := integerRanges[k]; {
	case x >= float64(limits.most):
		return value(limits.most)
	case x <= float64(limits.least):
		return value(limits.least)
	case isNaN(x):
		return 0
	}
	return value(int64(x))
}

// normalized maps 1 to the largest integer.
func normalized(to, from kind) definition {
	return toInteger(to, from, func(x float64) float64 {
		return math.RoundToEven(max(x, -1) * float64(integerRanges[to].most))
	})
}

func binaryExponent(a value) value {
	_, exponent := math.Frexp(a.float())
	return value(exponent)
}
