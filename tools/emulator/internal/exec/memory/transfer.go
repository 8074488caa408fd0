package memory

import (
	"math/bits"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// What a transfer does, as reports name it.
const (
	load   = "load"
	store  = "store"
	update = "atomic update"
)

// transfer moves data between registers and memory, wherever the lanes' addresses lead.
type transfer struct {
	verb   string
	size   uint64 // bytes for each lane
	signed bool
	other  uint32 // the half of the register that a d16 load does not fill
	shift  uint8  // 16 for the high half

	dst, data, data2   int // vector registers; noRegister if absent
	toLDS              bool
	ldsOffset, ldsMask uint32
	modify             modification

	mover simd.Mover // 0 unless it is a plain load or store
	moved int        // the first register that the mover loads or stores
}

const noRegister = -1

func registerOf(o *isa.Operand) int {
	if !o.Present() {
		return noRegister
	}
	return o.VectorIndex()
}

// dataTypes holds the sizes that mnemonics name; a negative one is of a signed type.
var dataTypes = map[string]int{
	"ubyte": 1, "sbyte": -1, "byte": 1, "ushort": 2, "sshort": -2, "short": 2,
	"dword": 4, "dwordx2": 8, "dwordx3": 12, "dwordx4": 16,
	"u8": 1, "i8": -1, "b8": 1, "u16": 2, "i16": -2, "b16": 2, "b32": 4, "b64": 8, "b96": 12, "b128": 16,
}

// newTransfer reads a mnemonic such as global_load_ubyte_d16_hi. It returns nil for one that it
// does not know.
func newTransfer(in *isa.Inst) *transfer {
	t := &transfer{
		dst: registerOf(&in.Dst), data: registerOf(&in.Data[0]), data2: registerOf(&in.Data[1]),
		toLDS: in.LDS, ldsOffset: uint32(in.Offset),
	}
	if t.toLDS {
		t.ldsMask = 1<<bits.Len64(in.GPU.LDSSize-1) - 1
	}
	name, high := strings.CutSuffix(in.Name, "_hi")
	name, half := strings.CutSuffix(name, "_d16")
	words := strings.Split(strings.Replace(name, "_lds_", "_", 1), "_")
	switch strings.TrimSuffix(strings.TrimSuffix(words[1], "st64"), "2") {
	case "load", "read":
		t.verb = load
	case "store", "write":
		t.verb = store
	default:
		return t.asAtomic(in)
	}
	size := dataTypes[words[2]]
	t.size, t.signed = uint64(max(size, -size)), size < 0
	if high {
		t.shift = 16
	}
	if half {
		t.other = 0xffff0000 >> t.shift
	}
	if size == 0 || len(words) > 3 || t.toLDS && (t.verb != load || size == 8) {
		return nil
	}
	t.chooseMover()
	return t
}

func (t *transfer) chooseMover() {
	if t.moved = t.dst; t.verb == store {
		t.moved = t.data
	}
	if t.verb != update && !t.toLDS {
		t.mover = simd.NewMover(t.verb == store, t.size)
	}
}

const rowSize = 4 * wave.MaxLanes

// mayBeRow is a quick look at whether the lanes' words lie in memory as they do in a register.
func (t *transfer) mayBeRow(w *wave.Wave, offsets *wave.Vector) bool {
	return uint64(offsets[wave.MaxLanes-1]) == uint64(offsets[0])+rowSize-4 && t.size == 4 && t.mover != 0 && w.Exec() == ^uint64(0)
}

func (t *transfer) moveRow(w *wave.Wave, memory []byte) {
	to, from := &w.V[t.moved], simd.In(memory)
	if t.verb == store {
		to, from = from, to
	}
	simd.Move.Kernel().Run(to, from, nil, nil, 0, 0)
}

// move transfers some lanes. The memory starts at their lowest offset.
func (t *transfer) move(w *wave.Wave, memory []byte, at simd.Offsets) {
	switch {
	case t.mover != 0 && at.Whole():
		t.mover.Move(&w.V[t.moved], &memory[:at.Span(t.size)][0], at)
	case t.verb == update:
		offsets := &w.Temp[0]
		for mask := at.Mask; mask != 0; mask &= mask - 1 {
			offsets[wave.FirstLane(mask)] = at.Of(wave.FirstLane(mask))
		}
		t.atomic(w, memory, offsets, at.Mask)
	case t.verb == store:
		t.store(w.V[t.data:], memory, at)
	case t.toLDS:
		loaded := w.Temp[8:]
		if mover := simd.NewMover(false, t.size); mover != 0 && at.Whole() {
			mover.Move(&loaded[0], &memory[:at.Span(t.size)][0], at)
		} else {
			t.load(w, loaded, memory, at)
		}
		t.fillLDS(w, loaded, at.Mask)
	default:
		t.load(w, w.V[t.dst:], memory, at)
	}
}

func (t *transfer) ldsStart(w *wave.Wave) uint32 { return w.S[isa.M0]&t.ldsMask + t.ldsOffset }

// ldsStride is the bytes that each lane has there. Three dwords leave a gap.
func (t *transfer) ldsStride() uint32 {
	if t.size > 4 {
		return 16
	}
	return 4
}

func (t *transfer) fillLDS(w *wave.Wave, loaded []wave.Vector, mask uint64) {
	start, row := t.ldsStart(w), 4*w.Lanes()
	if t.size <= 4 && mask == w.AllLanes() && int(start)+row <= len(w.LDS) {
		copy(w.LDS[start:], bytesOf(&loaded[0])[:row])
		return
	}
	for size := max(t.size, 4); mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		target := ldsBytes(w, lane, start+t.ldsStride()*uint32(lane), size, store)
		for i := range size / 4 {
			le.PutUint32(target[4*i:], loaded[i][lane])
		}
	}
}

