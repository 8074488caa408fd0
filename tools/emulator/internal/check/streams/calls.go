package streams

import (
	"bytes"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
)

// mostJudgedOfFree is how much of the memory that is freed to a pool counts as written by that.
const mostJudgedOfFree = 1 << 20

func nameOf(e *protocol.Entry) string {
	name, _, _ := bytes.Cut(e.Name[:], []byte{0})
	return string(bytes.TrimSuffix(name, []byte("_spt")))
}

func stackOf(e *protocol.Entry) []uint64 { return slices.Clone(e.Stack[:e.StackDepth]) }

func (c *Check) follow(e *protocol.Entry) {
	switch {
	case e.Moment == protocol.MomentClaimed:
		c.claim(e.Call, Ticket{Queue: e.Stream, Number: e.Object}, &packet{address: e.Other})
		return
	case e.Role <= protocol.RoleWriteValue && e.Moment == protocol.MomentEntered:
		c.enter(e)
	case e.Role <= protocol.RoleWriteValue:
		c.leave(e)
	case e.Role < protocol.RoleWaitForStream:
		c.followEvents(e)
	case e.Role < protocol.RoleAllocate:
		c.wait(e, c.awaitedBy(e))
	default:
		c.followMemory(e)
	}
	c.retire()
}

func (c *Check) enter(e *protocol.Entry) {
	c.reportSuspects(func(s *suspect) bool { return s.thread == e.Thread })
	if e.Role == protocol.RoleGraph {
		s := c.streamOf(e)
		for event := range c.inGraphs {
			s.clock.join(c.events[event])
		}
	}
	o := c.queue(e)
	c.open[e.Call] = o
	// A host function may tell any thread how far its stream has come.
	if e.Role == protocol.RoleCallback || e.Role == protocol.RoleGraph && c.hostNodes {
		o.whenDue = func() { c.learn(o.clock) }
	}
	switch {
	case e.Role == protocol.RoleCallback && c.captures > 0:
		c.hostNodes = true
	case e.Role == protocol.RoleGraph:
		for event := range c.inGraphs {
			c.events[event] = slices.Clone(o.clock)
		}
	}
}

func (c *Check) leave(e *protocol.Entry) {
	o := c.open[e.Call]
	delete(c.open, e.Call)
	o.returned = true
	c.dropBarriers(o)
	switch {
	case e.Moment == protocol.MomentFailed:
	case e.Role == protocol.RoleLaunch && e.Object != 0:
		c.events[e.Object] = slices.Clone(o.clock)
	case c.hasWaited(e, o):
		c.wait(e, o.clock)
	}
}

// hasWaited follows ihipMemcpy and ihipMemset of the runtime.
func (c *Check) hasWaited(e *protocol.Entry, o *op) bool {
	switch e.Role {
	case protocol.RoleBlocking:
		return true
	case protocol.RoleCopy:
		target, isPlain := c.plain[c.Space.Find(e.Object, 1)]
		source, bothPlain := c.plain[c.Space.Find(e.Other, 1)]
		return !isPlain || !bothPlain || target != source
	case protocol.RoleFill:
		target := c.Space.Find(e.Object, 1)
		_, isPlain := c.plain[target]
		return !isPlain || target.Address != e.Object
	case protocol.RoleAsyncCopy:
		return !o.wrote && (o.read || o.packets == 0 && c.captures == 0)
	}
	return false
}

func (c *Check) followEvents(e *protocol.Entry) {
	switch e.Role {
	case protocol.RoleRecordEvent:
		now := slices.Clone(c.next(e).clock)
		if c.captures > 0 { // the event may keep its meaning, or get one from the graph
			now.join(c.events[e.Object])
			if nameOf(e) == "hipEventRecordWithFlags" {
				c.inGraphs[e.Object] = true
			}
		}
		c.events[e.Object] = now
	case protocol.RoleAwaitEvent:
		c.next(e).clock.join(c.events[e.Object])
		if c.captures > 0 && e.Other != 0 {
			c.inGraphs[e.Object] = true
		}
	case protocol.RoleDestroyEvent:
		delete(c.events, e.Object)
		delete(c.inGraphs, e.Object)
	case protocol.RoleBeginCapture:
		c.captures++
	case protocol.RoleEndCapture:
		c.captures = max(c.captures-1, 0)
	case protocol.RoleEventNode:
		c.inGraphs[e.Object] = true
	case protocol.RoleHostNode:
		c.hostNodes = true
	}
}

