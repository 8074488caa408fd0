// Package coverage counts how often each line of device code runs, for `bazel coverage`.
package coverage

import (
	"hash/maphash"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/debuginfo"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

var (
	slot = check.NewSlot()
	seed = maphash.MakeSeed()
)

// Check counts the lanes that run each instruction. The zero value is ready.
type Check struct {
	mutex sync.Mutex
	// byImage has one entry for a code object, however often it is loaded.
	byImage  map[uint64]*counted
	byObject map[*report.Object]*counted
}

// counted is a code object. It is nil for one with no line tables.
type counted struct {
	code  *debuginfo.Code
	lanes map[uint64]*atomic.Uint64 // by the instruction's address
}

// Include makes the lines of a code object count, even if it is never loaded.
func (c *Check) Include(image []byte) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.include(image)
}

func (c *Check) include(image []byte) *counted {
	if c.byImage == nil {
		c.byImage, c.byObject = map[uint64]*counted{}, map[*report.Object]*counted{}
	}
	hash := maphash.Bytes(seed, image)
	if _, known := c.byImage[hash]; !known {
		c.byImage[hash] = nil
		if code, err := debuginfo.NewCode(image); err == nil && code.HasLines() {
			c.byImage[hash] = &counted{code, map[uint64]*atomic.Uint64{}}
		}
	}
	return c.byImage[hash]
}

func (c *Check) find(object *report.Object) *counted {
	if _, known := c.byObject[object]; !known {
		found := c.include(object.File)
		c.byObject[object] = found
	}
	return c.byObject[object]
}

// Prepare gives each instruction its counter.
func (c *Check) Prepare(b *check.Block) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	object := c.find(b.Code.Object())
	if object == nil {
		return
	}
	for _, site := range b.Sites {
		if object.lanes[site.PC] == nil {
			object.lanes[site.PC] = new(atomic.Uint64)
		}
		site.Notes[slot] = object.lanes[site.PC]
	}
}

// Start watches the kernels that have line tables.
func (c *Check) Start(l *check.Launch) check.Watch {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.find(l.Kernel.Object) == nil {
		return nil
	}
	return counter{}
}

// counter looks at each instruction, since a short branch runs with no lane on and is no block of its own.
type counter struct{ check.Idle }

func (counter) Observer() (check.Observer, check.Events) { return counter{}, check.OnStep }
func (counter) End()                                     {}

func (counter) StartWorkgroup(g *check.Workgroup) {
	for _, w := range g.Waves {
		w.Traced |= slot.Bit()
	}
}

func (counter) Step(w *check.Wave, s *check.Site) {
	s.Notes[slot].(*atomic.Uint64).Add(uint64(bits.OnesCount64(w.Exec())))
}
