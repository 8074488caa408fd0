package wait

import (
	"fmt"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// use is an operand of an instruction that a wave is about to run.
type use struct {
	site    *check.Site
	operand *isa.Operand
	writes  bool
}

// judge looks closely at a stretch that touches a register with a pending load.
func (c *Check) judge(w *check.Wave, board *scoreboard, s *stretch) {
	for _, site := range s.sites {
		eachUse(site.Inst, func(o *isa.Operand, writes bool) {
			u := use{site, o, writes}
			for q := range isa.Counters {
				for _, l := range board.lines[q].pending() {
					if lanes := u.clash(w, q, l); lanes != 0 {
						c.report(w, u, q, l, lanes, board.lines[q].issued-l.number)
						// Go on as if the wait were there, so that all that it would cover is one finding.
						board.wait(isa.WaitCounts{})
						return
					}
				}
			}
		})
	}
}

// clash returns the lanes in which the outcome depends on when a load completes.
func (u use) clash(w *check.Wave, q queue, l load) uint64 {
	in, earlier := u.site.Inst, l.last().Inst
	if o, dst := u.operand, &earlier.Dst; o.Code >= dst.Code+isa.Code(dst.Dwords) || dst.Code >= o.Code+isa.Code(o.Dwords) {
		return 0
	}
	if !w.SRAMECC && halvesOf(in, u.operand)&halvesOf(earlier, &earlier.Dst) == 0 {
		return 0
	}
	lanes := w.Exec()
	if q == isa.ScalarLoads || u.reachesOtherLanes() {
		lanes = w.AllLanes()
	}
	if !u.writes || q == isa.ScalarLoads {
		return lanes & l.lanes
	}
	switch own := queueOf(in); {
	case own == q: // the two return in order
		return 0
	case own == eitherQueue && q == isa.LDSAccesses:
		lanes &^= lanesInLDS(w, in)
	case own == eitherQueue:
		lanes = lanesInLDS(w, in)
	}
	return lanes & l.lanes
}

func (u use) reachesOtherLanes() bool {
	switch in := u.site.Inst; in.Name {
	case "v_readlane_b32", "v_writelane_b32":
		return true
	default: // the permutes of LDS read only active lanes
		return in.Family == isa.MFMA
	}
}

// halvesOf has a bit for each half of a register that an operand uses.
func halvesOf(in *isa.Inst, o *isa.Operand) uint8 {
	const low, high = 1, 2
	isData := in.Family >= isa.DS && (o == &in.Dst || o == &in.Data[0])
	switch {
	case o.IsHighHalf() || isData && strings.HasSuffix(in.Name, "_d16_hi"):
		return high
	case o.IsHalf() || isData && strings.HasSuffix(in.Name, "_d16"):
		return low
	case o == &in.Data[0] && in.GPU.IsRDNA() && (strings.HasSuffix(in.Name, "_b8") || strings.HasSuffix(in.Name, "_b16")):
		return low
	}
	return low | high
}

type pair struct {
	kernel    *report.Kernel
	load, use uint64
}

// report gets the number of operations that have followed the load in its queue.
func (c *Check) report(w *check.Wave, u use, q queue, l load, lanes, later uint64) {
	from := l.last()
	if _, known := c.reported.LoadOrStore(pair{w.Group.Kernel, from.PC, u.site.PC}, true); known {
		return
	}
	register := isa.Operand{Code: max(u.operand.Code, from.Inst.Dst.Code), Dwords: 1}
	lane, wait := wave.FirstLane(lanes), isa.WaitFor(w.Group.GPU, q)
	if q == isa.ScalarLoads {
		lane, later = report.NoLane, 0
	}
	counter := wait[:strings.LastIndex(wait, "cnt")+len("cnt")]
	verb, what, harm := "read", "read of the register", "may hold its old value"
	if u.writes {
		verb, what, harm = "written", "write to the register", "may be overwritten by the load"
	}
	c.sink.Report(&report.Finding{
		Kind:    report.Wait,
		Summary: fmt.Sprintf("%s is %s before an %s covers its load, so on a GPU it %s.", register, verb, counter, harm),
		Advice: fmt.Sprintf("Put %s between the two. The compiler does not wait for a load in inline assembly, "+
			"and may reuse its register unless the wait names that as an operand.", fmt.Sprintf(wait, later)),
		Events: []report.Event{w.Event(what, u.site, lane), w.Event("load that is still pending", from, lane)},
	})
}
