// Package queue does the work that a program hands to its devices: the packets of HSA queues, and
// copies.
package queue

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/heap"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/launch"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/signal"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// Engine is what the queues and copies of one program share.
type Engine struct {
	Heap  *heap.Heap
	Board *signal.Board
	// Budget is as in a launch.
	Budget uint64
	// Fail ends the program, and does not return.
	Fail     func(error)
	Follower Follower

	// Kernels holds a *Kernel for the address of each loaded descriptor.
	Kernels sync.Map
	// Instructions counts those of the program's own kernels.
	Instructions atomic.Uint64
}

// Kernel is what a dispatch needs to know besides its packet.
type Kernel struct {
	report.Kernel
	Code *launch.Code
	// Hidden has the offset of each argument that the runtime fills, by its kind.
	Hidden map[string]uint32
}

// Record returns memory that the program shares as a value of its type.
func Record[T any](data []byte) *T {
	var record *T
	return (*T)(unsafe.Pointer(&data[:unsafe.Sizeof(*record)][0]))
}

// signal returns nil for the handle 0.
func (e *Engine) signal(handle uint64) *protocol.Signal {
	if handle == 0 {
		return nil
	}
	data, found := e.Heap.Space.Bytes(handle, uint64(unsafe.Sizeof(protocol.Signal{})))
	if !found {
		e.Fail(fmt.Errorf("the runtime names a signal at %#x, where there is none", handle))
	}
	return Record[protocol.Signal](data)
}

// await waits until each signal has been seen at 0.
func (e *Engine) await(handles []uint64) {
	for _, handle := range handles {
		if s := e.signal(handle); s != nil {
			e.Board.Wait(func() bool { return atomic.LoadInt64(&s.Value) == 0 })
		}
	}
}

// Copy starts a copy that waits for signals first, and completes one. call is the number of the HIP call.
func (e *Engine) Copy(b protocol.Block, after []uint64, completion, call uint64) {
	ticket := e.Follower.QueueCopy(call, &b)
	e.Board.Go(func() {
		e.await(after)
		e.Follower.Begin(ticket)
		start := signal.Now()
		for slice := range b.Depth {
			for row := range b.Height {
				if err := e.Heap.Copy(b.To+slice*b.ToSlice+row*b.ToRow, b.From+slice*b.FromSlice+row*b.FromRow, b.Width); err != nil {
					e.Fail(err)
				}
			}
		}
		e.Follower.Finish(ticket)
		e.Board.Complete(e.signal(completion), start)
	})
}
