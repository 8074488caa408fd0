package hazard

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// span is a run of registers. Codes from hardwareRegisters on are those of s_setreg.
type span struct{ first, end isa.Code }

const hardwareRegisters = isa.CodeCount

// places is the registers through which an instruction takes part in a hazard.
type places [4]span

var (
	vcc  = span{isa.VCC, isa.VCC + 2}
	exec = span{isa.Exec, isa.Exec + 2}
	m0   = span{isa.M0, isa.M0 + 1}
	// vskip stands for the bit of MODE that makes a wave skip vector instructions.
	vskip = span{hardwareRegisters + 64, hardwareRegisters + 65}
)

func spanOf(o *isa.Operand) span {
	if !o.IsVector() && !o.IsScalarRegister() {
		return span{}
	}
	return span{o.Code, o.Code + isa.Code(o.Dwords)}
}

func vectorSpan(o *isa.Operand) span { return spanOf(o).when(o.IsVector()) }

func (s span) when(holds bool) span {
	if holds {
		return s
	}
	return span{}
}

func (s span) overlap(t span) span { return span{max(s.first, t.first), min(s.end, t.end)} }

// without returns the larger of what lies before and after a part of the span.
func (s span) without(part span) span {
	if part.first-s.first > s.end-part.end {
		return span{s.first, part.first}
	}
	return span{part.end, s.end}
}

func (s span) isEmpty() bool { return s.first >= s.end }

// meet returns some registers that are both in the span and in the places.
func (s span) meet(p places) span {
	for _, t := range p {
		if common := s.overlap(t); !common.isEmpty() {
			return common
		}
	}
	return span{}
}

func (s span) String() string {
	if s.first >= hardwareRegisters {
		return "a hardware register"
	}
	return isa.Operand{Code: s.first, Dwords: uint8(s.end - s.first)}.String()
}

func always(s span) func(instruction) places {
	return func(instruction) places { return places{s} }
}

func results(in instruction) places {
	return places{spanOf(&in.Dst), spanOf(&in.SDst), exec.when(in.is(cmpx)), spanOf(&in.Src[0]).when(strings.Contains(in.Name, "_swap_b"))}
}

func vectorResults(in instruction) places {
	return places{vectorSpan(&in.Dst), vectorSpan(&in.Src[0]).when(strings.Contains(in.Name, "_swap_b"))}
}

func scalarResults(in instruction) places {
	return places{spanOf(&in.Dst).when(!in.Dst.IsVector()), spanOf(&in.SDst), exec.when(in.is(cmpx))}
}

func resultsIn(s span) func(instruction) places {
	return func(in instruction) places { return places{s.meet(results(in))} }
}

// shiftedResult is one that SDWA or op_sel moves to other bits of its register.
func shiftedResult(in instruction) places {
	const ofDst = 1 << 3
	shifts := in.Family == isa.VOP3 && in.OpSel&ofDst != 0
	if sdwa := in.SDWA; sdwa != nil {
		shifts = sdwa.DstSel != isa.Dword && sdwa.DstSel != isa.Word0 && sdwa.DstSel != isa.Byte0
	}
	return places{vectorSpan(&in.Dst).when(shifts)}
}

func sources(in instruction) places {
	if in.is(memory) {
		return places{spanOf(&in.Address), spanOf(&in.Data[0]), spanOf(&in.Data[1])}
	}
	return places{spanOf(&in.Src[0]), spanOf(&in.Src[1]), spanOf(&in.Src[2]), spanOf(&in.Dst).when(in.ReadsDst)}
}

func source(index int) func(instruction) places {
	return func(in instruction) places { return places{spanOf(&in.Src[index])} }
}

// factors is A and B of an MFMA or a dot product.
func factors(in instruction) places { return places{spanOf(&in.Src[0]), spanOf(&in.Src[1])} }

// addend is C of an MFMA.
func addend(in instruction) places { return places{vectorSpan(&in.Src[2])} }

// constants is the sources but a lane mask, which hardware does forward.
func constants(in instruction) places {
	return places{spanOf(&in.Src[0]), spanOf(&in.Src[1]), spanOf(&in.Src[2]).when(!in.is(takesMask))}
}

// zeroFlags is the masks of which the instruction reads VCCZ or EXECZ.
func zeroFlags(in instruction) places {
	reads := func(flag isa.Code) bool {
		return in.Src[0].Code == flag || in.Src[1].Code == flag || in.Src[2].Code == flag
	}
	return places{vcc.when(reads(isa.VCCZ)), exec.when(reads(isa.ExecZ))}
}

func scalarAddress(in instruction) places { return places{spanOf(&in.Base), spanOf(&in.ScalarOffset)} }

func withDPP(of func(instruction) places) func(instruction) places {
	return func(in instruction) places {
		if in.DPP == nil {
			return places{}
		}
		return of(in)
	}
}

// wideData is that of a store or atomic which reads its registers late.
func wideData(in instruction) places {
	hasScalarOffset := in.ScalarOffset.Present() && in.ScalarOffset.IsScalarRegister()
	return places{spanOf(&in.Data[0]).when(in.Data[0].Dwords > 2 && !hasScalarOffset)}
}

func impliedM0(in instruction) places {
	return places{m0.when(in.is(usesM0) || in.GDS || in.LDS && in.Family != isa.MUBUF)}
}

func hardwareRegister(in instruction) places {
	code := hardwareRegisters + isa.Code(in.Imm&63)
	return places{{code, code + 1}}
}

func vskipField(in instruction) places {
	const bit = 28
	field := in.HardwareField()
	return places{vskip.when(field.Register == "MODE" && field.Offset == bit)}
}
