package race

import (
	"fmt"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// culprit is the instruction that changes the bytes. One report for each is enough, since one missing
// barrier makes it race with many.
type culprit struct {
	kernel *report.Kernel
	pc     uint64
}

func (o *observer) culpritOf(v *visit, e *footprint.Entry) culprit {
	// A plain store is more likely at fault than an atomic.
	if e.Class == footprint.Write && v.Class != footprint.Write || !v.Class.Changes() {
		return culprit{o.Launch.Kernel, e.Site.PC}
	}
	if e.Class == v.Class {
		return culprit{o.Launch.Kernel, min(v.Site.PC, e.Site.PC)}
	}
	return culprit{o.Launch.Kernel, v.Site.PC}
}

// isReported is also true of what is not to be reported.
func (o *observer) isReported(v *visit, e *footprint.Entry) bool {
	if v.access.Space == access.LDS && !o.InLDS || v.access.Space == access.Device && !o.InDevice || o.Launch.OfRuntime {
		return true
	}
	_, found := o.reported.Load(o.culpritOf(v, e))
	return found
}

func verb(a *footprint.Accessor) string {
	switch {
	case a.Direct:
		return "load straight to LDS"
	case a.Class >= footprint.Update:
		return "atomic update"
	case a.Class >= footprint.Silent:
		return "write"
	}
	return "read"
}

func (o *observer) event(a *footprint.Accessor, offset int) report.Event {
	lane := a.Lane(offset)
	if a.Site.Inst.Family == isa.SMEM {
		lane = report.NoLane
	}
	what := fmt.Sprintf("%s of %d bytes", verb(a), a.Size)
	if a.Size == 1 {
		what = verb(a) + " of 1 byte"
	}
	return o.Launch.Event(what, a.Site, check.Coordinates(uint64(a.Workgroup), o.Launch.Workgroups), int(a.Wave), lane)
}

func (o *observer) report(v *visit, e *footprint.Entry, offset int) {
	if _, found := o.reported.LoadOrStore(o.culpritOf(v, e), true); found {
		return
	}
	f := &report.Finding{
		Kind:   report.MemoryRace,
		Events: []report.Event{o.event(&v.Accessor, offset), o.event(&e.Accessor, offset)},
		Memory: report.Memory{Space: report.InDevice, Address: v.page.Address + uint64(offset), Region: v.access.Region},
	}
	who, where := "Two waves", "device memory"
	f.Advice = "Put __syncthreads() between the two, or make both atomic."
	switch {
	case e.Workgroup != v.Workgroup:
		who = "Two workgroups"
		f.Advice = "Make both atomic, or move one to a later launch. To hand data over within a launch, call __threadfence() before the atomic that announces it."
	case e.Direct && (e.Wave == v.Wave || e.Tick <= o.barrier[e.Wave]):
		f.Advice = "Wait for the load with s_waitcnt vmcnt, before any barrier that is to order it."
		if e.Wave == v.Wave {
			who = "Two instructions of a wave"
		}
	case e.Tick <= o.barrier[e.Wave]:
		f.Advice = "The earlier access was still pending at the barrier. Put s_waitcnt lgkmcnt(0) before that, as __syncthreads() does."
	}
	if v.access.Space == access.LDS {
		f.Kind, f.Memory.Space, where = report.LDSRace, report.InLDS, "LDS"
	}
	f.Summary = fmt.Sprintf("%s reach the same bytes of %s, and nothing orders the %s and the %s.", who, where, verb(&e.Accessor), verb(&v.Accessor))
	if verb(&e.Accessor) == verb(&v.Accessor) {
		f.Summary = fmt.Sprintf("%s write to the same bytes of %s, and nothing orders them.", who, where)
	}
	o.Sink.Report(f)
}
