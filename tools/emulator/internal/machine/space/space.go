// Package space is the address space that kernels see: regions, checked to the byte.
package space

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// addressLimit keeps regions clear of the addresses of scratch memory and LDS.
	addressLimit = 1 << 47
	// slotBits gives the size of the slots by which regions are indexed.
	slotBits = 22
)

// Region is a range of addresses that kernels may use.
type Region struct {
	Address, Size uint64
	Name          string // for reports
	// HostStack holds the return addresses of the call that made it, the innermost first. The first
	// few are in the emulator's library and the HIP runtime.
	HostStack []uint64
	// Storage holds the bytes from Offset on. It is nil for the program's own memory.
	Storage *Storage
	Offset  uint64
	// OfRuntime says that the region holds arguments, packets or signals, whose plain loads no check sees.
	OfRuntime bool
	// Barred has a bit for each device that may not touch the region.
	Barred atomic.Uint32
}

func (r *Region) end() uint64 { return r.Address + r.Size }

// Holds tells whether a range lies inside the region.
func (r *Region) Holds(address, size uint64) bool {
	offset := address - r.Address
	return offset < r.Size && size <= r.Size-offset
}

func (r *Region) bars(device int) bool { return r.Barred.Load()>>device&1 != 0 }

func (r *Region) String() string {
	return fmt.Sprintf("%s (%d bytes at %#x)", r.Name, r.Size, r.Address)
}

// Space is a set of regions. It may change while kernels run.
type Space struct {
	// Program reaches the regions that have no storage.
	Program Program
	// RecordsWrites says that a check asks which bytes were written. It is set before the first copy.
	RecordsWrites bool

	mutex sync.RWMutex
	slots map[uint64][]*Region
}

// Program is the memory of the process that uses the devices.
type Program interface {
	Read(address uint64, data []byte) error
	Write(address uint64, data []byte) error
	// Exchange makes atomic updates in order, up to the first whose old value is no longer there,
	// and returns how many it made.
	Exchange(size uint64, updates []Update) (int, error)
}

// Update is one compare-and-swap.
type Update struct{ Address, Old, New uint64 }

// NewSpace returns an empty address space.
func NewSpace() *Space { return &Space{slots: map[uint64][]*Region{}} }

// Add makes a region visible. Regions may overlap, since a program can pin the same page twice.
func (s *Space) Add(r *Region) error {
	if r.Size == 0 || r.Address >= addressLimit || r.Size > addressLimit-r.Address {
		return fmt.Errorf("cannot map %s: it is empty or not below 2^47", r)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for slot := r.Address >> slotBits; slot <= (r.end()-1)>>slotBits; slot++ {
		s.slots[slot] = append(s.slots[slot], r)
	}
	return nil
}

// Map adds a region that holds data. For atomics to work, data must be aligned as the address is,
// up to 8 bytes.
func (s *Space) Map(address uint64, data []byte, name string) error {
	return s.Add(&Region{Address: address, Size: uint64(len(data)), Name: name, Storage: Wrap(data)})
}

// Remove undoes Add.
func (s *Space) Remove(r *Region) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for slot := r.Address >> slotBits; slot <= (r.end()-1)>>slotBits; slot++ {
		if s.slots[slot] = slices.DeleteFunc(s.slots[slot], func(other *Region) bool { return other == r }); len(s.slots[slot]) == 0 {
			delete(s.slots, slot)
		}
	}
}

// Find returns a region that holds a whole range, or nil. One with storage comes first.
func (s *Space) Find(address, size uint64) (found *Region) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	for _, r := range s.slots[address>>slotBits] {
		if r.Holds(address, size) && (found == nil || r.Storage != nil) {
			found = r
		}
	}
	return found
}

// Bytes returns a range of memory if it lies inside one region that has storage.
func (s *Space) Bytes(address, size uint64) ([]byte, bool) {
	r := s.Find(address, size)
	if r == nil || r.Storage == nil {
		return nil, false
	}
	return r.Storage.Bytes(address-r.Address+r.Offset, size), true
}

// Nearest returns the region that is nearest to an address, or nil if none is near.
func (s *Space) Nearest(address uint64) (nearest *Region) {
	const near = 1 << 24
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	least := uint64(near)
	for slot := (address - min(address, near)) >> slotBits; slot <= (min(address, addressLimit)+near)>>slotBits; slot++ {
		for _, r := range s.slots[slot] {
			if gap := max(address, r.Address) - min(address, r.end()); gap < least {
				least, nearest = gap, r
			}
		}
	}
	return nearest
}

// Describe says where an address lies, relative to the nearest region.
func (s *Space) Describe(address uint64) string {
	switch r := s.Nearest(address); {
	case r == nil:
		return "near no allocation"
	case address < r.Address:
		return fmt.Sprintf("%d bytes before %s", r.Address-address, r)
	default:
		return fmt.Sprintf("at offset %d of %s", address-r.Address, r)
	}
}
