package streams

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
)

// clock has, for each stream, how many of its ops come before.
type clock []uint64

func (c clock) at(s *stream) uint64 {
	if s.index < len(c) {
		return c[s.index]
	}
	return 0
}

func (c clock) covers(o *op) bool { return c.at(o.stream) >= o.tick }

func (c *clock) join(other clock) {
	for len(*c) < len(other) {
		*c = append(*c, 0)
	}
	for i, tick := range other {
		(*c)[i] = max((*c)[i], tick)
	}
}

type streamHandle struct {
	address uint64 // 0 for a null stream
	device  uint8
}

type stream struct {
	streamHandle
	index       int
	nonBlocking bool
	clock       clock
	// pending is the ops from the first that is not done, and started the latest that has begun.
	pending []*op
	started *op
	// flagged is the latest that may have set a flag for the host.
	flagged *op
	history
}

// op is the work that one HIP call has queued.
type op struct {
	stream *stream
	tick   uint64
	clock  clock
	// serial is its place among all ops.
	serial, call uint64
	role         uint8
	name         string
	stack        []uint64

	returned    bool
	packets     int      // that have not finished
	tickets     []Ticket // until it returns
	read, wrote bool     // the program's memory
	// whenDue runs once all that comes before the op is done.
	whenDue func()
}

func ordered(a, b *op) bool { return a.clock.covers(b) || b.clock.covers(a) }

// order is what HIP promises about the calls so far. All threads count as one host, since what orders
// them among themselves cannot be seen.
type order struct {
	streams, spare []*stream
	byHandle       map[streamHandle]*stream
	events         map[uint64]clock
	open           map[uint64]*op // by call, until that returns
	serial         uint64

	// The host has waited for `waited`, and may have learnt of `assumed` through flags. Its accesses
	// are not judged against `excused`. Each holds the one before it.
	waited, assumed, excused clock

	captures     int
	inGraphs     map[uint64]bool // events
	hostNodes    bool
	freedToPools []freed
	pendingCount int
}

// streamOf reuses the indices of destroyed streams, for which the host has waited.
func (c *Check) streamOf(e *protocol.Entry) *stream {
	handle := streamHandle{e.Stream, e.Device}
	s := c.byHandle[handle]
	if s != nil {
		return s
	}
	if last := len(c.spare) - 1; last >= 0 {
		s, c.spare = c.spare[last], c.spare[:last]
	} else {
		s = &stream{index: len(c.streams), clock: make(clock, len(c.streams)+1)}
		c.streams = append(c.streams, s)
	}
	s.streamHandle, s.nonBlocking, c.byHandle[handle] = handle, e.NonBlocking != 0, s
	return s
}

// next returns the stream of a call, with its clock brought to what the call comes after.
func (c *Check) next(e *protocol.Entry) *stream {
	s := c.streamOf(e)
	s.clock.join(c.assumed)
	switch null := c.byHandle[streamHandle{0, s.device}]; {
	case s == null:
		for _, other := range c.streams {
			if other.device == s.device && !other.nonBlocking {
				s.clock.join(other.clock)
			}
		}
	case null != nil && !s.nonBlocking:
		s.clock.join(null.clock)
	}
	return s
}

func (c *Check) queue(e *protocol.Entry) *op {
	s := c.next(e)
	s.clock[s.index]++
	c.serial++
	o := &op{
		stream: s, tick: s.clock[s.index], clock: slices.Clone(s.clock), serial: c.serial, call: e.Call,
		role: e.Role, name: nameOf(e), stack: stackOf(e),
	}
	s.pending = append(s.pending, o)
	c.pendingCount++
	return o
}

// isDue tells whether all the earlier ops that come before one are done.
func (c *Check) isDue(o *op) bool {
	return !slices.ContainsFunc(c.streams, func(s *stream) bool {
		return len(s.pending) > 0 && s.pending[0].serial < o.serial && o.clock.covers(s.pending[0])
	})
}

// retire takes the ops that are done off their streams.
func (c *Check) retire() {
	for again := true; again; {
		again = false
		for _, s := range c.streams {
			for len(s.pending) > 0 && c.advance(s.pending[0]) {
				s.started, s.pending[0], s.pending = s.pending[0], nil, s.pending[1:]
				c.pendingCount--
				again = true
			}
		}
	}
}

func (c *Check) advance(o *op) (done bool) {
	if o.whenDue != nil {
		if !c.isDue(o) {
			return false
		}
		o.whenDue()
		o.whenDue = nil
	}
	if !o.returned || o.packets > 0 {
		return false
	}
	switch {
	case o.role == protocol.RoleAwaitValue: // whoever has run may have stored the value
		before := slices.Clone(c.waited)
		for _, s := range c.streams {
			if s.started != nil {
				before.join(s.started.clock)
			}
		}
		c.putBefore(before, o)
	case o.role == protocol.RoleWriteValue && !o.wrote: // the host may poll a signal unseen
		c.assume(o.clock)
	}
	return true
}

// putBefore adds an order that only showed when an op ran, as it does for one that waits for a flag.
func (c *Check) putBefore(before clock, o *op) {
	before = slices.Clone(before)
	raise := func(after *clock) {
		if after.covers(o) {
			after.join(before)
		}
	}
	for _, s := range c.streams {
		raise(&s.clock)
		for _, later := range s.pending {
			raise(&later.clock)
		}
	}
	for event, after := range c.events {
		raise(&after)
		c.events[event] = after
	}
	for _, each := range c.candidates {
		raise(&each.earlier.op.clock)
		raise(&each.later.op.clock)
	}
	for _, after := range []*clock{&o.clock, &c.waited, &c.assumed, &c.excused} {
		raise(after)
	}
	c.stale = true
}

func (c *Check) excuse(done clock) {
	c.excused.join(done)
	c.stale = true
}

func (c *Check) assume(done clock) {
	c.assumed.join(done)
	c.excuse(done)
}

func (c *Check) learn(done clock) {
	c.waited.join(done)
	c.assume(done)
}
