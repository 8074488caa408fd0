package hazard

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"

// rdnaRules has the few pairs for which RDNA does not stall, as LLVM's GCNHazardRecognizer knows them. Only
// vector instructions part them.
var rdnaRules = []rule{
	{first: side{wmma, vectorResults, "writes"}, second: side{wmma, factors, "reads"}, waits: 1, counts: ifVector},
	{first: side{cmpx, always(exec), "writes"}, second: side{permlane, always(exec), "runs under"}, waits: 1, counts: ifComputing},
	{
		on:    func(g *gpu.GPU) bool { return g.LateTranscendentals },
		first: side{trans, vectorResults, "writes"}, second: side{valu, sources, "reads"}, waits: untilTranscendental, counts: afterLateTrans,
	},
}

const untilTranscendental = 6

func ifVector(in instruction) int { return unless(!in.is(valu), 1) }

func ifComputing(in instruction) int { return unless(in.Name == "v_nop", ifVector(in)) }

func afterLateTrans(in instruction) int {
	switch {
	case in.is(memory), in.Name == "s_waitcnt_depctr" && in.Imm>>12 == 0:
		return untilTranscendental
	case in.is(trans):
		return untilTranscendental / 2
	}
	return ifVector(in)
}

// remedy is what to put between the two.
func (b breach) remedy() string {
	switch {
	case !b.opener.GPU.IsRDNA():
		return nops(b.missing())
	case b.opener.is(trans):
		return "s_waitcnt_depctr 0xfff"
	case b.opener.is(cmpx):
		return "a v_mov_b32 of any register to itself"
	}
	return "v_nop"
}
