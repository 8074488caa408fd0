package unwritten

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

var le = binary.LittleEndian

// zeros is as long as the widest range that is quicker to look at whole than lane by lane. It never
// changes.
var (
	zeros        [4096]byte
	knownVectors [4]wave.Vector
)

// lds is the shadow of a workgroup's LDS, bit for bit.
type lds struct {
	unknown []byte
	// These are there once a wave has stored unknown bits, and count only where bits are unknown.
	computed []byte
	origins  []trail // for each dword
	// All from start to end is known.
	start, end uint64

	gathered [4]wave.Vector
	loaded   planes
}

// slack lets a dword be read at the last byte.
const slack = 3

func (l *lds) reset(size int) {
	l.unknown = slices.Grow(l.unknown[:0], size+slack)[:size+slack]
	space.Poison(l.unknown)
	l.computed, l.origins, l.start, l.end = l.computed[:0], l.origins[:0], 0, 0
}

func (l *lds) isKnown(start, end uint64) bool {
	if l.start <= start && end <= l.end {
		return true
	}
	if end-start > uint64(len(zeros)) || !bytes.Equal(l.unknown[start:end], zeros[:end-start]) {
		return false
	}
	if start <= l.end && l.start <= end {
		l.start, l.end = min(l.start, start), max(l.end, end)
	} else if end-start > l.end-l.start {
		l.start, l.end = start, end
	}
	return true
}

func (l *lds) isWritten(a *access.Access) bool {
	start, end := a.Bounds()
	if l.isKnown(start, end) {
		return true
	}
	if mover := simd.NewMover(false, a.Size); mover != 0 && a.Whole() {
		mover.Move(&l.gathered[0], &l.unknown[start:end][0], a.Offsets)
		for dword := 1; dword < dwords(a); dword++ {
			combine(simd.Or, &l.gathered[0], &l.gathered[0], &l.gathered[dword])
		}
		return a.Mask&^equal(&l.gathered[0], &noBits) == 0
	}
	for dword := range dwords(a) {
		if gather(&l.gathered[0], l.unknown, a, dword); l.gathered[0] != noBits {
			return false
		}
	}
	return true
}

func (l *lds) markWritten(a *access.Access) {
	start, end := a.Bounds()
	if l.isKnown(start, end) {
		return
	}
	if mover := simd.NewMover(true, a.Size); mover != 0 && a.Whole() {
		mover.Move(&knownVectors[0], &l.unknown[start:end][0], a.Offsets)
		return
	}
	for _, run := range a.Runs() {
		clear(l.unknown[run.Address:][:run.Size])
	}
}

// gather reads one dword of each lane from a plane.
func gather(to *wave.Vector, plane []byte, a *access.Access, dword int) {
	start, end := a.Bounds()
	if mover := simd.NewMover(false, 4); mover != 0 && a.Size >= 4 && a.Whole() {
		mover.Move(to, &plane[start:end][4*dword], a.Offsets)
	} else {
		from, mask := plane[a.Base+4*uint64(dword):], ones(8*sizeOf(a, dword))
		for lane := range each(a.Mask) {
			to[lane] = le.Uint32(from[a.Lanes[lane]:]) & mask
		}
	}
	to.Merge(&noBits, ^a.Mask)
}

func (l *lds) load(a *access.Access, into []shadow) {
	for dword := range dwords(a) {
		s := shadow{detail: &l.loaded}
		gather(&l.loaded.unknown, l.unknown, a, dword)
		if l.loaded.computed.Copy(&noBits); len(l.origins) > 0 {
			gather(&l.loaded.computed, l.computed, a, dword)
			combine(simd.And, &l.loaded.computed, &l.loaded.computed, &l.loaded.unknown)
		}
		if s.close(); len(l.origins) > 0 {
			s.origin = l.originOf(a, dword, s.lanes)
		}
		into[dword].merge(&s, a.Mask)
	}
}

func (l *lds) originOf(a *access.Access, dword int, lanes uint64) origin {
	var found choice
	var last trail
	var same uint64 // the latest lanes, which have that trail
	for lane := range each(lanes) {
		if t := l.origins[a.Address(lane)/4+uint64(dword)]; t != last {
			found.add(same, last)
			last, same = t, 0
		}
		same |= 1 << lane
	}
	found.add(same, last)
	return found.origin
}

func (l *lds) store(a *access.Access, from []shadow) {
	if len(l.origins) == 0 {
		l.computed = append(l.computed, make([]byte, len(l.unknown))...)
		l.origins = append(l.origins, make([]trail, len(l.unknown)/4+1)...)
	}
	if start, end := a.Bounds(); start < l.end && l.start < end {
		l.start, l.end = 0, 0
	}
	for lane := range each(a.Mask) {
		for dword := range dwords(a) {
			address, mask := a.Address(lane)+4*uint64(dword), ones(8*sizeOf(a, dword))
			w := from[dword].at(lane).shifted(a)
			le.PutUint32(l.unknown[address:], le.Uint32(l.unknown[address:])&^mask|w.unknown&mask)
			le.PutUint32(l.computed[address:], le.Uint32(l.computed[address:])&^mask|w.computed&mask)
			if w.unknown&mask != 0 {
				l.origins[address/4] = from[dword].of(lane)
			}
		}
	}
}
