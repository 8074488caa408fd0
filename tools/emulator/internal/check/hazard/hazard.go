// Package hazard finds two instructions with too few wait states between them. Hardware does not check
// for these, and the compiler does not look into inline assembly.
package hazard

import (
	"fmt"
	"strings"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

var slot = check.NewSlot()

// Check is the check of report.Hazard.
type Check struct {
	sink     report.Sink
	reported sync.Map // of pair
}

type pair struct {
	kernel        *report.Kernel
	first, second uint64
}

// New returns the check.
func New(sink report.Sink) *Check { return &Check{sink: sink} }

// Start watches every launch, with no state of its own.
func (c *Check) Start(*check.Launch) check.Watch { return c }

// End has nothing to do.
func (*Check) End() {}

// Observer traces a wave from a marked instruction on, to see which path it takes.
func (c *Check) Observer() (check.Observer, check.Events) { return &observer{check: c}, check.OnStep }

type observer struct {
	check.Idle
	check   *Check
	windows [][]window // for each wave; they count only while it is traced
}

func (*observer) Slot() check.Slot { return slot }

func (o *observer) Step(w *check.Wave, site *check.Site) {
	for len(o.windows) <= w.Index {
		o.windows = append(o.windows, nil)
	}
	windows, in := o.windows[w.Index], describe(site.Inst)
	if w.Traced&slot.Bit() == 0 {
		windows = windows[:0]
	}
	var worst breach
	windows = pass(windows, in, func(b breach) {
		if b.missing() > worst.missing() {
			worst = b
		}
	})
	if worst.missing() > 0 {
		o.check.report(w, site, worst)
	}
	// Go on as if the wait states were there, so that all that they would mend is one finding.
	if worst.missing() > 0 || endsPath(in.Inst) {
		windows = windows[:0]
	}
	if site.Marked&slot.Bit() != 0 {
		windows = open(windows, in, site)
	}
	o.windows[w.Index] = windows
	if w.Traced &^= slot.Bit(); len(windows) > 0 {
		w.Traced |= slot.Bit()
	}
}

func (b breach) missing() int { return b.needed - b.elapsed }

func (c *Check) report(w *check.Wave, site *check.Site, b breach) {
	if _, known := c.reported.LoadOrStore(pair{w.Group.Kernel, b.site.PC, site.PC}, true); known {
		return
	}
	lane := wave.FirstLane(w.Exec())
	c.sink.Report(&report.Finding{
		Kind: report.Hazard,
		Summary: fmt.Sprintf("%s %s %s too soon after %s %s it: %s needs %s between them, and there %s.",
			site.Inst.Mnemonic(), b.second.does, b.common, b.opener.Mnemonic(), b.first.does, w.Group.GPU,
			counted(b.needed, "1 wait state", "%d wait states"), counted(b.elapsed, "is 1", "are %d")),
		Advice: fmt.Sprintf("Put %s between the two, or as many independent instructions as are missing. "+
			"The compiler adds no wait states for inline assembly, so a builtin is safer.", b.remedy()),
		Events: []report.Event{w.Event("instruction that comes too soon", site, lane), w.Event("instruction that it must wait for", b.site, lane)},
	})
}

func counted(count int, one, others string) string {
	if count == 1 {
		return one
	}
	return fmt.Sprintf(others, count)
}

func nops(states int) string {
	const most = 8 // as LLVM writes them
	var list []string
	for ; states > 0; states -= most {
		list = append(list, fmt.Sprint("s_nop ", min(states, most)-1))
	}
	return strings.Join(list, "; ")
}
