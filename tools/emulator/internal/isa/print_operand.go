package isa

import (
	"fmt"
	"strconv"
)

var (
	pairNames    = map[Code]string{FlatScratch: "flat_scratch", XnackMask: "xnack_mask", VCC: "vcc", Exec: "exec"}
	specialNames = map[Code]string{
		M0: "m0", SharedBase: "src_shared_base", SharedLimit: "src_shared_limit",
		PrivateBase: "src_private_base", PrivateLimit: "src_private_limit",
		VCCZ: "src_vccz", ExecZ: "src_execz", SCC: "src_scc",
	}
)

// String is the operand as LLVM writes it, without its modifiers.
func (o Operand) String() string {
	span := func(prefix string, first Code) string {
		if o.Dwords == 1 {
			return fmt.Sprint(prefix, first)
		}
		return fmt.Sprintf("%s[%d:%d]", prefix, first, first+Code(o.Dwords)-1)
	}
	pair := pairNames[o.Code&^1]
	switch {
	case !o.Present():
		return "off"
	case o.spelling == asNull:
		return "null"
	case o.spelling == byNumber:
		return span("s", o.Code)
	case o.IsHalf():
		return span("v", o.Code-VGPR0) + [...]string{".l", ".h"}[o.spelling-lowHalf]
	case o.Code >= AGPR0:
		return span("a", o.Code-AGPR0)
	case o.Code >= VGPR0:
		return span("v", o.Code-VGPR0)
	case o.IsConstant():
		return o.constantText()
	case pair != "" && o.Dwords == 1:
		return pair + [2]string{"_lo", "_hi"}[o.Code&1]
	case pair != "":
		return pair
	case o.Code >= TTMP0 && o.Code < M0:
		return span("ttmp", o.Code-TTMP0)
	case o.Code < Zero && o.Code != M0:
		return span("s", o.Code)
	}
	return specialNames[o.Code]
}

// constantText writes a literal as the inline constant of the same value, if there is one.
func (o Operand) constantText() string {
	for code := Zero; code <= lastFloat; code++ {
		if code > lastInteger && code < firstFloat || ConstantValue(code, o.Type, 0) != o.Value {
			continue
		}
		switch {
		case code <= lastInteger:
			return strconv.Itoa(int(int32(o.Value)))
		case code == lastFloat && o.Type >= I64:
			return "0.15915494309189532"
		}
		return inlineFloats[code-firstFloat].text
	}
	if o.Type == F64 {
		return fmt.Sprintf("%#x", o.Value>>32)
	}
	return fmt.Sprintf("%#x", o.Value)
}

func (o Operand) withModifiers() string {
	text := o.String()
	if o.Sext {
		return "sext(" + text + ")"
	}
	if o.Abs {
		text = "|" + text + "|"
	}
	switch {
	case o.Neg && o.IsConstant() && !o.Abs:
		return "neg(" + text + ")"
	case o.Neg:
		return "-" + text
	}
	return text
}
