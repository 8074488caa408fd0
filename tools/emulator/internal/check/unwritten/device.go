package unwritten

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

func isWrittenInDevice(a *access.Access) bool {
	if start, end := a.Bounds(); a.Region.SurelyWritten(start, end-start) {
		return true
	}
	for _, run := range a.Runs() {
		if !a.Region.SurelyWritten(run.Address, uint64(run.Size)) {
			return false
		}
	}
	return true
}

func markWrittenInDevice(a *access.Access) {
	if start, end := a.Bounds(); !a.Region.RecordsWrites() || a.Region.SurelyWritten(start, end-start) {
		return
	}
	for _, run := range a.Runs() {
		a.Region.MarkWritten(run.Address, uint64(run.Size))
	}
}

// bytesToWord takes a bit for each of four bytes.
func bytesToWord(unwritten uint64) word {
	return word{unknown: uint32(unwritten) & 15 * 0x00204081 & 0x01010101 * 0xff}
}

// wordToBytes returns a bit for each byte that is wholly unknown and was only copied. One with a known
// bit-field counts as written, and so does a computed one, which has been reported.
func wordToBytes(w word) (unwritten uint64) {
	copied := w.unknown &^ w.computed
	for i := range 4 {
		if uint8(copied>>(8*i)) == 0xff {
			unwritten |= 1 << i
		}
	}
	return unwritten
}

// loadFromDevice fills lanes together whose bytes are in the same state, as those of an array are.
func loadFromDevice(a *access.Access, into []shadow) {
	var last, same uint64
	flush := func() {
		for dword := 0; last>>(4*dword) != 0; dword++ {
			var part shadow
			part.fill(same, bytesToWord(last>>(4*dword)), origin{})
			into[dword].merge(&part, same)
		}
	}
	for lane := range each(a.Mask) {
		unwritten := a.Region.Unwritten(a.Address(lane), a.Size)
		if unwritten != last && unwritten != 0 {
			flush()
			last, same = unwritten, 0
		}
		if unwritten != 0 {
			same |= 1 << lane
		}
	}
	flush()
}

// shifted moves the high half down where an access stores that.
func (w word) shifted(a *access.Access) word {
	return word{w.unknown >> a.Shift, w.computed >> a.Shift}
}

// storeToDevice marks neighbouring lanes together.
func storeToDevice(a *access.Access, from []shadow) {
	if !a.Region.RecordsWrites() {
		return
	}
	bytesOf := func(lane int) (unwritten uint64) {
		for dword := range dwords(a) {
			unwritten |= wordToBytes(from[dword].at(lane).shifted(a)) << (4 * dword)
		}
		return unwritten & (1<<a.Size - 1)
	}
	var changes uint64 // the lanes that may differ from the one before
	for dword := range dwords(a) {
		lanes := from[dword].lanes
		changes |= lanes ^ lanes<<1 | -wave.Bit(from[dword].detailed)
	}
	changes |= ^(a.Mask << 1)
	var start, size, unwritten, own uint64
	for lane := range each(a.Mask) {
		if size > 0 && (a.Address(lane) != start+size || size+a.Size > 64) {
			a.Region.Mark(start, size, unwritten)
			size = 0
		}
		if size == 0 {
			start, unwritten = a.Address(lane), 0
		}
		if changes>>lane&1 != 0 {
			own = bytesOf(lane)
		}
		unwritten, size = unwritten|own<<size, size+a.Size
	}
	a.Region.Mark(start, size, unwritten)
}
