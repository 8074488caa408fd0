package unwritten

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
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

func loadFromDevice(a *access.Access, into []shadow) {
	for lane := range each(a.Mask) {
		unwritten := a.Region.Unwritten(a.Address(lane), a.Size)
		for dword := 0; unwritten != 0; dword, unwritten = dword+1, unwritten>>4 {
			if unwritten&15 != 0 {
				into[dword].set(lane, bytesToWord(unwritten))
			}
		}
	}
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
	var start, size, unwritten uint64
	for lane := range each(a.Mask) {
		if size > 0 && (a.Address(lane) != start+size || size+a.Size > 64) {
			a.Region.Mark(start, size, unwritten)
			size = 0
		}
		if size == 0 {
			start, unwritten = a.Address(lane), 0
		}
		for dword := range dwords(a) {
			count := sizeOf(a, dword)
			if from[dword].lanes>>lane&1 != 0 {
				unwritten |= wordToBytes(from[dword].at(lane).shifted(a)) & (1<<count - 1) << size
			}
			size += uint64(count)
		}
	}
	a.Region.Mark(start, size, unwritten)
}
