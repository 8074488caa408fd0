package streams

import (
	"math/bits"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
)

// largestFlag is in bytes.
const largestFlag = 8

// work is a kernel or a copy of an op.
type work struct {
	op     *op
	launch *check.Launch // nil for what the runtime does
	// unmarked says that any of its writes may be a flag.
	unmarked bool

	// These gather what endWork needs.
	region                    *space.Region
	flags                     map[[2]*op]bool // who has set a flag, and who has looked at it
	looksAtHost               bool
	changed, changedUnguarded int
}

var kindOfClass = [footprint.Classes]kind{
	footprint.Read: read, footprint.Seed: read, footprint.SyncRead: look, footprint.Silent: write,
	footprint.Write: write, footprint.SyncWrite: flag, footprint.Update: update, footprint.Probe: probe,
}

// Ended takes what a launch has touched.
func (c *Check) Ended(l *check.Launch, f *footprint.Footprint) {
	c.lock()
	defer c.mutex.Unlock()
	p := c.claimed[Ticket{Queue: l.Queue, Number: l.Number}]
	if p == nil || !c.judges(p.op, l.OfRuntime) {
		return
	}
	w := &work{op: p.op, unmarked: !l.GPU.ScopedCaches}
	if l.OfRuntime {
		w.unmarked = changesAtMost(f, largestFlag)
	} else {
		launch := *l // which is a part of much else
		w.launch = &launch
	}
	for _, page := range f.Pages {
		c.recordPage(w, page)
	}
	c.endWork(w)
}

func changesAtMost(f *footprint.Footprint, bytes int) bool {
	for _, page := range f.Pages {
		for _, s := range page.Spans {
			if s.Class.Changes() {
				bytes -= lineSize * bits.OnesCount64(s.Lines)
			}
		}
		for i := range eachBit(page.Split) {
			bytes -= bits.OnesCount64(page.Line(uint64(i)).Changed)
		}
		if bytes < 0 {
			return false
		}
	}
	return true
}

// isOwn tells the program's memory from the runtime's, and leaves the region in the work.
func (c *Check) isOwn(w *work, address uint64) bool {
	if w.region == nil || !w.region.Holds(address, 1) {
		w.region = c.Space.Find(address, 1)
	}
	return c.regions[w.region] != 0
}

func firstReached(page *footprint.Page) uint64 {
	index := uint64(bits.TrailingZeros64(page.InSpans | page.Split))
	if page.Split>>index&1 == 0 {
		return page.Address + index*lineSize
	}
	line := page.Line(index)
	return page.Address + index*lineSize + uint64(bits.TrailingZeros64(line.Read|line.Changed))
}

func (c *Check) recordPage(w *work, page *footprint.Page) {
	if !c.isOwn(w, firstReached(page)) {
		return
	}
	var touches [kinds]touch
	for i := range page.Spans {
		s := &page.Spans[i]
		t := &touches[w.kindOf(s.Class)]
		if t.lines |= s.Lines; w.launch != nil && s.Lines != 0 {
			t.addAccessor(&s.Accessor, s.Lines, ^uint64(0))
		}
	}
	for i := range eachBit(page.Split) {
		line := page.Line(uint64(i))
		for e := range page.Entries(line, ^uint64(0)) {
			t := &touches[w.kindOf(e.Class)]
			if isSwapLoop(page, line, e) {
				t = &touches[update]
			}
			if t.needMasks(); e.Mask&^t.bytes[i] != 0 {
				if t.lines, t.bytes[i] = t.lines|1<<i, t.bytes[i]|e.Mask; w.launch != nil {
					t.addAccessor(&e.Accessor, 1<<i, e.Mask)
				}
			}
		}
	}
	for k, t := range touches {
		if t.lines != 0 {
			t.work, t.kind = w, kind(k)
			c.record(page.Address, t)
		}
	}
}

func (w *work) kindOf(class footprint.Class) kind {
	if w.op.role == protocol.RoleWriteValue && class.Changes() {
		return flag
	}
	return kindOfClass[class]
}

// isSwapLoop tells whether an entry is the load or the compare-and-swap of a loop that makes an update.
func isSwapLoop(page *footprint.Page, line *footprint.Line, e *footprint.Entry) bool {
	if e.Class != footprint.Seed && e.Class != footprint.Probe {
		return false
	}
	for other := range page.Entries(line, e.Mask) {
		if other.Class != e.Class && (other.Class == footprint.Seed || other.Class == footprint.Probe) {
			return true
		}
	}
	return false
}

func (c *Check) recordRange(w *work, k kind, address, size uint64) {
	for page, t := range spans(address, size) {
		if c.isOwn(w, max(page, address)) {
			t.work, t.kind = w, k
			c.record(page, t)
		}
	}
}

func (c *Check) record(page uint64, t touch) {
	w := t.work
	for _, s := range c.streams {
		if s == w.op.stream || s.latest == nil || w.op.clock.covers(s.latest) {
			continue
		}
		touches := s.pages[page]
		for i := range touches {
			c.compare(page, &t, &touches[i])
		}
	}
	if t.kind.changes() {
		w.op.wrote = true
		w.changed++
	} else {
		w.op.read = true
	}
	if c.shared[w.region] {
		c.sharedPages[page], c.stale = w.region, true
		w.looksAtHost = w.looksAtHost || t.kind == look || t.kind == probe
		if t.kind.changes() && !c.canGuard(w.region, page) && t.mayBeOneFlag() {
			w.changedUnguarded++
		}
	}
	w.op.stream.add(page, t)
}

func (t *touch) mayBeOneFlag() bool {
	count := 0
	for line := range eachBit(t.lines) {
		count += bits.OnesCount64(t.mask(line))
	}
	return count <= largestFlag && (t.kind != write || t.unmarked)
}

func (c *Check) endWork(w *work) {
	for pair := range w.flags {
		c.putBefore(pair[0].clock, pair[1])
	}
	if w.looksAtHost { // the host may have let it go after waiting for other work
		c.putBefore(c.waited, w.op)
	}
	if w.changedUnguarded > 0 && w.changed > 1 { // the host may poll that flag unseen, and then use the rest
		c.assume(w.op.clock)
	}
	w.region, w.flags = nil, nil
}
