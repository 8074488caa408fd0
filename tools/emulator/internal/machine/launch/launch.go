// Package launch runs kernels: it sets up waves as the hardware does, and runs workgroups on all
// cores.
package launch

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// Unlimited is the budget of a kernel that may run for ever.
const Unlimited = math.MaxUint64

// Device is the GPU on which kernels run.
type Device struct {
	Index   int
	SRAMECC bool // the device's setting, whatever the code was compiled for
	// Interrupt tells the program that a kernel has changed a signal.
	Interrupt func()

	barrier gridBarrier
}

// Launch is one run of a kernel.
type Launch struct {
	Device          *Device
	Memory          *space.Space
	Code            *Code
	Kernel          *report.Kernel
	OfRuntime       bool     // as in check.Launch
	Descriptor      uint64   // address of the kernel's .kd symbol
	Kernarg         uint64   // address of the arguments, hidden ones included
	DispatchPacket  uint64   // address of the HSA packet
	Queue           uint64   // address of the packet's queue
	Number          uint64   // of the packet in its queue
	HostStack       []uint64 // of the call that has launched it
	Workgroups      [3]uint32
	WorkgroupSize   [3]uint32
	Remainder       [3]uint32     // the size of each axis's last workgroup, or 0 if that is whole
	LDS, Scratch    uint32        // bytes for a workgroup and for a lane, where more than the kernel's fixed sizes
	Heap, Hostcalls *space.Region // as in check.Launch
	// Budget is the instructions that each wave may run. With 0, time tells an endless kernel instead.
	Budget uint64
}

// Stats counts what a launch ran. An instruction counts once for each wave.
type Stats struct {
	Instructions, MFMA, Waves uint64
}

// grid is a launch in progress.
type grid struct {
	Launch
	// shapes has a bit in its index for each axis on which a workgroup is cut short.
	shapes     [8]*kernel
	workgroups uint64
	next       atomic.Uint64 // the first workgroup that no core has taken
	fault      atomic.Pointer[Fault]
	overdue    atomic.Bool

	observed check.Launch
	watches  []check.Watch

	cores sync.WaitGroup
	mutex sync.Mutex
	// How many cores there are, how many of them only wait, and how often one has paused.
	live, waiting, pauses int
	total                 Stats
}

// Run runs a kernel to its end, or to its first fault, which it returns as a *Fault.
func Run(launch Launch) (Stats, error) {
	g := &grid{Launch: launch, workgroups: product(launch.Workgroups)}
	if err := g.readShapes(); err != nil {
		return Stats{}, fmt.Errorf("cannot run %s: %w", launch.Kernel.Name, err)
	}
	if g.Budget == 0 {
		g.Budget = Unlimited
		defer g.watch()()
	}
	g.observed = check.Launch{Kernel: g.Kernel, GPU: g.Code.gpu, OfRuntime: g.OfRuntime, Workgroups: g.Workgroups, Queue: g.Queue, Number: g.Number, Heap: g.Heap, Hostcalls: g.Hostcalls, HostStack: g.HostStack}
	for _, each := range g.Code.checks {
		if watch := each.Start(&g.observed); watch != nil {
			g.watches = append(g.watches, watch)
			defer watch.End()
		}
	}
	cores := max(int(min(uint64(runtime.GOMAXPROCS(0)), g.workgroups)), 1)
	g.live = cores
	for range cores - 1 {
		g.cores.Go(g.work)
	}
	g.work()
	g.cores.Wait()
	if fault := g.fault.Load(); fault != nil {
		return g.total, fault
	}
	return g.total, nil
}

func (g *grid) readShapes() error {
	for shape := range g.shapes {
		size := g.WorkgroupSize
		for axis := range size {
			if shape>>axis&1 != 0 {
				size[axis] = g.Remainder[axis]
			}
		}
		if shape == 0 || product(size) != 0 {
			k, err := readKernel(&g.Launch, size)
			if err != nil {
				return err
			}
			g.shapes[shape] = &k
		}
	}
	return nil
}

func (g *grid) shapeOf(workgroup [3]uint32) *kernel {
	shape := 0
	for axis, id := range workgroup {
		if g.Remainder[axis] != 0 && id == g.Workgroups[axis]-1 {
			shape |= 1 << axis
		}
	}
	return g.shapes[shape]
}

func product(size [3]uint32) uint64 { return uint64(size[0]) * uint64(size[1]) * uint64(size[2]) }
