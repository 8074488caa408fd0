package hazard

import (
	"slices"
	"strings"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// class has a bit for each group of instructions that the manuals' tables name.
type class uint32

const (
	salu class = 1 << iota
	valu       // all vector arithmetic but MFMA
	trans
	dot
	cmpx
	laneSelect // v_readlane and v_writelane
	laneRead   // v_readlane and v_readfirstlane
	divFMAS
	takesMask // the last source is a lane mask, such as a carry
	xdl
	sgemm
	dgemm
	vmem
	lds
	setreg
	getreg
	permlane
	wmma
	usesM0 // other than by a bit of the encoding

	mfma       = xdl | sgemm | dgemm
	arithmetic = valu | mfma
	memory     = vmem | lds
	anything   = ^class(0)
)

// classesByName gives the beginnings of mnemonics.
var classesByName = map[class][]string{
	trans:      {"v_exp_", "v_log_", "v_rcp_", "v_rsq_", "v_sqrt_", "v_sin_", "v_cos_"},
	dot:        {"v_dot"},
	cmpx:       {"v_cmpx_"},
	laneSelect: {"v_readlane_", "v_writelane_"},
	laneRead:   {"v_readlane_", "v_readfirstlane_"},
	divFMAS:    {"v_div_fmas_"},
	takesMask:  {"v_addc_", "v_subb_", "v_subbrev_", "v_cndmask_"},
	permlane:   {"v_permlane"},
	setreg:     {"s_setreg_"},
	getreg:     {"s_getreg_"},
	usesM0:     {"s_sendmsg", "s_movrel", "ds_read_addtid_", "ds_write_addtid_"},
}

// traits is what all instructions with one opcode have in common.
type traits struct {
	class class
	// passes is how long an MFMA occupies its unit, in wait states.
	passes int
	// starts has the rules in which it can come first.
	starts []*rule
}

type instruction struct {
	*isa.Inst
	*traits
}

func (in instruction) is(c class) bool { return in.class&c != 0 }

// states is the wait states that it puts between its neighbours.
func (in instruction) states() int {
	if in.Name == "s_nop" {
		return int(in.Imm&15) + 1
	}
	return 1
}

type opcode struct {
	gpu    *gpu.GPU
	family isa.Family
	number uint16
}

var knownTraits sync.Map // opcode to *traits

func describe(in *isa.Inst) instruction {
	key := opcode{in.GPU, in.Family, in.Opcode}
	known, found := knownTraits.Load(key)
	if !found {
		known, _ = knownTraits.LoadOrStore(key, traitsOf(in))
	}
	return instruction{in, known.(*traits)}
}

func traitsOf(in *isa.Inst) *traits {
	t := new(traits)
	switch {
	case in.Family <= isa.SOPP:
		t.class = salu
	case in.Family.IsVALU():
		t.class = valu
	case in.Family == isa.MFMA && in.GPU.IsRDNA():
		t.class = valu | wmma
	case in.Family == isa.MFMA:
		t.class, t.passes = matrixTraits(in)
	case in.Family == isa.DS:
		t.class = lds
	case in.Family > isa.DS:
		t.class = vmem
	}
	for c, starts := range classesByName {
		if slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(in.Name, start) }) {
			t.class |= c
		}
	}
	table := rules
	if in.GPU.IsRDNA() {
		table = rdnaRules
	}
	for i := range table {
		if r := &table[i]; t.class&r.first.class != 0 && (r.on == nil || r.on(in.GPU)) {
			t.starts = append(t.starts, r)
		}
	}
	return t
}

func matrixTraits(in *isa.Inst) (unit class, passes int) {
	passes, oneBlock := 2, false
	switch {
	case strings.Contains(in.Name, "_32x32x"):
		passes, oneBlock = 16, in.Dst.Dwords == 16
	case strings.Contains(in.Name, "_16x16x"):
		passes, oneBlock = 8, in.Dst.Dwords == 4
	}
	switch {
	case strings.HasSuffix(in.Name, "f64"):
		return dgemm, max(passes, 4)
	case !in.GPU.SeparateXDL:
		return xdl, passes
	case strings.HasSuffix(in.Name, "_f32"):
		return sgemm, passes
	case oneBlock:
		return xdl, passes / 2
	}
	return xdl, passes
}
