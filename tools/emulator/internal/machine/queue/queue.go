package queue

import (
	"fmt"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/heap"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/launch"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/signal"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
)

const packetSize = uint64(unsafe.Sizeof(packet{}))

// runtimePrefix starts the names of the kernels with which the HIP runtime fills, copies and waits.
const runtimePrefix = "__amd_rocclr_"

// Queue runs its packets one after the other.
type Queue struct {
	// Block holds a protocol.Queue in its first page, and then the packets.
	Block *heap.Block

	*Engine
	device  *launch.Device
	shared  *protocol.Queue
	packets []byte
	closed  atomic.Bool
	stopped chan struct{}
}

// NewQueue starts a queue for a number of packets.
func (e *Engine) NewQueue(device *launch.Device, size uint64, kind uint32) (*Queue, error) {
	block, err := e.Heap.ForRuntime(heap.PageSize+size*packetSize, "a queue")
	if err != nil {
		return nil, err
	}
	data := block.Storage.Bytes(0, block.Size)
	q := &Queue{Block: block, Engine: e, device: device, shared: Record[protocol.Queue](data), packets: data[heap.PageSize:], stopped: make(chan struct{})}
	const dispatchesKernels, doorbellKind = 1, -1
	*q.shared = protocol.Queue{
		Type: kind, Features: dispatchesKernels, Packets: block.Address + heap.PageSize, Size: size, ID: block.Address,
		Doorbell:       block.Address + uint64(unsafe.Offsetof(q.shared.DoorbellSignal)),
		DoorbellSignal: protocol.Signal{Kind: doorbellKind},
		GroupAperture:  wave.SharedAperture, PrivateAperture: wave.PrivateAperture,
	}
	for offset := uint64(0); offset < uint64(len(q.packets)); offset += packetSize {
		q.packets[offset] = invalidType
	}
	e.Board.Go(q.work)
	return q, nil
}

// Close stops the queue. It frees its memory too, unless a packet is still under way.
func (q *Queue) Close() {
	idle := atomic.LoadUint64(&q.shared.ReadIndex) == atomic.LoadUint64(&q.shared.WriteIndex)
	q.closed.Store(true)
	q.Board.Notify()
	if idle {
		<-q.stopped
		q.Heap.Free(q.Block)
	}
}

func (q *Queue) work() {
	defer close(q.stopped)
	for index, size := uint64(0), q.shared.Size; ; index++ {
		offset := index % size * packetSize
		next := Record[packet](q.packets[offset:])
		q.Board.Wait(func() bool {
			// The library sets the doorbell to the count of packets that had been claimed when it rang.
			rung := index < uint64(atomic.LoadInt64(&q.shared.DoorbellSignal.Value))
			return rung && uint8(atomic.LoadUint32(&next.Header)) != invalidType || q.closed.Load()
		})
		if q.closed.Load() {
			return
		}
		start := signal.Now()
		if err := q.run(index, offset); err != nil {
			q.Fail(err)
		}
		q.Follower.Finish(Ticket{q.Block.Address, index})
		completion := q.signal(next.Completion)
		atomic.StoreUint32(&next.Header, invalidType)
		atomic.StoreUint64(&q.shared.ReadIndex, index+1)
		q.Board.Complete(completion, start)
	}
}

func (q *Queue) run(index, offset uint64) error {
	data := q.packets[offset:][:packetSize]
	switch kind, format := data[0], data[2]; {
	case kind == dispatchType:
		return q.dispatch(Record[dispatchPacket](data), index, q.shared.Packets+offset)
	case kind == barrierAndType:
		q.await(Record[barrierAndPacket](data).Signals[:])
	case kind == vendorType && format == barrierValueFormat:
		barrier := Record[barrierValuePacket](data)
		if s := q.signal(barrier.Signal); s != nil {
			q.Board.Wait(func() bool { return barrier.holds(atomic.LoadInt64(&s.Value)) })
		}
	default:
		return fmt.Errorf("packets of type %d and format %d are not emulated", kind, format)
	}
	return nil
}

func (q *Queue) dispatch(p *dispatchPacket, index, address uint64) (err error) {
	found, _ := q.Kernels.Load(p.Kernel)
	kernel, loaded := found.(*Kernel)
	if !loaded {
		return fmt.Errorf("no kernel is at %#x; its module may have been unloaded", p.Kernel)
	}
	l := launch.Launch{
		Device: q.device, Memory: q.Heap.Space, Code: kernel.Code, Kernel: &kernel.Kernel, Descriptor: p.Kernel,
		Kernarg: p.Arguments, DispatchPacket: address, Queue: q.Block.Address, Number: index,
		LDS: p.LDSSize, Scratch: p.ScratchSize, Budget: q.Budget, HostStack: q.Follower.Begin(Ticket{q.Block.Address, index}),
	}
	for axis, items := range p.GridSize {
		size := max(uint32(p.WorkgroupSize[axis]), 1)
		l.WorkgroupSize[axis], l.Workgroups[axis], l.Remainder[axis] = size, uint32((uint64(items)+uint64(size)-1)/uint64(size)), items%size
	}
	l.Heap, l.Hostcalls = q.hiddenBuffer(kernel, p, "heap_v1"), q.hiddenBuffer(kernel, p, "hostcall_buffer")
	name, ofRuntime := strings.CutPrefix(kernel.Name, runtimePrefix)
	if ofRuntime {
		l.Budget, l.OfRuntime = launch.Unlimited, true
	}
	if ofRuntime && name == "streamOpsWait" { // it spins until the program lets it go
		q.Board.Aside(func() { _, err = launch.Run(l) })
		return err
	}
	stats, err := launch.Run(l)
	if !ofRuntime {
		q.Instructions.Add(stats.Instructions)
	}
	return err
}

// hiddenBuffer returns the allocation to which one of the runtime's own arguments points, or nil.
func (q *Queue) hiddenBuffer(kernel *Kernel, p *dispatchPacket, kind string) *space.Region {
	if offset, has := kernel.Hidden[kind]; has {
		if pointer, found := q.Heap.Space.Bytes(p.Arguments+uint64(offset), 8); found {
			return q.Heap.Space.Find(*Record[uint64](pointer), 1)
		}
	}
	return nil
}
