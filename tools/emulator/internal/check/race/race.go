// Package race finds accesses of two waves to the same bytes, of which one changes them, and which
// nothing orders. It looks at order, not at timing, so which of them ran first makes no difference.
package race

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// Check finds races in LDS and in device memory, which share the barriers and flags that order them.
type Check struct {
	Sink            report.Sink
	InLDS, InDevice bool
	// Ended gets each launch's footprint in device memory, until it returns. It may be nil.
	Ended func(*check.Launch, *footprint.Footprint)

	reported sync.Map // of culprit
}

// Prepare implements check.Check.
func (c *Check) Prepare(b *check.Block) {
	for _, s := range b.Sites {
		if isMemory(s.Inst) {
			s.Notes[slot] = purposeOf(b.Code, s)
		} else if strings.HasPrefix(s.Inst.Name, "s_barrier_signal") {
			s.Marked |= slot.Bit()
		}
	}
}

// Start implements check.Check.
func (c *Check) Start(l *check.Launch) check.Watch {
	w := &watch{Check: c, Launch: l, rules: unmarkedStores}
	if l.GPU.MarksAtomicStores() {
		w.rules = markedStores
	}
	if c.InDevice || c.Ended != nil {
		w.footprint = footprint.New()
	}
	return w
}

type watch struct {
	*Check
	Launch    *check.Launch
	rules     *conflicts
	footprint *footprint.Footprint
	// Each page has one of these locks.
	stripes [64]struct {
		sync.Mutex
		_ [64 - unsafe.Sizeof(sync.Mutex{})]byte
	}

	census census

	gridMutex    sync.Mutex
	gridArrivals [2]*footprint.Release // at the even and the odd barriers
}

var idleObservers = sync.Pool{New: func() any { return &observer{turns: map[uint64]turns{}, agreed: map[uint64][]agreement{}} }}

func (w *watch) Observer() (check.Observer, check.Events) {
	o := idleObservers.Get().(*observer)
	o.watch, o.pages = w, footprint.Cursor{Footprint: w.footprint}
	return o, check.OnStep | check.OnAccess | check.OnWait | check.OnBarrier
}

func (w *watch) End() {
	if w.Ended != nil {
		w.Ended(w.Launch, w.footprint)
	}
	if w.footprint != nil {
		w.footprint.Recycle()
	}
}
