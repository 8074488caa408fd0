package streams

import (
	"cmp"
	"maps"
	"slices"
	"syscall"
	"time"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
)

const (
	// How long the host is held while no workgroup ends, when the work seems to wait for it and otherwise.
	shortPatience, longPatience = 300 * time.Millisecond, 5 * time.Second
	// Guarding a range costs as much as this many pages do. Up to cheapCost it is never worth avoiding.
	rangeCost, cheapCost, mostCost = 64, 1 << 10, 1 << 22
)

// guards decides which pages of the program are protected. What work will touch is known only once it
// has run. So either all shared memory is guarded until then, and an access waits for the work; or
// each call that queues work waits for it, and only what it has touched is guarded.
type guards struct {
	shared      map[*space.Region]bool
	sharedPages map[uint64]*space.Region // that work has touched
	exact       []protocol.Range
	stale       bool
	edges       []edge

	// callsWait picks the second way.
	callsWait bool
	cost      uint64
	progress  struct {
		workgroups uint64
		at         time.Time
	}
}

// edge is a copy of registered memory in a page that cannot be guarded. Comparing shows writes.
type edge struct {
	address uint64
	bytes   []byte
}

// GuardOnlyWhatIsTouched is for a program whose system calls cannot be kept from meeting a guard.
func (c *Check) GuardOnlyWhatIsTouched() {
	c.lock()
	defer c.mutex.Unlock()
	c.callsWait = true
}

// settle waits a moment for the work up to a call. Once that seems to wait for the host in turn, the
// two are taken to keep their order through flags.
func (c *Check) settle(call uint64) bool {
	if c.isSettled(call) {
		return true
	}
	select {
	case <-c.finished:
	case <-time.After(2 * time.Millisecond):
	}
	return c.isSettled(call)
}

func (c *Check) isSettled(call uint64) bool {
	c.lock()
	defer c.mutex.Unlock()
	if !c.hasUnwaited(call) {
		c.progress.at = time.Time{}
		return true
	}
	if count := c.workgroups.Load(); count != c.progress.workgroups || c.progress.at.IsZero() {
		c.progress.workgroups, c.progress.at = count, time.Now()
	}
	patience := longPatience
	if c.pollingDevice.Load() > 0 || c.running == 0 || slices.ContainsFunc(c.streams, (*stream).awaitsValue) {
		patience = shortPatience
	}
	if c.pollingHost.Load() == 0 && time.Since(c.progress.at) < patience {
		return false
	}
	for _, s := range c.streams {
		if c.excuse(s.clock); s.flagged != nil {
			c.assume(s.flagged.clock)
		}
	}
	c.progress.at = time.Time{}
	return true
}

func (s *stream) awaitsValue() bool {
	return len(s.pending) > 0 && s.pending[0].role == protocol.RoleAwaitValue
}

// hasUnwaited tells whether any op up to a call is neither done nor waited for.
func (c *Check) hasUnwaited(call uint64) bool {
	return slices.ContainsFunc(c.streams, func(s *stream) bool {
		first, _ := slices.BinarySearchFunc(s.pending, c.excused.at(s)+1, func(o *op, tick uint64) int { return cmp.Compare(o.tick, tick) })
		return first < len(s.pending) && s.pending[first].call <= call
	})
}

