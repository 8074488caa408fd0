package memory

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

func scratchOffsets(w *wave.Wave, in *isa.Inst) (base uint32, offsets *wave.Vector) {
	base, offsets = uint32(in.Offset), &atStart
	if in.Base.Present() {
		base += uint32(w.Scalar(&in.Base))
	}
	if in.Address.Present() {
		offsets = w.Register(&in.Address, 0)
	}
	return base, offsets
}

func (t *transfer) scratch(w *wave.Wave, in *isa.Inst) {
	base, offsets := scratchOffsets(w, in)
	mask := w.Exec()
	if offset, same := sameIn(offsets, mask); same && t.sameSlot(w, slotOf(w, base+offset)) {
		return
	}
	for ; mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		t.private(w, lane, base+offsets[lane])
	}
}

// sameIn returns the value that all lanes in a mask hold, if they do.
func sameIn(values *wave.Vector, mask uint64) (value uint32, same bool) {
	if values == &atStart || mask == 0 {
		return 0, mask != 0
	}
	at := simd.Survey(values, mask)
	return at.Lowest, at.Lowest == at.Highest
}

// slotOf is where in the interleaved memory lane 0 has a byte of its own.
func slotOf(w *wave.Wave, offset uint32) uint64 {
	return uint64(offset/4)*w.ScratchRow() + uint64(offset%4)
}

// private transfers a lane at an offset into its own scratch memory.
func (t *transfer) private(w *wave.Wave, lane int, offset uint32) {
	t.movePieces(w, lane, func(at uint64) []byte {
		at += uint64(offset)
		return scratchBytes(w, lane, at/4*w.ScratchRow()+4*uint64(lane)+at%4, 4-at%4, t.verb)
	})
}

// inRow holds each lane's offset into a row of scratch memory. It never changes.
var inRow = func() (offsets wave.Vector) {
	for lane := range offsets {
		offsets[lane] = 4 * uint32(lane)
	}
	return offsets
}()

// sameSlot is the quick way for spills and local variables, where all lanes have one offset. Each
// dword is then a row of scratch memory that looks like a register. It returns false for a transfer
// that it cannot make.
func (t *transfer) sameSlot(w *wave.Wave, start uint64) bool {
	size, within := w.ScratchRow(), start%4
	if within != 0 && t.size > 4 || t.verb == update || t.toLDS {
		return false
	}
	rows := w.ScratchAt(start-within, (within+t.size+3)/4*size)
	lanes := simd.Offsets{Lanes: &inRow, Mask: w.Exec(), Highest: uint32(size) - 4}
	switch {
	case rows == nil:
		return false
	case within+t.size > 4 && within != 0:
		t.acrossRows(w, rows[within:size], rows[size:], 4-within, lanes)
		return true
	case t.size < 4:
		t.move(w, rows[within:], lanes)
		return true
	}
	for i := range int(t.size / 4) {
		to, from := bytesOf(&w.V[t.moved+i]), rows[uint64(i)*size:][:size]
		if t.verb == store {
			to, from = from, to
		}
		if w.AllActive() {
			copy(to, from)
			continue
		}
		for mask := w.Exec(); mask != 0; mask &= mask - 1 {
			at := 4 * wave.FirstLane(mask)
			le.PutUint32(to[at:], le.Uint32(from[at:]))
		}
	}
	return true
}

// acrossRows transfers up to a dword, of which count bytes are in one row and the rest in the next.
func (t *transfer) acrossRows(w *wave.Wave, first, second []byte, count uint64, lanes simd.Offsets) {
	joined := bytesOf(&w.Temp[2])
	if t.verb == store {
		t.move(w, joined, lanes)
	}
	for i := range t.size {
		to, from := joined[i:], first[min(i, count):]
		if i >= count {
			from = second[i-count:]
		}
		if t.verb == store {
			to, from = from, to
		}
		for mask := lanes.Mask; mask != 0; mask &= mask - 1 {
			at := 4 * wave.FirstLane(mask)
			to[at] = from[at]
		}
	}
	if t.verb == load {
		t.move(w, joined, lanes)
	}
}
