package isa

import (
	"cmp"
	"fmt"
	"strings"
)

// listing collects the parts of an instruction's text.
type listing struct {
	mnemonic            string
	operands, modifiers []string
}

func (l *listing) operand(format string, args ...any) {
	l.operands = append(l.operands, fmt.Sprintf(format, args...))
}

// present adds those of the operands that the instruction has.
func (l *listing) present(operands ...Operand) {
	for _, o := range operands {
		if o.Present() && o.spelling != implied {
			l.operand("%s", o)
		}
	}
}

func (l *listing) modifierIf(condition bool, format string, args ...any) {
	if condition {
		l.modifiers = append(l.modifiers, fmt.Sprintf(format, args...))
	}
}

// String is the instruction as llvm-objdump writes it.
func (in *Inst) String() string {
	if whole := cmp.Or(in.whole, in); whole.pair != nil {
		return whole.pair[0].text() + " :: " + whole.pair[1].text()
	}
	return in.text()
}

func (in *Inst) text() string {
	l := &listing{mnemonic: in.form.mnemonic}
	switch {
	case in.Family <= SOPP:
		in.listScalar(l)
	case in.Family == SMEM:
		in.listSMEM(l)
	case in.Family == MFMA && !in.GPU.IsRDNA():
		in.listMFMA(l)
	case in.Family <= MFMA:
		in.listVector(l)
	case in.Family == DS:
		in.listDS(l)
	case in.Family == MUBUF:
		in.listMUBUF(l)
	default:
		in.listFlat(l)
	}
	head := strings.TrimSpace(l.mnemonic + " " + strings.Join(l.operands, ", "))
	return strings.Join(append([]string{head}, l.modifiers...), " ")
}

// listSources writes the constant of v_madmk and its like in hexadecimal, whatever its value.
func (in *Inst) listSources(l *listing) {
	for i, o := range in.Src {
		switch {
		case !o.Present(), in.Family == VOPD && o.Code == VCC && i == 2:
		case in.Family == VOP3P && !strings.Contains(in.Name, "_mix") || in.Family == MFMA:
			l.operand("%s", o)
		case o.Code == Literal && in.form.dwords("literal") != 0 && i > 0:
			l.operand("%#x", o.Value)
		default:
			l.operand("%s", o.withModifiers())
		}
	}
}
