// Package streams finds missing synchronisations: between streams, and between a stream and the host.
// It takes the order of work from the program's HIP calls, so neither timing nor the runtime's use of
// queues and signals makes a difference.
package streams

import (
	"sync"
	"sync/atomic"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/leak"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// Options are what a check is made with.
type Options struct {
	Sink  report.Sink
	Space *space.Space
	Log   *protocol.CallLog
	Leaks *leak.Check
	// Conflicts is false if the calls are followed only for the sake of other checks.
	Conflicts bool
}

// Check follows one program. Any goroutine may call it.
type Check struct {
	Options
	mutex sync.Mutex
	order
	packets
	conflicts
	hostAccesses
	guards
	regions map[*space.Region]Sharing // the program's own
	plain   map[*space.Region]uint8   // the device of each that hipMalloc has made

	// workgroups counts those that have ended, and the others the cores that seem to wait for a flag.
	workgroups                 atomic.Uint64
	pollingHost, pollingDevice atomic.Int32
}

// Sharing says how the host can reach a region.
type Sharing uint8

// The kinds of sharing.
const (
	// OnDevice is out of the host's reach, or about to be freed.
	OnDevice Sharing = iota + 1
	// OwnPages has its pages to itself.
	OwnPages
	// AmongOthers may share its first and last page with anything.
	AmongOthers
)

// New returns a check that has seen no call.
func New(options Options) *Check {
	c := &Check{Options: options, regions: map[*space.Region]Sharing{}, plain: map[*space.Region]uint8{}}
	c.byHandle, c.events, c.inGraphs, c.open = map[streamHandle]*stream{}, map[uint64]clock{}, map[uint64]bool{}, map[uint64]*op{}
	c.claimed, c.finished = map[Ticket]*packet{}, make(chan struct{}, 1)
	c.candidates, c.reported, c.mended = map[[2]place]*candidate{}, map[[2]place]bool{}, map[[2]*stream]uint64{}
	c.oldWords, c.steps, c.reportedForHost = map[uint64]oldWord{}, map[uint64]int{}, map[hostBug]bool{}
	c.shared, c.sharedPages = map[*space.Region]bool{}, map[uint64]*space.Region{}
	return c
}

// lock also catches up with the program.
func (c *Check) lock() {
	c.mutex.Lock()
	read, written := c.Log.Read, atomic.LoadUint64(&c.Log.Written)
	for ; read < written; read++ {
		c.follow(&c.Log.Entries[read%uint64(len(c.Log.Entries))])
	}
	atomic.StoreUint64(&c.Log.Read, read)
}

// ReadLog follows the calls that the program has made since the last time.
func (c *Check) ReadLog() {
	c.lock()
	defer c.mutex.Unlock()
}

// Track says that a region holds the program's data. Those that HIP calls return need no telling.
func (c *Check) Track(r *space.Region, sharing Sharing) {
	c.lock()
	defer c.mutex.Unlock()
	c.track(r, sharing)
}

func (c *Check) track(r *space.Region, sharing Sharing) {
	if r == nil || r.OfRuntime || c.regions[r] != 0 && sharing != OnDevice {
		return
	}
	if c.regions[r], c.stale = sharing, true; sharing == OnDevice {
		delete(c.shared, r)
	} else {
		c.shared[r] = true
	}
}

// Removed is for each region that is freed.
func (c *Check) Removed(r *space.Region) {
	c.lock()
	defer c.mutex.Unlock()
	if c.regions[r] != 0 {
		c.track(r, OnDevice)
		delete(c.regions, r)
		delete(c.plain, r)
		c.forget(r.Address, r.Size)
	}
}

// Conclude reports what has been waiting for a later call to excuse it.
func (c *Check) Conclude() {
	c.lock()
	defer c.mutex.Unlock()
	c.reportCandidates()
	c.reportSuspects(func(*suspect) bool { return true })
}
