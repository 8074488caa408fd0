package vector

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// destination says where an instruction's results go.
type destination struct {
	isWholeRegister bool // the result is one whole vector register and nothing more

	register int
	dwords   int
	part     field
	placing  simd.Reshaping // puts the result in its part, and fills in the rest
	flags    isa.Operand
	setsExec bool
}

func newDestination(in *isa.Inst, def definition) destination {
	d := destination{part: fields[isa.Dword], flags: in.SDst, setsExec: def.writesExec}
	if def.dst == laneMask {
		return d
	}
	d.register, d.dwords = in.Dst.VectorIndex(), def.dst.dwords()
	part, unused := isa.Dword, uint8(isa.UnusedPad)
	if in.SDWA != nil {
		part, unused = in.SDWA.DstSel, in.SDWA.DstUnused
	}
	if (def.dst.bits() == 16 || in.Dst.IsHalf()) && part == isa.Dword {
		part, unused = isa.Word0, isa.UnusedPad
		if def.keepsHalf || in.Dst.IsHalf() {
			unused = isa.UnusedPreserve
		}
		if in.Family != isa.VOP3P && in.OpSel&8 != 0 {
			part, unused = isa.Word1, isa.UnusedPreserve
		}
	}
	d.choosePart(part, unused)
	return d
}

// choosePart takes what SDWA calls dst_sel and dst_unused.
func (d *destination) choosePart(part isa.Select, unused uint8) {
	d.part = fields[part]
	d.placing = d.part.placing(unused)
	d.isWholeRegister = d.dwords == 1 && d.part.width == 32 && !d.flags.Present()
}

func (f field) placing(unused uint8) simd.Reshaping {
	r := simd.Reshaping{Rotate: -uint32(f.shift) & 31, Field: f.mask()}
	switch unused {
	case isa.UnusedPreserve:
		r.Other = ^f.mask()
	case isa.UnusedSext:
		r.Sign = 1 << (f.shift + f.width - 1)
	}
	return r
}

func (d *destination) store(w *wave.Wave, active uint64, low, high *vector, flags uint64) {
	switch register := &w.V[d.register]; {
	case d.part.width < 32 && active == w.AllLanes():
		d.placing.Apply(register, low, register)
	case d.part.width < 32:
		d.placing.Apply(low, low, register)
		register.Merge(low, active)
	case d.dwords == 2:
		w.Write(&w.V[d.register+1], high, active)
		fallthrough
	case d.dwords == 1:
		w.Write(register, low, active)
	}
	if d.flags.Present() {
		w.SetMask(d.flags.Code, flags&active)
	}
	if d.setsExec {
		w.SetExec(flags & active)
	}
}
