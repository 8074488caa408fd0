// Package driver answers the requests of the emulator's HSA library, for one program.
package driver

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/coverage"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/streams"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/heap"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/queue"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/signal"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

type message = protocol.Message

// status is an hsa_status_t that is not success.
type status uint64

const (
	invalidArgument   status = 0x1001
	invalidQueue      status = 0x1007
	invalidAllocation status = 0x1003
	invalidAgent      status = 0x1004
	outOfResources    status = 0x1008
	invalidCodeObject status = 0x1010
)

func (s status) Error() string { return fmt.Sprintf("HSA status %#x", uint64(s)) }

// Driver is the state of a program's devices. One goroutine uses it.
type Driver struct {
	*queue.Engine
	calls
	program     *Program
	checks      []check.Check
	reporter    *report.Reporter
	coverage    *coverage.Check // or nil
	devices     []*device
	executables map[uint64]*executable
	queues      map[uint64]*queue.Queue
	poolOf      map[uint64]pool // by the address of an allocation
	managed     map[uint64]*managed
	remapped    int // of those
}

// New returns a driver that waits for protocol.Start.
func New(program *Program) *Driver {
	return &Driver{
		program: program, executables: map[uint64]*executable{}, queues: map[uint64]*queue.Queue{},
		poolOf: map[uint64]pool{}, managed: map[uint64]*managed{},
	}
}

// Answer returns the reply to a request. An error that no HSA status stands for ends the program.
func (d *Driver) Answer(request message) message {
	if d.Engine != nil {
		d.Heap.Caller = request.Stack
	}
	reply, err := d.handle(request)
	var code status
	switch {
	case err == nil:
		return reply
	case errors.Is(err, heap.ErrFull):
		code = outOfResources
	case errors.Is(err, heap.ErrUnknown):
		code = invalidAllocation
	case !errors.As(err, &code):
		return message{Code: protocol.End, Payload: []byte(err.Error())}
	}
	return message{Code: uint64(code)}
}

func (d *Driver) handle(request message) (message, error) {
	code, w, payload := request.Code, request.Words, request.Payload
	switch code {
	case protocol.StartCase:
		return d.startCase(string(payload)), nil
	case protocol.Start:
		return d.start(w, strings.Split(string(payload), "\x00"))
	case protocol.SystemInfo:
		return encoded(d.systemInfo(w[0]))
	case protocol.AgentInfo:
		return encoded(d.agentInfo(agent(w[0]), w[1]))
	case protocol.ISAInfo:
		return encoded(d.isaInfo(agent(w[0]), w[1]))
	case protocol.PoolInfo:
		return encoded(d.poolInfo(pool(w[0]), w[1]))
	case protocol.LinkInfo:
		return encoded(linkInfo(agent(w[0]), pool(w[1]), w[2]))
	case protocol.ListPools:
		return message{Words: agent(w[0]).pools()}, nil

	case protocol.Allocate:
		return word(d.allocate(pool(w[0]), w[1]))
	case protocol.Free:
		return message{}, d.free(w[0])
	case protocol.AllowAccess:
		return message{}, d.allowAccess(w[0], decoded[agent](payload))
	case protocol.Pin:
		return message{}, d.pin(w[0], w[1])
	case protocol.Unpin:
		return message{}, d.Heap.Unpin(w[0])
	case protocol.PointerInfo:
		return encoded(d.pointerInfo(w[0]))
	case protocol.Copy:
		block := decoded[protocol.Block](payload)[0]
		d.Copy(block, decoded[uint64](payload[binary.Size(block):]), w[0], w[1])
		return message{}, nil

	case protocol.Manage:
		return d.manage(w[0], w[1], w[2] != 0, decoded[attribute](payload))
	case protocol.Unmanage:
		return message{}, d.unmanage(w[0])
	case protocol.ManagedInfo:
		return encoded(d.managedInfo(w[0], w[1], decoded[attribute](payload)))

	case protocol.Reserve:
		return word(d.Heap.Reserve(w[0], w[1]))
	case protocol.Unreserve:
		return message{}, d.Heap.Unreserve(w[0])
	case protocol.CreateHandle:
		if pool(w[0]).agent() == cpu {
			return message{}, explained(invalidArgument, errors.New("host memory from hipMemCreate is not emulated"))
		}
		return word(d.Heap.Create(pool(w[0]).agent().device(), w[1]))
	case protocol.RetainHandle:
		return word(d.Heap.Retain(w[0]))
	case protocol.ReleaseHandle:
		return message{}, d.Heap.Release(w[0])
	case protocol.Map:
		err := d.Heap.Map(w[0], w[1], w[2], w[3])
		if err == nil {
			d.track(d.Heap.Space.Find(w[0], 1), streams.OnDevice)
		}
		return message{}, err
	case protocol.Unmap:
		return message{}, d.Heap.Unmap(w[0], w[1])
	case protocol.SetAccess:
		if agent(w[2]) == cpu {
			return message{}, invalidAgent
		}
		return message{}, d.Heap.SetAccess(w[0], w[1], agent(w[2]).device(), w[3])
	case protocol.GetAccess:
		return word(d.Heap.Access(w[0], agent(w[1]).device()))

	case protocol.DefineVariable:
		d.executable(w[0]).variables[string(payload)] = w[1]
		return message{}, nil
	case protocol.Load:
		return d.load(d.executable(w[0]), agent(w[1]), payload)
	case protocol.Unload:
		d.unload(w[0])
		return message{}, nil

	case protocol.AllocateSignals:
		return word(address(d.Heap.ForRuntime(w[0], "the runtime's signals")))
	case protocol.CreateQueue:
		return word(d.createQueue(agent(w[0]), w[1], uint32(w[2])))
	case protocol.DestroyQueue:
		return message{}, d.destroyQueue(w[0])
	case protocol.Activity:
		if d.Board.Busy() {
			return word(1, nil)
		}
		return message{Words: [4]uint64{0, d.Instructions.Load()}}, nil

	case protocol.OpenCallLog:
		return d.openCallLog(w[0] != 0), nil
	case protocol.ReadCallLog:
		d.streams.ReadLog()
		return message{}, nil
	case protocol.Guard:
		return d.guards(w[0], request.Stack)
	case protocol.Touch:
		return d.touch(w, request.Stack), nil
	case protocol.Exit:
		d.conclude(true)
		return message{}, nil
	}
	return message{}, fmt.Errorf("unknown request %d: the library and the server are from different builds", code)
}

