package streams

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
)

const (
	// A wave that has seen the same value this often is polling.
	looksOfPoll = 64
	// Old values are kept for what a whole wave stores to one address, and for this many other stores.
	mostScatteredStores = 8
)

// Prepare implements check.Check.
func (c *Check) Prepare(*check.Block) {}

// Start implements check.Check. Only a program with memory that the host can reach needs watching.
func (c *Check) Start(l *check.Launch) check.Watch {
	c.lock()
	defer c.mutex.Unlock()
	p := c.claimed[Ticket{Queue: l.Queue, Number: l.Number}]
	if p == nil || len(c.shared) == 0 {
		return nil
	}
	return &watch{c, p.op}
}

type watch struct {
	*Check
	op *op
}

func (w *watch) Observer() (check.Observer, check.Events) {
	return &observer{watch: w}, check.OnAccess | check.OnEndWorkgroup
}

func (w *watch) End() {}

// observer tells when a kernel waits for a flag, and keeps the old values of what may be flags for the host.
type observer struct {
	check.Idle
	*watch
	region    *space.Region
	isShared  bool
	lastSaved uint64
	scattered int

	looks   map[looker]sight
	polling *atomic.Int32 // the count that this core is in
}

type looker struct {
	site *check.Site
	wave int
}

type sight struct {
	address uint64
	value   uint32
	count   int
}

func (o *observer) Access(w *check.Wave, s *check.Site, list []*access.Access) {
	for _, a := range list {
		if a.Space != access.Device {
			continue
		}
		single := a.Lowest == a.Highest
		if single && a.Kind != access.Store && (s.Inst.GLC || s.Inst.SCC) {
			o.look(w, s, a)
		}
		if a.Kind != access.Load && a.Size <= largestFlag && (single || o.scattered < mostScatteredStores) && o.shares(a.Region) {
			o.save(a, single)
		}
	}
}

func (o *observer) shares(r *space.Region) bool {
	if r != o.region {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.region, o.isShared = r, o.shared[r]
	}
	return o.isShared
}

func (o *observer) save(a *access.Access, single bool) {
	start, _ := a.Bounds()
	if !single {
		o.scattered++
	} else if start == o.lastSaved {
		return
	}
	o.lastSaved = start
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, run := range a.Runs() {
		o.saveOldWords(o.op, run.Address, uint64(run.Size))
	}
}

func (o *observer) look(w *check.Wave, s *check.Site, a *access.Access) {
	now := sight{}
	now.address, _ = a.Bounds()
	if held := w.Memory.Bytes(now.address&^3, 4); held != nil {
		now.value = binary.LittleEndian.Uint32(held)
	}
	if o.looks == nil {
		o.looks = map[looker]sight{}
	}
	if last := o.looks[looker{s, w.Index}]; last.address == now.address && last.value == now.value {
		now.count = last.count + 1
	}
	if o.looks[looker{s, w.Index}] = now; now.count != looksOfPoll {
		return
	}
	o.stopPolling()
	if o.polling = &o.pollingDevice; o.shares(a.Region) {
		o.polling = &o.pollingHost
	}
	o.polling.Add(1)
}

func (o *observer) stopPolling() {
	if o.polling != nil {
		o.polling.Add(-1)
		o.polling = nil
	}
}

func (o *observer) EndWorkgroup() {
	o.workgroups.Add(1)
	o.stopPolling()
	clear(o.looks)
}

func (o *observer) Close() { o.stopPolling() }