// copyWhole is one 16-byte move, which no other core sees half of if it is aligned. Inlined, it
// could be split in two.
//
//go:noinline
func copyWhole(to, from *[16]byte) { *to = *from }

// load and store move two or four dwords at once, so that a value that two cores share is never torn.
func (t *transfer) load(w *wave.Wave, dst []wave.Vector, memory []byte, at simd.Offsets) {
	if t.size < 4 {
		t.loadPart(w, &dst[0], memory, at)
		return
	}
	var whole [16]byte
	for mask := at.Mask; mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		source := memory[at.Of(lane):]
		switch t.size {
		case 4:
			dst[0][lane] = le.Uint32(source)
			continue
		case 12:
			dst[2][lane] = le.Uint32(source[8:])
		case 16:
			copyWhole(&whole, (*[16]byte)(source))
			source = whole[:]
			setPair(dst[2:], lane, le.Uint64(source[8:]))
		}
		setPair(dst, lane, le.Uint64(source))
	}
}

func (t *transfer) loadPart(w *wave.Wave, dst *wave.Vector, memory []byte, at simd.Offsets) {
	var sign uint32
	if t.signed {
		sign = 1 << (8*t.size - 1)
	}
	keep := t.other
	if w.SRAMECC {
		keep = 0 // a register with a check code is written whole
	}
	for mask := at.Mask; mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		offset := int(at.Of(lane))
		value := uint32(memory[offset])
		if t.size == 2 {
			value = uint32(le.Uint16(memory[offset : offset+2]))
		}
		dst[lane] = dst[lane]&keep | ((value^sign)-sign)<<(t.shift&31)&^t.other
	}
}

func (t *transfer) store(data []wave.Vector, memory []byte, at simd.Offsets) {
	for mask := at.Mask; mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		target := memory[at.Of(lane):]
		switch t.size {
		case 1:
			target[0] = byte(data[0][lane] >> t.shift)
		case 2:
			le.PutUint16(target, uint16(data[0][lane]>>t.shift))
		case 4:
			le.PutUint32(target, data[0][lane])
		case 12:
			le.PutUint32(target[8:], data[2][lane])
			le.PutUint64(target, pairAt(data, lane))
		case 16:
			var whole [16]byte
			le.PutUint64(whole[:], pairAt(data, lane))
			le.PutUint64(whole[8:], pairAt(data[2:], lane))
			copyWhole((*[16]byte)(target), &whole)
		default:
			le.PutUint64(target, pairAt(data, lane))
		}
	}
}

func setPair(registers []wave.Vector, lane int, pair uint64) {
	registers[0][lane], registers[1][lane] = uint32(pair), uint32(pair>>32)
}

func pairAt(registers []wave.Vector, lane int) uint64 {
	return uint64(registers[0][lane]) | uint64(registers[1][lane])<<32
}

// atStart holds the offsets of lanes that all access the start of some memory. It never changes.
var atStart wave.Vector

// moveLane transfers one lane at the start of memory.
func (t *transfer) moveLane(w *wave.Wave, memory []byte, lane int) {
	t.move(w, memory, simd.Offsets{Lanes: &atStart, Mask: 1 << lane})
}

// movePieces transfers a lane whose bytes are not contiguous. piece returns the memory from one of
// those bytes on, at least one byte of it, or nil for a dword that loads as zero and is not stored.
func (t *transfer) movePieces(w *wave.Wave, lane int, piece func(at uint64) []byte) {
	gathered := bytesOf(&w.Temp[2])[:t.size]
	each := func(visit func(here, there []byte) int) {
		for at := uint64(0); at < t.size; {
			if there := piece(at); there != nil {
				at += uint64(visit(gathered[at:], there))
			} else {
				at += 4
			}
		}
	}
	if t.verb != store {
		clear(gathered)
		each(func(here, there []byte) int { return copy(here, there) })
	}
	t.moveLane(w, gathered, lane)
	if t.verb != load {
		each(func(here, there []byte) int { return copy(there, here) })
	}
}
