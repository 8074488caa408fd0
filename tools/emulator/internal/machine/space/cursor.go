package space

import "fmt"

const (
	// widestTouch is the widest span that a cursor touches whole. A wider one is a scatter, of which
	// most may never be used.
	widestTouch = 2 * chunkSize
	// widestCheck is the widest span for which asking whether it has been touched is quicker than
	// going lane by lane.
	widestCheck = 256 * chunkSize
)

// window is a region that a cursor has met.
type window struct {
	address, size uint64
	data          []byte // nil until all of the region has been touched
	region        *Region
}

// Cursor looks up addresses for one goroutine of one launch, and is quick in the regions that it
// has used last.
type Cursor struct {
	space   *Space
	device  int
	windows [8]window
	oldest  int
}

// Cursor returns a cursor for the kernels of a device.
func (s *Space) Cursor(device int) *Cursor { return &Cursor{space: s, device: device} }

func (c *Cursor) window(address, size uint64) *window {
	for i := range c.windows {
		if w := &c.windows[i]; address-w.address < w.size && size <= w.size-(address-w.address) {
			return w
		}
	}
	r := c.space.Find(address, size)
	if r == nil || r.bars(c.device) {
		return nil
	}
	w := &c.windows[c.oldest]
	*w, c.oldest = window{address: r.Address, size: r.Size, region: r}, (c.oldest+1)%len(c.windows)
	return w
}

// Bytes returns a range of memory that lies inside one region with storage, or else nil. It may also
// return nil for a range that is far wider than one lane's.
func (c *Cursor) Bytes(address, size uint64) []byte {
	w := c.window(address, size)
	if w == nil {
		return nil
	}
	offset := address - w.address
	if w.data != nil {
		return w.data[offset:][:size]
	}
	storage, start := w.region.Storage, w.region.Offset
	switch {
	case storage == nil:
		return nil
	case storage.untouched.Load() == 0:
		w.data = storage.Bytes(start, w.size)
	case size > widestCheck, size > widestTouch && !storage.ready(start+offset, size):
		return nil
	}
	return storage.Bytes(start+offset, size)
}

// Region returns the region that holds a range, if the device may use it, or else nil.
func (c *Cursor) Region(address, size uint64) *Region {
	if w := c.window(address, size); w != nil {
		return w.region
	}
	return nil
}

// Program returns the program's memory if a range lies inside one region of it, or else nil.
func (c *Cursor) Program(address, size uint64) Program {
	if w := c.window(address, size); w != nil && w.region.Storage == nil {
		return c.space.Program
	}
	return nil
}

// Describe says why a kernel may not use a range.
func (c *Cursor) Describe(address, size uint64) string {
	if r := c.space.Find(address, size); r != nil && r.bars(c.device) {
		return fmt.Sprintf("in %s, to which device %d has no access; enable peer access, or set it for mapped memory", r, c.device)
	}
	return "outside any allocation, " + c.space.Describe(address)
}
