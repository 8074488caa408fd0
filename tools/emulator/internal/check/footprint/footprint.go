package footprint

import (
	"sync"
	"sync/atomic"
)

const chunkSize = 128 * PageSize

type chunk [chunkSize / PageSize]atomic.Pointer[Page]

// Footprint has a page for each that was touched. Those who change a page must exclude each other.
type Footprint struct {
	// Pages is in no order, and is for use after the launch.
	Pages []*Page

	mutex  sync.Mutex
	chunks map[uint64]*chunk
	spare  []*Page
}

var spareFootprints sync.Pool

// New returns an empty footprint.
func New() *Footprint {
	if f, reused := spareFootprints.Get().(*Footprint); reused {
		return f
	}
	return &Footprint{chunks: map[uint64]*chunk{}}
}

// Recycle ends all use of the footprint and its pages.
func (f *Footprint) Recycle() {
	clear(f.chunks)
	f.spare, f.Pages = append(f.spare, f.Pages...), f.Pages[:0]
	spareFootprints.Put(f)
}

func (f *Footprint) chunkAt(number uint64) *chunk {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.chunks[number] == nil {
		f.chunks[number] = new(chunk)
	}
	return f.chunks[number]
}

func (f *Footprint) newPage(slot *atomic.Pointer[Page], address uint64) *Page {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if p := slot.Load(); p != nil {
		return p
	}
	var p *Page
	if last := len(f.spare) - 1; last >= 0 {
		p, f.spare = f.spare[last], f.spare[:last]
		p.Clear()
	} else {
		p = new(Page)
	}
	p.Address, f.Pages = address, append(f.Pages, p)
	slot.Store(p)
	return p
}

// Cursor finds pages for one goroutine.
type Cursor struct {
	Footprint *Footprint
	recent    [64]struct {
		number uint64
		chunk  *chunk
	}
}

// Page returns the one that holds an address.
func (c *Cursor) Page(address uint64) *Page {
	number := address / chunkSize
	recent := &c.recent[Spread(number)]
	if recent.number != number || recent.chunk == nil {
		recent.number, recent.chunk = number, c.Footprint.chunkAt(number)
	}
	slot := &recent.chunk[address%chunkSize/PageSize]
	if p := slot.Load(); p != nil {
		return p
	}
	return c.Footprint.newPage(slot, address&^(PageSize-1))
}

// Spread gives a number below 64, which differs for numbers that are a power of two apart.
func Spread(number uint64) uint64 { return number * 0x9e3779b97f4a7c15 >> 58 }
