package barrier

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

type barrierKey struct {
	kernel *report.Kernel
	key    uint64
	line   string
}

func (c *Check) report(g *check.Workgroup, r rejoining) {
	if _, known := c.reported.LoadOrStore(barrierKey{kernel: g.Kernel, key: r.missed.key}, true); known {
		return
	}
	// The copies of a barrier in an unrolled loop may rejoin at different lines.
	if line := c.linesOf(r.missed.place); line != "" {
		if _, known := c.reported.LoadOrStore(barrierKey{kernel: g.Kernel, line: line}, true); known {
			return
		}
	}
	c.sink.Report(&report.Finding{
		Kind:    report.Barrier,
		Summary: "Only part of a workgroup reaches a barrier. The other threads go around it and carry on.",
		Advice: "Move the barrier out of the branch or loop, or give all threads of the workgroup the same condition " +
			"and keep only the work under the old one. Threads that have nothing left to do may return instead.",
		Events: []report.Event{
			r.missed.event("barrier, with a thread that reaches it", g, r.missed.by),
			r.at.event("where a thread that missed it carries on", g, r.by),
		},
	})
}
