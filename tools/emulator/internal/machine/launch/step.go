package launch

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/matrix"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/memory"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/scalar"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// kind says what the dispatcher does about an instruction.
type kind uint8

// The kinds after wait may stop the wave.
const (
	plain kind = iota
	memoryAccess
	wait
	system
	barrier
	sleep
	end
)

var ownKinds = map[string]kind{"s_waitcnt": wait, "s_barrier": barrier, "s_sleep": sleep, "s_endpgm": end}

type action struct {
	run wave.Op
	pc  uint64
}

// step is an instruction that is ready to run.
type step struct {
	action
	system systemOp
	reads  []isa.Code // the registers whose loads may not have been waited for
	inst   *isa.Inst
	kind   kind
	access loadAccess
	counts isa.WaitCounts

	// These are there only with checks.
	site   *check.Site
	locate memory.Locator
}

// Emulates tells whether the emulator can run an instruction.
func Emulates(in *isa.Inst) bool {
	_, known := bind(in)
	return known
}

func bind(in *isa.Inst) (s step, known bool) {
	s = step{inst: in, reads: registersRead(in), kind: ownKinds[in.Name]}
	if s.system = bindSystem(in); s.system != nil {
		s.kind = system
	}
	switch {
	case s.kind != plain:
		s.counts = in.WaitCounts()
		return s, true
	case in.Family <= isa.SOPP:
		s.run = scalar.Bind(in)
	case in.Family.IsVALU():
		s.run = vector.Bind(in)
	case in.Family == isa.MFMA:
		s.run = matrix.Bind(in)
	default:
		s.run, s.kind, s.access = memory.Bind(in), memoryAccess, accessOf(in)
	}
	return s, s.run != nil
}

func registersRead(in *isa.Inst) []isa.Code {
	var codes []isa.Code
	for _, o := range in.Operands() {
		if o == &in.SDst || o == &in.Dst && !in.ReadsDst || !o.IsVector() && !o.IsScalarRegister() {
			continue
		}
		for i := range isa.Code(o.Dwords) {
			codes = append(codes, o.Code+i)
		}
	}
	return codes
}
