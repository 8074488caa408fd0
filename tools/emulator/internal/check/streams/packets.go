package streams

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/queue"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
)

// Ticket names a packet or a copy.
type Ticket = queue.Ticket

// packet is a part of an op. What no followed call has queued is not checked.
type packet struct {
	op      *op
	address uint64
	copy    *protocol.Block
	begun   bool
}

type packets struct {
	claimed  map[Ticket]*packet
	copies   uint64
	running  int
	finished chan struct{}
}

func (c *Check) claim(call uint64, t Ticket, p *packet) {
	if p.op = c.open[call]; p.op != nil {
		c.claimed[t] = p
		p.op.packets++
		p.op.tickets = append(p.op.tickets, t)
	}
}

// dropBarriers leaves an op its kernels and copies. Its other packets may be on any stream's queue.
func (c *Check) dropBarriers(o *op) {
	for _, t := range o.tickets {
		p := c.claimed[t]
		if p == nil || p.copy != nil || o.role == protocol.RoleAwaitValue {
			continue
		}
		if header, found := c.Space.Bytes(p.address, 1); !found || !queue.IsDispatch(header) {
			delete(c.claimed, t)
			o.packets--
		}
	}
	o.tickets = nil
}

// QueueCopy implements queue.Follower.
func (c *Check) QueueCopy(call uint64, b *protocol.Block) Ticket {
	c.lock()
	defer c.mutex.Unlock()
	c.copies++
	c.claim(call, Ticket{Number: c.copies}, &packet{copy: b})
	return Ticket{Number: c.copies}
}

// Begin implements queue.Follower.
func (c *Check) Begin(t Ticket) []uint64 {
	c.lock()
	defer c.mutex.Unlock()
	p := c.claimed[t]
	if p == nil {
		return nil
	}
	p.begun, p.op.stream.started = true, p.op
	c.running++
	if b := p.copy; b != nil && isTiny(b) && c.shared[c.Space.Find(b.To, 1)] {
		c.saveOldWords(p.op, b.To, b.Width)
	}
	return p.op.stack
}

func isTiny(b *protocol.Block) bool { return b.Width*b.Height*b.Depth <= largestFlag }

// Finish implements queue.Follower.
func (c *Check) Finish(t Ticket) {
	c.lock()
	defer c.mutex.Unlock()
	p := c.claimed[t]
	if p == nil {
		return
	}
	if b := p.copy; b != nil && c.judges(p.op, true) {
		w := &work{op: p.op, unmarked: isTiny(b)}
		for slice := range b.Depth {
			for row := range b.Height {
				c.recordRange(w, read, b.From+slice*b.FromSlice+row*b.FromRow, b.Width)
				c.recordRange(w, write, b.To+slice*b.ToSlice+row*b.ToRow, b.Width)
			}
		}
		c.endWork(w)
	}
	delete(c.claimed, t)
	if p.op.packets--; p.begun {
		c.running--
	}
	c.retire()
	// Until then, a running kernel may turn out to have set a flag that orders them.
	if c.running == 0 {
		c.reportCandidates()
	}
	c.workgroups.Add(1)
	select {
	case c.finished <- struct{}{}:
	default:
	}
}

// judges leaves out what the runtime sets up for itself at a launch.
func (c *Check) judges(o *op, byRuntime bool) bool {
	return c.Conflicts && !(byRuntime && o.role == protocol.RoleLaunch)
}