func (d *Driver) start(w [4]uint64, files []string) (message, error) {
	settings, err := readSettings(files)
	if err != nil {
		return message{}, err
	}
	arena, err := syscall.Mmap(protocol.ArenaFD, 0, int(w[0]), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED|syscall.MAP_NORESERVE)
	if err != nil {
		return message{}, fmt.Errorf("cannot map the memory that is shared with the program: %w", err)
	}
	var capacities []uint64
	for index, target := range settings.targets {
		d.devices = append(d.devices, newDevice(index, target, func() { d.Board.Notify() }))
		capacities = append(capacities, d.devices[index].Board.MemoryKiB<<10)
	}
	memory := heap.New(heap.Layout{Arena: arena, ArenaAddress: w[1], DeviceSize: w[2], DeviceAddress: w[3]}, capacities)
	memory.Space.Program = d.program
	changes, err := memory.ForRuntime(heap.PageSize, "the emulator's own page")
	if err != nil {
		return message{}, err
	}
	board := signal.NewBoard(queue.Record[protocol.Changes](changes.Storage.Bytes(0, changes.Size)))
	d.Engine = &queue.Engine{Heap: memory, Board: board, Budget: settings.budget, Fail: d.fail, Follower: queue.Unfollowed{}}
	if err := d.startChecks(memory.Space, files, settings.targets); err != nil {
		return message{}, err
	}
	return message{Words: [4]uint64{uint64(1 + len(d.devices)), changes.Address}}, nil
}

func (d *Driver) createQueue(a agent, size uint64, kind uint32) (uint64, error) {
	if a == cpu || size == 0 || size > largestQueue || size&(size-1) != 0 {
		return 0, invalidArgument
	}
	q, err := d.NewQueue(&d.devices[a.device()].Device, size, kind)
	if err != nil {
		return 0, err
	}
	d.queues[q.Block.Address] = q
	return q.Block.Address, nil
}

func (d *Driver) destroyQueue(address uint64) error {
	q := d.queues[address]
	if q == nil {
		return invalidQueue
	}
	delete(d.queues, address)
	q.Close()
	return nil
}

// explain prints a cause that a status alone would hide.
func explain(cause error) { fmt.Fprintln(os.Stderr, "rules_rocm emulator:", cause) }

func explained(s status, cause error) error {
	explain(cause)
	return s
}

func address(block *heap.Block, err error) (uint64, error) {
	if err != nil {
		return 0, err
	}
	return block.Address, nil
}

func word(value uint64, err error) (message, error) { return message{Words: [4]uint64{value}}, err }

// encoded is the reply that holds a value as C lays it out. With nil, the question has no answer.
func encoded(value any) (message, error) {
	if value == nil {
		return message{}, invalidArgument
	}
	payload, err := binary.Append(nil, binary.LittleEndian, value)
	return message{Payload: payload}, err
}

// decoded returns the whole records at the start of a payload.
func decoded[T any](payload []byte) []T {
	records := make([]T, len(payload)/binary.Size(new(T)))
	_, _ = binary.Decode(payload, binary.LittleEndian, records) // they fit
	return records
}
