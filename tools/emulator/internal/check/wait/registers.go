package wait

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// registerBits has a bit for each register. Its length is a power of two, which saves bounds checks.
type registerBits [words]uint64

const words = 16

// registers is the words of a registerBits that are not zero.
type registers []registerWord

type registerWord struct {
	bits  uint64
	index uint8
}

func (r *registers) add(o *isa.Operand) {
next:
	for code := o.Code; code < o.Code+isa.Code(o.Dwords); code++ {
		added := registerWord{1 << (code % 64), uint8(code / 64)}
		for i := range *r {
			if word := &(*r)[i]; word.index == added.index {
				word.bits |= added.bits
				continue next
			}
		}
		*r = append(*r, added)
	}
}

func (b *registerBits) meets(r registers) bool {
	var common uint64
	for _, word := range r {
		common |= b[word.index%words] & word.bits
	}
	return common != 0
}

func (b *registerBits) set(r registers) {
	for _, word := range r {
		b[word.index%words] |= word.bits
	}
}

func (b *registerBits) clear(r registers) {
	for _, word := range r {
		b[word.index%words] &^= word.bits
	}
}

// eachUse visits the registers that an instruction reads, and then those that it writes.
func eachUse(in *isa.Inst, visit func(o *isa.Operand, writes bool)) {
	for _, o := range [...]*isa.Operand{&in.Src[0], &in.Src[1], &in.Src[2], &in.Address, &in.Data[0], &in.Data[1], &in.Base, &in.ScalarOffset} {
		if o.Present() && (o.IsVector() || o.IsScalarRegister()) {
			visit(o, false)
		}
	}
	if strings.HasPrefix(in.Name, "s_cbranch_vcc") || strings.HasPrefix(in.Name, "v_div_fmas") {
		visit(&isa.Operand{Code: isa.VCC, Dwords: uint8(in.GPU.Lanes / 32)}, false)
	}
	if in.Dst.Present() {
		visit(&in.Dst, !in.ReadsDst || queueOf(in) != noQueue)
	}
	if in.SDst.Present() {
		visit(&in.SDst, true)
	}
}