// Guards returns the ranges to protect and protocol's bits about them. The call is one that has just
// queued work, or 0, and the stack that of one that is about to be made. If the ranges are not ready,
// the program must ask again.
func (c *Check) Guards(call uint64, stack []uint64) (ranges []protocol.Range, hints uint64, ready bool) {
	c.lock()
	for r := range c.shared {
		// The server reaches these through the program's own mapping, so no work may run under a guard.
		if r.Storage == nil {
			hints = protocol.GuardsAtEntry
		}
	}
	callsWait := c.callsWait || hints != 0
	c.mutex.Unlock()
	if callsWait && call != 0 && !c.settle(call) {
		return nil, 0, false
	}
	c.lock()
	defer c.mutex.Unlock()
	if !callsWait && c.hasUnwaited(^uint64(0)) {
		return c.allShared(), protocol.GuardsCoverAll, true
	}
	if len(stack) > 0 {
		c.compareEdges(stack)
	}
	ranges = c.touchedShared()
	if c.pendingCount > 0 && hints != 0 {
		c.edges = nil
		ranges = slices.DeleteFunc(slices.Clone(ranges), func(r protocol.Range) bool { return c.sharedPages[r.Address].Storage == nil })
	} else if hints != 0 {
		c.copyEdges()
	}
	return ranges, hints, true
}

func (c *Check) allShared() (ranges []protocol.Range) {
	var cost uint64
	for r := range c.shared {
		ranges = append(ranges, protocol.Range{Address: r.Address, Size: (r.Size + pageSize - 1) &^ (pageSize - 1)})
		cost += rangeCost + r.Size/pageSize
	}
	if cost > cheapCost {
		c.cost += cost
	}
	c.callsWait = c.cost > mostCost || len(ranges) > protocol.MostGuards
	slices.SortFunc(ranges, func(a, b protocol.Range) int { return cmp.Compare(a.Address, b.Address) })
	return ranges[:min(len(ranges), protocol.MostGuards)]
}

func (c *Check) canGuard(r *space.Region, page uint64) bool {
	return c.regions[r] == OwnPages || r.Holds(page, pageSize)
}

// protection is what the host may do anywhere in a page.
func (c *Check) protection(page uint64) uint64 {
	allowed := uint64(syscall.PROT_READ | syscall.PROT_WRITE)
	for t := range c.unwaited(page) {
		switch {
		case t.kind.changes():
			return syscall.PROT_NONE
		case t.kind == read:
			allowed = syscall.PROT_READ
		}
	}
	return allowed
}

func (c *Check) touchedShared() []protocol.Range {
	if !c.stale {
		return c.exact
	}
	c.exact, c.stale = nil, false
	var previous *space.Region
	for _, page := range slices.Sorted(maps.Keys(c.sharedPages)) {
		r, allowed, last := c.sharedPages[page], c.protection(page), len(c.exact)-1
		switch {
		case !c.shared[r] || allowed&syscall.PROT_WRITE != 0:
			delete(c.sharedPages, page)
		case !c.canGuard(r, page):
		case r == previous && c.exact[last].Address+c.exact[last].Size == page && c.exact[last].Protection == allowed:
			c.exact[last].Size += pageSize
		case len(c.exact) < protocol.MostGuards:
			c.exact, previous = append(c.exact, protocol.Range{Address: page, Size: pageSize, Protection: allowed}), r
		}
	}
	return c.exact
}

func (c *Check) copyEdges() {
	c.edges = c.edges[:0]
	for r := range c.shared {
		end := r.Address + r.Size
		for _, page := range slices.Compact([]uint64{r.Address &^ (pageSize - 1), (end - 1) &^ (pageSize - 1)}) {
			if c.sharedPages[page] == nil || c.canGuard(r, page) {
				continue
			}
			start := max(page, r.Address)
			if e := (edge{start, make([]byte, min(page+pageSize, end)-start)}); c.peek(start, e.bytes) {
				c.edges = append(c.edges, e)
			}
		}
	}
}

func (c *Check) compareEdges(stack []uint64) {
	for _, e := range c.edges {
		now := slices.Clone(e.bytes)
		c.peek(e.address, now)
		for i := range now {
			if now[i] == e.bytes[i] {
				continue
			}
			address := e.address + uint64(i)
			offset := address % pageSize
			for t := range c.unwaited(address - offset) {
				if t.isPlain() && t.has(offset) {
					c.reportHost(protocol.HostWrites, ", at some time before this call", stack, t.side(offset), address)
				}
			}
		}
	}
}
