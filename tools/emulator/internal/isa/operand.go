package isa

// Code names a register or constant. It extends the 9-bit source field of the ISA documents.
type Code uint16

// Codes below 128 are scalar registers. Those from 128 to 208 and from 240 to 248 are constants.
const (
	FlatScratch Code = 102
	XnackMask   Code = 104
	VCC         Code = 106
	TTMP0       Code = 108
	// discarded takes what is written to RDNA's null. Only a trap handler could use these registers.
	discarded    Code = 122
	M0           Code = 124
	Exec         Code = 126
	Zero         Code = 128
	SharedBase   Code = 235
	SharedLimit  Code = 236
	PrivateBase  Code = 237
	PrivateLimit Code = 238
	VCCZ         Code = 251
	ExecZ        Code = 252
	SCC          Code = 253
	Literal      Code = 255
	VGPR0        Code = 256
	AGPR0        Code = 512
	CodeCount    Code = 768
)

// Type says how a constant is widened for an operand.
type Type uint8

// The types. A packed operand that takes no literal has the type of its elements, or B32.
const (
	B32 Type = iota // 32-bit integers and floats take the same constants
	I16
	F16
	PackedF16 // a literal holds both halves
	BF16
	PackedBF16
	I64
	F64
)

// Operand is a run of registers, or a constant.
type Operand struct {
	Code           Code
	Dwords         uint8 // 0 if the instruction has no such operand
	Type           Type
	Neg, Abs, Sext bool
	// Value is a constant's bits, widened for Type: 1.0 is 0x3c00 as F16, and a literal is in the
	// high half as F64.
	Value uint64

	spelling spelling
}

// spelling is how assembly writes an operand, where its code does not say.
type spelling uint8

const (
	byCode   spelling = iota
	byNumber          // the registers that GFX9 reserves are plain ones on RDNA
	asNull
	implied
	lowHalf
	highHalf
)

// IsHalf tells whether the operand is half of a VGPR, as 16-bit ones are on RDNA.
func (o *Operand) IsHalf() bool { return o.spelling >= lowHalf }

// Present tells whether the instruction has this operand.
func (o *Operand) Present() bool { return o.Dwords != 0 }

// IsVector tells whether the operand is in VGPRs or accumulator registers.
func (o *Operand) IsVector() bool { return o.Code >= VGPR0 }

// IsScalarRegister tells whether the operand is in the scalar register file.
func (o *Operand) IsScalarRegister() bool { return o.Code < Zero }

// IsConstant tells whether Value is the operand's value.
func (o *Operand) IsConstant() bool {
	return o.Code >= Zero && o.Code <= lastInteger || o.Code >= firstFloat && o.Code <= lastFloat ||
		o.Code == Literal
}

// VectorIndex is the first register's index among the 256 VGPRs and then 256 accumulator registers.
func (o *Operand) VectorIndex() int { return int(o.Code - VGPR0) }

const (
	lastPositive Code = 192
	lastInteger  Code = 208
	firstFloat   Code = 240
	lastFloat    Code = 248
)

var inlineFloats = [...]struct {
	text string
	f16  uint16
	f32  uint32
	f64  uint64
}{
	{"0.5", 0x3800, 0x3f000000, 0x3fe0000000000000},
	{"-0.5", 0xb800, 0xbf000000, 0xbfe0000000000000},
	{"1.0", 0x3c00, 0x3f800000, 0x3ff0000000000000},
	{"-1.0", 0xbc00, 0xbf800000, 0xbff0000000000000},
	{"2.0", 0x4000, 0x40000000, 0x4000000000000000},
	{"-2.0", 0xc000, 0xc0000000, 0xc000000000000000},
	{"4.0", 0x4400, 0x40800000, 0x4010000000000000},
	{"-4.0", 0xc400, 0xc0800000, 0xc010000000000000},
	{"0.15915494", 0x3118, 0x3e22f983, 0x3fc45f306dc9c882},
}

// ConstantValue is the Value of a constant operand.
func ConstantValue(code Code, t Type, literal uint32) uint64 {
	var value uint64
	switch {
	case code == Literal && t == F64:
		return uint64(literal) << 32
	case code == Literal && (t == I16 || t == F16 || t == BF16):
		return uint64(uint16(literal))
	case code == Literal:
		return uint64(literal)
	case code <= lastPositive:
		value = uint64(code - Zero)
	case code <= lastInteger:
		value = -uint64(code - lastPositive)
	case t == F16 || t == PackedF16:
		value = uint64(inlineFloats[code-firstFloat].f16)
	case t == BF16 || t == PackedBF16:
		value = uint64(inlineFloats[code-firstFloat].f32 >> 16)
	case t == I64 || t == F64:
		value = inlineFloats[code-firstFloat].f64
	default:
		value = uint64(inlineFloats[code-firstFloat].f32)
	}
	if t == I64 || t == F64 {
		return value
	}
	return uint64(uint32(value))
}

// IsHighHalf tells which half that is.
func (o *Operand) IsHighHalf() bool { return o.spelling == highHalf }

// IsNull tells whether what is written to the operand is lost.
func (o *Operand) IsNull() bool { return o.spelling == asNull }
