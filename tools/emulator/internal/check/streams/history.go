package streams

import (
	"iter"
	"math/bits"
	"slices"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
)

const (
	lineSize = footprint.LineSize
	pageSize = footprint.PageSize
)

// kind is what work does to bytes.
type kind uint8

const (
	read kind = iota
	// A look is an atomic or volatile load, and a flag such a store.
	look
	write
	flag
	update
	// A probe is an update that may be waiting, as one that tries a lock does.
	probe
	kinds
)

func (k kind) changes() bool { return k >= write }

type masks [pageSize / lineSize]uint64

// touch is the bytes of a page on which some work was its stream's latest to do one kind of thing.
type touch struct {
	*work
	kind  kind
	lines uint64 // a bit for each that has bytes
	// bytes is nil if those lines are whole, as most are.
	bytes     *masks
	accessors *[]accessor // for a kernel of the program's
}

// accessor is the instruction of a wave that reached the same bytes of some lines.
type accessor struct {
	site        *check.Site
	lines, mask uint64
	workgroup   uint32
	origin      int16
	wave, size  uint8
}

var (
	spareMasks     = sync.Pool{New: func() any { return new(masks) }}
	spareAccessors = sync.Pool{New: func() any { return new([]accessor) }}
)

func (t *touch) mask(line int) uint64 {
	if t.bytes != nil {
		return t.bytes[line]
	}
	return -(t.lines >> line & 1)
}

func (t *touch) has(offset uint64) bool {
	return t.mask(int(offset/lineSize))>>(offset%lineSize)&1 != 0
}

func (t *touch) needMasks() {
	if t.bytes == nil {
		whole := spareMasks.Get().(*masks)
		for line := range whole {
			whole[line] = t.mask(line)
		}
		t.bytes = whole
	}
}

func (t *touch) addAccessor(a *footprint.Accessor, lines, mask uint64) {
	if t.accessors == nil {
		t.accessors = spareAccessors.Get().(*[]accessor)
	}
	*t.accessors = append(*t.accessors, accessor{a.Site, lines, mask, a.Workgroup, a.Origin, a.Wave, a.Size})
}

func (t *touch) release() {
	if t.bytes != nil {
		spareMasks.Put(t.bytes)
	}
	if t.accessors != nil {
		*t.accessors = (*t.accessors)[:0]
		spareAccessors.Put(t.accessors)
	}
}

func eachBit(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; set != 0 && yield(bits.TrailingZeros64(set)); set &= set - 1 {
		}
	}
}

// span is a touch of a range within a page.
func span(offset, size uint64) touch {
	first, last := offset/lineSize, (offset+size-1)/lineSize
	t := touch{lines: ^uint64(0) >> (63 - last) >> first << first}
	if offset%lineSize != 0 || size%lineSize != 0 {
		t.needMasks()
		t.bytes[first] &= ^uint64(0) << (offset % lineSize)
		t.bytes[last] &= ^uint64(0) >> (lineSize - 1 - (offset+size-1)%lineSize)
	}
	return t
}

// spans cuts a range at the ends of pages.
func spans(address, size uint64) iter.Seq2[uint64, touch] {
	return func(yield func(uint64, touch) bool) {
		for end := address + size; address < end; {
			count := min(end-address, pageSize-address%pageSize)
			if !yield(address-address%pageSize, span(address%pageSize, count)) {
				return
			}
			address += count
		}
	}
}

// overlap returns the offset of the first byte that two touches share.
func (t *touch) overlap(other *touch) (offset uint64, found bool) {
	for line := range eachBit(t.lines & other.lines) {
		if both := t.mask(line) & other.mask(line); both != 0 {
			return uint64(line*lineSize + bits.TrailingZeros64(both)), true
		}
	}
	return 0, false
}

func (t *touch) subtract(other *touch) {
	if t.bytes == nil && other.bytes == nil {
		t.lines &^= other.lines
	}
	for line := range eachBit(t.lines & other.lines) {
		rest := t.mask(line) &^ other.mask(line)
		if rest != 0 {
			t.needMasks()
		} else {
			t.lines &^= 1 << line
		}
		if t.bytes != nil {
			t.bytes[line] = rest
		}
	}
}

// history is what a stream has done. It grows with the memory that is touched, not with the work:
// whatever fails to come after an access also fails to come after the stream's later ones.
type history struct {
	pages  map[uint64][]touch
	latest *op
}

func (h *history) add(page uint64, t touch) {
	if h.pages == nil {
		h.pages = map[uint64][]touch{}
	}
	if h.latest == nil || h.latest.tick < t.op.tick {
		h.latest = t.op
	}
	touches := h.pages[page]
	for i := range touches {
		switch old := &touches[i]; {
		case old.kind != t.kind:
		case old.op.tick <= t.op.tick:
			old.subtract(&t)
		default: // a free is recorded when it is queued
			t.subtract(old)
		}
	}
	h.pages[page] = withoutEmpty(append(touches, t))
}

func withoutEmpty(touches []touch) []touch {
	return slices.DeleteFunc(touches, func(t touch) bool {
		if t.lines == 0 {
			t.release()
		}
		return t.lines == 0
	})
}

// forget is for memory that starts a new life.
func (c *Check) forget(address, size uint64) {
	for _, s := range c.streams {
		clip := func(page uint64) {
			start, end := max(page, address), min(page+pageSize, address+size)
			touches := s.pages[page]
			if start >= end || touches == nil {
				return
			}
			gone := span(start-page, end-start)
			for i := range touches {
				touches[i].subtract(&gone)
			}
			if s.pages[page] = withoutEmpty(touches); len(s.pages[page]) == 0 {
				delete(s.pages, page)
			}
		}
		if uint64(len(s.pages)) < size/pageSize {
			for page := range s.pages {
				clip(page)
			}
			continue
		}
		for page := address - address%pageSize; page < address+size; page += pageSize {
			clip(page)
		}
	}
}

// prune drops the histories that all unfinished and all later work comes after.
func (c *Check) prune() {
	for _, s := range c.streams {
		if s.latest == nil || !c.assumed.covers(s.latest) || slices.ContainsFunc(c.streams, func(other *stream) bool {
			return len(other.pending) > 0 && !other.pending[0].clock.covers(s.latest)
		}) {
			continue
		}
		for _, touches := range s.pages {
			for i := range touches {
				touches[i].release()
			}
		}
		s.history = history{}
	}
	if !slices.ContainsFunc(c.streams, func(s *stream) bool { return c.excused.at(s) < s.clock.at(s) }) && len(c.oldWords) > 0 {
		c.oldWords = map[uint64]oldWord{}
	}
}
