package launch

import (
	"slices"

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

var ownKinds = map[string]kind{"s_barrier": barrier, "s_sleep": sleep, "s_sleep_var": sleep, "s_endpgm": end}

type action struct {
	run wave.Op
	pc  uint64
}

// step is an instruction that is ready to run.
type step struct {
	action
	system systemOp
	inst   *isa.Inst
	kind   kind
}

// Emulates tells whether the emulator can run an instruction.
func Emulates(in *isa.Inst) bool {
	return !slices.ContainsFunc(in.Parts(), func(part *isa.Inst) bool {
		_, known := bind(part)
		return !known
	})
}

func bind(in *isa.Inst) (s step, known bool) {
	s = step{inst: in, kind: ownKinds[in.Name]}
	if s.system = bindSystem(in); s.system != nil {
		s.kind = system
	} else if in.IsWait() {
		s.kind = wait
	}
	switch {
	case s.kind != plain:
		return s, true
	case isRelative(in): // it is bound once M0 is known
		return s, in.Src[0].IsVector() || in.Name == "v_movreld_b32"
	case in.Family <= isa.SOPP || in.IsHint():
		s.run = scalar.Bind(in)
	case in.Family.IsVALU():
		s.run = vector.Bind(in)
	case in.Family == isa.MFMA:
		s.run = matrix.Bind(in)
	default:
		s.run, s.kind = memory.Bind(in), memoryAccess
	}
	return s, s.run != nil
}
