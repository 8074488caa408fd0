package streams

import (
	"fmt"
	"iter"
	"slices"
	"syscall"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

const (
	// An instruction that reads an old value this often is polling.
	readsOfPoll = 4
	// Nobody polls more flags than this in turn.
	mostSuspects = 512
	// A harmless access beside unfinished work takes a fault and a trap. These bound how many an
	// instruction gets, before and after the program has had its share.
	stepsAtFirst, stepsOfProgram, stepsLater = 1024, 8192, 16
)

type hostAccesses struct {
	suspects        []*suspect
	oldWords        map[uint64]oldWord // by address
	steps           map[uint64]int     // by instruction
	allSteps        int
	reportedForHost map[hostBug]bool
}

type hostBug struct {
	place
	writes bool
}

// Access is what a thread of the program is about to do.
type Access struct {
	Address, Size uint64
	// Kind is one of protocol's.
	Kind, Thread uint64
	// Call is the latest HIP call before it.
	Call  uint64
	Stack []uint64
}

// Verdict is as in the reply to protocol.Touch.
type Verdict [4]uint64

// suspect is a read that came too early, unless the thread is polling. The instruction is the same for
// both, so the thread is shown the value from before the work, as a GPU might: one that polls reads again.
type suspect struct {
	thread, address uint64
	stack           []uint64
	writer          side
	reads           int
}

// oldWord is four bytes as they were before an op wrote to them.
type oldWord struct {
	op    *op
	bytes [4]byte
}

func (c *Check) peek(address uint64, data []byte) bool {
	if held, found := c.Space.Bytes(address, uint64(len(data))); found {
		copy(data, held)
		return true
	}
	return c.Space.Program.Read(address, data) == nil
}

func (c *Check) saveOldWords(o *op, address, size uint64) {
	if o.stream.flagged = o; c.excused.covers(o) && !c.assumed.covers(o) { // the host may poll this unseen
		c.assume(o.clock)
	}
	for at := address &^ 3; at < address+size; at += 4 {
		if old, found := c.oldWords[at]; !found || c.excused.covers(old.op) {
			if old.op = o; c.peek(at, old.bytes[:]) {
				c.oldWords[at] = old
			}
		}
	}
}

// unwaited yields the touches of a page by work that the host has not waited for.
func (c *Check) unwaited(page uint64) iter.Seq[*touch] {
	return func(yield func(*touch) bool) {
		for _, s := range c.streams {
			touches := s.pages[page]
			for i := range touches {
				if !c.excused.covers(touches[i].op) && !yield(&touches[i]) {
					return
				}
			}
		}
	}
}

// Judge says how an access that has met a guard goes on.
func (c *Check) Judge(a Access) Verdict {
	if !c.settle(a.Call) {
		return Verdict{protocol.VerdictAskAgain}
	}
	c.lock()
	defer c.mutex.Unlock()
	bySystem := a.Kind&protocol.HostCallsSystem != 0
	a.Kind &^= protocol.HostCallsSystem
	for page, bytes := range spans(a.Address, a.Size) {
		for t := range c.unwaited(page) {
			offset, found := t.overlap(&bytes)
			switch {
			case !found, a.Kind == protocol.HostReads && !t.kind.changes(), a.Kind != protocol.HostReads && t.kind == look:
			case t.kind == flag && a.Kind != protocol.HostWrites,
				a.Kind == protocol.HostUpdates && (!t.isPlain() || t.kind == write && t.mayBeOneFlag()):
				c.learn(t.op.clock)
			case a.Kind == protocol.HostWrites && (t.kind == flag || t.kind == probe):
			default:
				if a.Kind == protocol.HostReads && !bySystem {
					if v, shown := c.showOldValue(a, t); shown {
						return v
					}
				}
				if !c.excused.covers(t.op) {
					c.reportHost(a.Kind, "", a.Stack, t.side(offset), page+offset)
				}
			}
		}
	}
	if bySystem {
		return Verdict{protocol.VerdictGuardAnew}
	}
	return c.letPass(a)
}

func (c *Check) letPass(a Access) Verdict {
	page, needed := a.Address-a.Address%pageSize, uint64(syscall.PROT_WRITE)
	if a.Kind == protocol.HostReads {
		needed = syscall.PROT_READ
	}
	if c.protection(page)&needed != 0 {
		if c.pendingCount == 0 {
			return Verdict{protocol.VerdictGuardAnew}
		}
		// Another thread has queued more, for which all may be guarded again.
		const mostAtOnce = 1024 * pageSize
		size := uint64(pageSize)
		for size < mostAtOnce && c.protection(page+size)&needed != 0 {
			size += pageSize
		}
		return Verdict{protocol.VerdictGuardAnew, page, size}
	}
	pc := a.Stack[0]
	c.allSteps++
	if c.steps[pc]++; c.steps[pc] > stepsAtFirst || c.steps[pc] > stepsLater && c.allSteps > stepsOfProgram {
		return Verdict{protocol.VerdictOpen, page, pageSize}
	}
	return Verdict{protocol.VerdictStep}
}

// showOldValue may instead find that the thread polls, or that it cannot be polling.
func (c *Check) showOldValue(a Access, t *touch) (v Verdict, shown bool) {
	v = Verdict{protocol.VerdictStep, a.Address}
	for i := range min(largestFlag, pageSize-a.Address%pageSize) {
		at := a.Address + i
		if old, found := c.oldWords[at&^3]; found && t.has(at%pageSize) {
			v[2], v[3] = v[2]|1<<i, v[3]|uint64(old.bytes[at%4])<<(8*i)
		}
	}
	if v[2]&1 == 0 || t.launch == nil && !t.unmarked || len(c.suspects) == mostSuspects {
		c.reportSuspects(func(s *suspect) bool { return s.writer.op == t.op })
		return v, false
	}
	index := slices.IndexFunc(c.suspects, func(s *suspect) bool {
		return s.thread == a.Thread && s.address == a.Address && s.stack[0] == a.Stack[0]
	})
	if index < 0 {
		index, c.suspects = len(c.suspects), append(c.suspects, &suspect{a.Thread, a.Address, a.Stack, t.side(a.Address % pageSize), 0})
	}
	if c.suspects[index].reads++; c.suspects[index].reads < readsOfPoll {
		return v, true
	}
	// A compiler may have copied the first turn out of the loop, and other threads may poll too.
	polled := map[uint64]bool{}
	for _, s := range c.suspects {
		polled[s.address] = polled[s.address] || s.reads > 1 || s.thread != a.Thread
	}
	c.suspects = slices.DeleteFunc(c.suspects, func(s *suspect) bool { return polled[s.address] && t.op.clock.covers(s.writer.op) })
	c.reportSuspects(func(s *suspect) bool { return t.op.clock.covers(s.writer.op) })
	c.learn(t.op.clock)
	return v, false
}

func (c *Check) reportSuspects(chosen func(*suspect) bool) {
	c.suspects = slices.DeleteFunc(c.suspects, func(s *suspect) bool {
		if chosen(s) && !c.excused.covers(s.writer.op) {
			c.reportHost(protocol.HostReads, "", s.stack, s.writer, s.address)
		}
		return c.excused.covers(s.writer.op)
	})
}

// reportHost then takes the work as waited for, since the same wait mends all further accesses.
func (c *Check) reportHost(kind uint64, when string, stack []uint64, other side, address uint64) {
	c.excuse(other.op.clock)
	bug := hostBug{other.place(), kind != protocol.HostReads}
	if c.reportedForHost[bug] {
		return
	}
	c.reportedForHost[bug] = true
	what, does, theirs := "read", "reads", "writes"
	if bug.writes {
		what, does = "write", "changes"
	}
	if !other.kind.changes() {
		theirs = "reads"
	}
	who := other.op.name
	if other.launch != nil {
		who = "a kernel"
	}
	c.Sink.Report(&report.Finding{
		Kind: report.Sync, Memory: c.memoryAt(address),
		Events:  []report.Event{{What: what + " by the host" + when, HostStack: stack}, other.event},
		Summary: fmt.Sprintf("The host %s memory that %s %s, and has not waited for that.", does, who, theirs),
		Advice:  "Wait first, with hipStreamSynchronize, hipEventSynchronize or hipDeviceSynchronize.",
	})
}
