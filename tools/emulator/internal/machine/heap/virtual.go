package heap

import (
	"container/list"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
)

// virtual is the memory for which a program reserves addresses and maps storage in separate steps.
type virtual struct {
	reserved   map[uint64]*list.Element
	handles    map[uint64]*physical
	mappings   map[uint64]*mapping
	lastHandle uint64
}

// physical lives until it is released and nothing maps it.
type physical struct {
	storage *space.Storage
	device  int
	users   int
}

type mapping struct {
	space.Region
	handle      uint64
	permissions map[int]uint64 // by device
}

// Reserve sets device addresses aside.
func (h *Heap) Reserve(size, alignment uint64) (uint64, error) {
	address, taken := h.device.take(size, max(alignment, alignmentOf(size)))
	if taken == nil {
		return 0, ErrFull
	}
	h.reserved[address] = taken
	return address, nil
}

// Unreserve undoes Reserve.
func (h *Heap) Unreserve(address uint64) error {
	taken := h.reserved[address]
	if taken == nil || h.mappings[address] != nil {
		return ErrUnknown
	}
	delete(h.reserved, address)
	h.device.give(taken)
	return nil
}

// Create returns the handle of memory that has no address yet.
func (h *Heap) Create(device int, size uint64) (uint64, error) {
	if size > h.free[device] {
		return 0, ErrFull
	}
	h.free[device] -= size
	h.lastHandle += PageSize // the runtime treats a handle as an address
	h.handles[h.lastHandle] = &physical{space.NewStorage(size), device, 1}
	return h.lastHandle, nil
}

// Retain returns the handle of what is mapped at an address, to be released once more.
func (h *Heap) Retain(address uint64) (uint64, error) {
	m := h.mappingAround(address)
	if m == nil {
		return 0, ErrUnknown
	}
	h.handles[m.handle].users++
	return m.handle, nil
}

// Release undoes Create or Retain.
func (h *Heap) Release(handle uint64) error {
	p := h.handles[handle]
	if p == nil {
		return ErrUnknown
	}
	if p.users--; p.users == 0 {
		delete(h.handles, handle)
		h.free[p.device] += p.storage.Size()
		p.storage.Release()
	}
	return nil
}

// Map puts a handle's memory at reserved addresses. No device may use it until SetAccess.
func (h *Heap) Map(address, size, offset, handle uint64) error {
	p := h.handles[handle]
	if p == nil || offset > p.storage.Size() || size > p.storage.Size()-offset || h.Space.Find(address, 1) != nil {
		return ErrUnknown
	}
	m := &mapping{space.Region{Address: address, Size: size, Name: "mapped device memory", HostStack: h.Caller, Storage: p.storage, Offset: offset}, handle, map[int]uint64{}}
	m.Barred.Store(^uint32(0))
	if err := h.Space.Add(&m.Region); err != nil {
		return err
	}
	p.users++
	h.mappings[address] = m
	return nil
}

func (h *Heap) mappingAround(address uint64) *mapping {
	if r := h.Space.Find(address, 1); r != nil {
		return h.mappings[r.Address]
	}
	return nil
}

// eachMapping visits nothing unless the range consists of whole mappings.
func (h *Heap) eachMapping(address, size uint64, visit func(*mapping)) error {
	var all []*mapping
	for size > 0 {
		m := h.mappings[address]
		if m == nil || m.Size > size {
			return ErrUnknown
		}
		all, address, size = append(all, m), address+m.Size, size-m.Size
	}
	for _, m := range all {
		visit(m)
	}
	return nil
}

// Unmap undoes Map.
func (h *Heap) Unmap(address, size uint64) error {
	return h.eachMapping(address, size, func(m *mapping) {
		h.remove(&m.Region)
		delete(h.mappings, m.Address)
		_ = h.Release(m.handle) // a mapping keeps its handle alive
	})
}

// SetAccess gives a device permissions. Any but 0 lets its kernels read and write.
func (h *Heap) SetAccess(address, size uint64, device int, permissions uint64) error {
	return h.eachMapping(address, size, func(m *mapping) {
		if m.permissions[device] = permissions; permissions == 0 {
			m.Barred.Or(1 << device)
		} else {
			m.Barred.And(^uint32(1 << device))
		}
	})
}

// Access returns what SetAccess gave.
func (h *Heap) Access(address uint64, device int) (uint64, error) {
	m := h.mappingAround(address)
	if m == nil {
		return 0, ErrUnknown
	}
	return m.permissions[device], nil
}
