package launch

import (
	"slices"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

type status uint8

const (
	running status = iota
	asleep
	atBarrier
	ended
)

// slot holds a wave of the workgroup that a core runs.
type slot struct {
	check.Wave
	status  status
	mayPoll bool // it has reached memory since it last slept
	// hasSignalled says that it has passed the first half of a split barrier.
	hasSignalled bool
	opening      uint64 // of the grid's barrier, while the wave waits there
}

// core runs one workgroup at a time. Cores are large, so launches reuse them.
type core struct {
	*grid
	kernel       *kernel
	memory       *space.Cursor
	slots        []*slot
	lds          []byte
	stats        Stats
	pausesInARow int

	observers    check.Observers
	steppers     []stepper
	wanted       check.Events // by any of them
	accesses     access.List
	waitingWaves []*check.Wave

	// Where it is, for reports.
	workgroup check.Workgroup
	wave      int
	pc        uint64
}

var idleCores = sync.Pool{New: func() any { return new(core) }}

// work runs workgroups until none is left or one has faulted.
func (g *grid) work() {
	c := idleCores.Get().(*core)
	c.grid, c.memory, c.stats = g, g.Memory.Cursor(g.Device.Index), Stats{}
	c.startObserving()
	defer func() {
		if thrown := recover(); thrown != nil {
			c.report(thrown)
		}
		c.leave()
	}()
	for g.fault.Load() == nil {
		index := g.next.Add(1) - 1
		if index >= g.workgroups {
			break
		}
		c.workgroup = check.Workgroup{Launch: &g.observed, ID: check.Coordinates(index, g.Workgroups), Index: index, Waves: c.workgroup.Waves[:0]}
		c.kernel = g.shapeOf(c.workgroup.ID)
		c.runWorkgroup()
	}
}

func (c *core) leave() {
	for _, o := range c.observers.All {
		o.Close()
	}
	c.resume()
	g := c.grid
	g.mutex.Lock()
	g.live--
	g.total = Stats{g.total.Instructions + c.stats.Instructions, g.total.MFMA + c.stats.MFMA, g.total.Waves + c.stats.Waves}
	g.mutex.Unlock()
	idleCores.Put(c)
}

func (c *core) report(thrown any) {
	failure, ok := thrown.(*wave.Failure)
	if !ok {
		panic(thrown)
	}
	fault := &Fault{Failure: *failure, Event: report.Event{Kernel: c.Kernel, PC: c.pc - c.Code.base, Workgroup: c.workgroup.ID, Wave: c.wave, Lane: failure.Lane, HostStack: c.HostStack}}
	if in, err := c.Code.decode(c.pc); err == nil {
		fault.Event.Instruction = in.String()
	}
	if c.wave < len(c.slots) && len(c.slots[c.wave].Calls) > 0 {
		fault.Event.Callers = c.slots[c.wave].Callers()
	}
	c.fault.CompareAndSwap(nil, fault)
}

func (c *core) startWaves() []*slot {
	count := len(c.kernel.workItemIDs)
	for len(c.slots) < count {
		c.slots = append(c.slots, new(slot))
	}
	c.lds = slices.Grow(c.lds[:0], int(c.kernel.lds))
	lds := c.lds[:c.kernel.lds]
	space.Poison(lds)
	for i, s := range c.slots[:count] {
		c.kernel.start(&s.Wave.Wave, c.workgroup.ID, i)
		s.Memory, s.LDS, s.SRAMECC, s.status, s.opening, s.hasSignalled = c.memory, lds, c.Device.SRAMECC, running, 0, false
		s.Group, s.Index, s.Traced, s.Armed, s.Pending, s.Awaiting, s.Calls = &c.workgroup, i, 0, 0, 0, nil, s.Calls[:0]
		c.workgroup.Waves = append(c.workgroup.Waves, &s.Wave)
	}
	for _, o := range c.observers.All {
		o.StartWorkgroup(&c.workgroup)
	}
	c.stats.Waves += uint64(count)
	return c.slots[:count]
}

func (c *core) runWorkgroup() {
	slots := c.startWaves()
	for c.fault.Load() == nil {
		var count [ended + 1]int
		for i, s := range slots {
			if s.status <= asleep {
				c.wave = i
				c.runWave(s)
			}
			count[s.status]++
		}
		if count[asleep] > 0 && count[running] == 0 {
			c.pause()
			continue
		}
		c.resume()
		if count[ended] == len(slots) {
			for _, o := range c.observers.EndWorkgroup {
				o.EndWorkgroup()
			}
			return
		}
		if count[running] == 0 {
			c.openBarrier(slots)
		}
	}
}

// openBarrier does not count the waves that have ended.
func (c *core) openBarrier(slots []*slot) {
	c.waitingWaves = c.waitingWaves[:0]
	for _, s := range slots {
		if s.status == atBarrier {
			s.status, s.hasSignalled, c.waitingWaves = running, false, append(c.waitingWaves, &s.Wave)
		}
	}
	for _, o := range c.observers.Barrier {
		o.Barrier(c.waitingWaves)
	}
}

func (c *core) runWave(s *slot) {
	if c.overdue.Load() {
		c.pc = s.PC
		wave.Fail(wave.FirstLane(s.Exec()), "no workgroup has finished for %v, so the kernel may be in an endless loop. "+
			"If it is only slow, set RULES_ROCM_EMULATOR_BUDGET to the instructions that a wave may run", endless)
	}
	before := s.Clock
	s.status = c.takeTurn(s)
	c.stats.Instructions += s.Clock - before
}
