// Package footprint records which bytes the waves of one launch have reached, and who reached them.
package footprint

import (
	"iter"
	"math/bits"
	"sync/atomic"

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
	// Origin is where lane 0 would have been, from the start of the page.
	Origin int16
}

// Lane is the one that reached a byte of the page.
func (a *Accessor) Lane(offset int) int { return (offset - int(a.Origin)) / int(a.Size) }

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

// Span is whole lines that only one accessor has reached. Most memory is reached in no other way.
type Span struct {
	Accessor
	Lines uint64 // a bit for each
}

// Page is the record of PageSize bytes. Each line that was touched is either in a span or Split.
type Page struct {
	Address uint64
	Spans   []Span
	// These have a bit for each line.
	InSpans, Split uint64
	// Releases holds the latest at each offset that atomic updates have reached.
	Releases map[uint16]*Release

	lines   atomic.Pointer[[PageSize / LineSize]Line]
	entries []Entry
	free    uint32
}

// Clear forgets everything, and keeps the memory.
func (p *Page) Clear() {
	for lines := p.lines.Load(); p.Split != 0; p.Split &= p.Split - 1 {
		lines[bits.TrailingZeros64(p.Split)] = Line{}
	}
	p.Spans, p.InSpans, p.Releases, p.entries, p.free = p.Spans[:0], 0, nil, p.entries[:0], 0
}

// Line returns nil or an empty line unless the line is split. Any goroutine may call it.
func (p *Page) Line(index uint64) *Line {
	if lines := p.lines.Load(); lines != nil {
		return &lines[index%uint64(len(lines))]
	}
	return nil
}

// AddSpan is for lines that were not touched before. The caller fills in the accessor.
func (p *Page) AddSpan(lines uint64) *Span {
	if p.Spans == nil {
		p.Spans = make([]Span, 0, 16)
	}
	p.Spans, p.InSpans = append(p.Spans, Span{}), p.InSpans|lines
	span := &p.Spans[len(p.Spans)-1]
	span.Lines = lines
	return span
}

// SpanOf returns the span that has a line, given by its bit.
func (p *Page) SpanOf(line uint64) *Span {
	i := len(p.Spans) - 1
	for p.Spans[i].Lines&line == 0 {
		i--
	}
	return &p.Spans[i]
}

// SplitLine returns a line that is ready for entries.
func (p *Page) SplitLine(index uint64) *Line {
	if p.lines.Load() == nil {
		p.lines.Store(new([PageSize / LineSize]Line))
	}
	line, bit := p.Line(index), uint64(1)<<index
	if p.Split |= bit; p.InSpans&bit != 0 {
		span := p.SpanOf(bit)
		span.Lines, p.InSpans = span.Lines&^bit, p.InSpans&^bit
		p.Add(line, &span.Accessor, ^uint64(0))
	}
	return line
}

// Add gives a line an entry.
func (p *Page) Add(line *Line, by *Accessor, mask uint64) {
	index := p.free
	if index != 0 {
		p.free = p.entries[index-1].next
	} else {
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
