// Package footprint records which bytes the waves of one launch have reached, and who reached them.
package footprint

import (
	"iter"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
)

// A line has a bit of a mask for each of its bytes.
const (
	LineSize = 64
	PageSize = 64 * LineSize
)

// Class is what machine code shows of an access's purpose.
type Class uint8

// The classes. Those from Write on change memory.
const (
	Read Class = iota
	// Seed is a plain load of the first guess for a compare-and-swap.
	Seed
	// SyncRead is an atomic or volatile load.
	SyncRead
	// Silent is a store of the value that another wave has stored too.
	Silent
	Write
	// SyncWrite is a store that is marked as atomic or volatile.
	SyncWrite
	Update
	// Probe is an atomic update that may only be looking, as one that tries a lock does.
	Probe
	Classes
)

// Changes tells whether the class changes memory.
func (c Class) Changes() bool { return c >= Write }

// Accessor is one instruction of one wave.
type Accessor struct {
	Site *check.Site
	// Epoch is what the wave was ordered after, for the race checks.
	Epoch     *Epoch
	Workgroup uint32 // its index in the grid
	// Tick counts the wave's memory instructions, and Pending is how many of the latest may not be complete.
	Tick    uint32
	Pending uint16
	Wave    uint8
	Class   Class
	Size    uint8 // bytes for each lane
	// Direct says that it is a load straight to LDS.
	Direct bool
	// Origin is where lane 0 would have been, from the start of the line.
	Origin int16
}

// Lane is the one that reached a byte of the line.
func (a *Accessor) Lane(byteInLine int) int { return (byteInLine - int(a.Origin)) / int(a.Size) }

// Entry is an accessor's bytes in one line. It loses those that a later access stands for.
type Entry struct {
	Accessor
	Mask uint64
	next uint32 // from 1
}

// Line sums up its entries.
type Line struct {
	Read, Changed uint64
	// On these bytes another Read, or another Update, would show nothing new.
	EnoughReads, EnoughUpdates uint64

	first uint32 // from 1
}

// Page is the record of PageSize bytes.
type Page struct {
	Address uint64
	Lines   [PageSize / LineSize]Line
	// Releases holds the latest at each offset that atomic updates have reached.
	Releases map[uint16]*Release

	entries []Entry
	free    uint32
}

// Clear forgets everything, and keeps the memory.
func (p *Page) Clear() {
	p.Lines, p.Releases, p.entries, p.free = [len(p.Lines)]Line{}, nil, p.entries[:0], 0
}

// Add gives a line an entry.
func (p *Page) Add(line *Line, by *Accessor, mask uint64) {
	index := p.free
	if index != 0 {
		p.free = p.entries[index-1].next
	} else {
		if p.entries == nil {
			p.entries = make([]Entry, 0, len(p.Lines)+1)
		}
		p.entries = append(p.entries, Entry{})
		index = uint32(len(p.entries))
	}
	e := &p.entries[index-1]
	e.Accessor, e.Mask, e.next, line.first = *by, mask, line.first, index
	if by.Class.Changes() {
		line.Changed |= mask
	} else {
		line.Read |= mask
	}
}

// Entries yields those of a line that have a byte of the mask, the latest first. One whose mask is left
// empty is dropped.
func (p *Page) Entries(line *Line, mask uint64) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for link := &line.first; *link != 0; {
			index := *link
			e := &p.entries[index-1]
			if e.Mask&mask != 0 && !yield(e) {
				return
			}
			if e.Mask == 0 {
				*link, e.next, p.free = e.next, p.free, index
			} else {
				link = &e.next
			}
		}
	}
}

// Cut returns the mask of a range's bytes in its first line, and how many they are.
func Cut(address, size uint64) (mask, count uint64) {
	count = min(size, LineSize-address%LineSize)
	return ^uint64(0) >> ((LineSize - count) % LineSize) << (address % LineSize), count
}