func (c *Check) awaitedBy(e *protocol.Entry) (done clock) {
	switch e.Role {
	case protocol.RoleWaitForStream, protocol.RoleQueryStream:
		return c.next(e).clock
	case protocol.RoleWaitForEvent, protocol.RoleQueryEvents:
		done.join(c.events[e.Object])
		done.join(c.events[e.Other])
		return done
	}
	for _, s := range c.streams {
		switch {
		case e.Role == protocol.RoleWaitForDevice && s.device != e.Device:
			continue
		case e.Role != protocol.RoleDestroyStream:
		case s.address != e.Stream || c.byHandle[s.streamHandle] != s:
			continue
		default:
			delete(c.byHandle, s.streamHandle)
			s.nonBlocking, c.spare = true, append(c.spare, s)
		}
		done.join(s.clock)
	}
	return done
}

func (c *Check) wait(e *protocol.Entry, done clock) {
	// A loop that polls a flag may also query the stream, in case the kernel has failed.
	if e.Role != protocol.RoleQueryStream && e.Role != protocol.RoleQueryEvents {
		c.reportSuspects(func(s *suspect) bool { return s.thread == e.Thread && done.covers(s.writer.op) })
	}
	c.learn(done)
	c.suspects = slices.DeleteFunc(c.suspects, func(s *suspect) bool { return c.excused.covers(s.writer.op) })
	c.retire()
	c.prune()
}

// freed is memory that a pool may hand out again before an op is due.
type freed struct {
	address, size uint64
	op            *op
}

func (c *Check) followMemory(e *protocol.Entry) {
	region := c.Space.Find(e.Object, 1)
	switch entered := e.Moment == protocol.MomentEntered; e.Role {
	case protocol.RoleRegister:
		c.track(region, AmongOthers)
	case protocol.RoleAllocateShared:
		c.track(region, OwnPages)
		c.allocated(e)
	case protocol.RoleAllocate:
		if c.track(region, OnDevice); region != nil && nameOf(e) != "hipExtMallocWithFlags" {
			c.plain[region] = e.Device
		}
		c.allocated(e)
	case protocol.RoleAllocateFromPool:
		c.track(region, OnDevice)
		c.reuse(e)
		if c.captures == 0 { // a graph frees its own
			c.allocated(e)
		}
	case protocol.RoleCreateHandle:
		c.allocated(e)
	case protocol.RoleReleaseHandle:
		c.Leaks.Freed(e.Object)
	case protocol.RoleFreeToPool:
		if entered {
			c.freeToPool(e)
		}
	case protocol.RoleFree:
		if entered {
			c.Leaks.Freed(e.Object)
			if c.shared[region] && region.Address == e.Object {
				c.track(region, OnDevice) // its pages may be unmapped
			}
		} else if e.Object != 0 {
			c.wait(e, c.awaitedBy(e))
		}
	case protocol.RoleReset:
		c.Leaks.FreedAll()
		c.wait(e, c.awaitedBy(e))
	}
}

func (c *Check) allocated(e *protocol.Entry) {
	size := e.Other
	if region := c.Space.Find(e.Object, 1); size == 0 && region != nil {
		size = region.Size
	}
	if e.Object != 0 {
		c.Leaks.Allocated(e.Object, size, nameOf(e), stackOf(e))
	}
}

func (c *Check) freeToPool(e *protocol.Entry) {
	size := max(c.Leaks.Freed(e.Object), 1) // the call that starts the runtime may be missing from the log
	if e.Object == 0 || c.captures > 0 {
		return
	}
	o := c.queue(e)
	o.returned = true
	c.freedToPools = append(c.freedToPools, freed{e.Object, size, o})
	o.whenDue = func() {
		c.freedToPools = slices.DeleteFunc(c.freedToPools, func(f freed) bool { return f.op == o })
	}
	if c.Conflicts {
		w := &work{op: o}
		c.recordRange(w, write, e.Object, min(size, mostJudgedOfFree))
		c.endWork(w)
	}
}

// reuse makes memory new. The runtime has seen to it that its last user comes first.
func (c *Check) reuse(e *protocol.Entry) {
	address, size, s := e.Object, e.Other, c.streamOf(e)
	c.forget(address, size)
	renew := func() { c.Space.MarkUnwritten(address, size) }
	inUse := false
	for _, f := range c.freedToPools {
		if f.address < address+size && address < f.address+f.size {
			s.clock.join(f.op.clock)
			inUse = true
		}
	}
	if !inUse {
		renew()
		return
	}
	o := c.queue(e)
	o.returned, o.whenDue = true, renew
}
