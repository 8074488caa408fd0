// Package memory runs the instructions that reach memory: scalar, buffer, global, flat, scratch and
// LDS. An access takes effect at once; the dispatcher checks that the kernel waits for it.
package memory

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

var le = binary.LittleEndian

// Bind returns the code of an instruction, or nil if it is not emulated.
func Bind(in *isa.Inst) wave.Op {
	if t, found := TranspositionOf(in); found {
		return t.bind(in)
	}
	switch {
	case in.IsCacheControl():
		return fence
	case in.Family == isa.SMEM:
		return bindScalar(in)
	case in.Family == isa.DS:
		return bindLDS(in)
	}
	t := newTransfer(in)
	switch {
	case t == nil:
		return nil
	case in.Family == isa.MUBUF:
		return func(w *wave.Wave) { t.buffer(w, in) }
	case in.Family == isa.SCRATCH:
		return func(w *wave.Wave) { t.scratch(w, in) }
	}
	return func(w *wave.Wave) { t.flat(w, in) }
}

var fences atomic.Uint32

// fence stands for a cache's write-back or invalidation. There are no caches, but the host's cores
// must not move a load before an earlier store.
func fence(*wave.Wave) { fences.Add(1) }

// deviceBytes returns memory that a lane accesses, or stops the kernel.
func deviceBytes(w *wave.Wave, lane int, address, size uint64, verb string) []byte {
	data := w.Memory.Bytes(address, size)
	if data == nil {
		wave.FailAccess(lane, address, "%s of %d bytes %s", verb, size, w.Memory.Describe(address, size))
	}
	return data
}

func ldsBytes(w *wave.Wave, lane int, address uint32, size uint64, verb string) []byte {
	if uint64(address)+size > uint64(len(w.LDS)) {
		wave.FailAccess(lane, uint64(address), "%s of %d bytes outside the workgroup's %d bytes of LDS", verb, size, len(w.LDS))
	}
	return w.LDS[address:][:size]
}

func scratchBytes(w *wave.Wave, lane int, offset, size uint64, verb string) []byte {
	data := w.ScratchAt(offset, size)
	if data == nil {
		row := w.ScratchRow()
		wave.FailAccess(lane, offset/row*4+offset%4, "%s outside the lane's %d bytes of scratch memory (its stack)", verb, w.Scratch.Limit)
	}
	return data
}
