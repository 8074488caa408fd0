// Package heap hands out the memory of one program's devices.
package heap

import (
	"container/list"
	"errors"
	"math/bits"
	"syscall"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
)

// Errors of a heap.
var (
	ErrFull    = errors.New("memory is full")
	ErrUnknown = errors.New("no allocation is there")
)

// Host stands for the device of memory that belongs to none.
const Host = -1

// poisonedOnHost bounds the NaN in a block that the program can touch unseen, since only that costs RAM.
const poisonedOnHost = 1 << 20

// Layout is where the program has reserved addresses.
type Layout struct {
	// Arena is shared with the program, which has it at ArenaAddress.
	Arena        []byte
	ArenaAddress uint64
	// The program cannot touch the addresses of device memory.
	DeviceAddress, DeviceSize uint64
}

// Block is an allocation.
type Block struct {
	space.Region
	Device int
	// ArenaOffset is where a block of the host lies in the arena.
	ArenaOffset uint64

	taken *list.Element
}

// Heap is the allocations of one program. One goroutine changes it, while kernels use its Space.
type Heap struct {
	Space *space.Space
	// Caller becomes the HostStack of new regions.
	Caller []uint64
	// Removed, unless nil, is told of each region before it goes.
	Removed func(*space.Region)

	layout        Layout
	arena, device *ranges
	free          []uint64 // bytes of each device
	blocks        map[uint64]*Block
	pinned        map[uint64][]*space.Region
	virtual
}

// New returns a heap for devices that have these numbers of bytes.
func New(layout Layout, capacities []uint64) *Heap {
	return &Heap{
		Space: space.NewSpace(), layout: layout, free: capacities,
		arena:  newRanges(layout.ArenaAddress, uint64(len(layout.Arena))),
		device: newRanges(layout.DeviceAddress, layout.DeviceSize),
		blocks: map[uint64]*Block{}, pinned: map[uint64][]*space.Region{},
		virtual: virtual{map[uint64]*list.Element{}, map[uint64]*physical{}, map[uint64]*mapping{}, 0},
	}
}

// Available returns the bytes that a device has left.
func (h *Heap) Available(device int) uint64 { return h.free[device] }

// Owns tells whether an address is among those that the heap hands out.
func (h *Heap) Owns(address uint64) bool { return h.arena.holds(address) || h.device.holds(address) }

func (h *Heap) add(b *Block) (*Block, error) {
	h.blocks[b.Address], b.HostStack = b, h.Caller
	return b, h.Space.Add(&b.Region)
}

func (h *Heap) remove(r *space.Region) {
	if h.Removed != nil {
		h.Removed(r)
	}
	h.Space.Remove(r)
}

// alignmentOf follows the real driver, on which the allocator behind a kernel's malloc relies.
func alignmentOf(size uint64) uint64 {
	const hugePage = 2 << 20
	return min(max(uint64(1)<<bits.Len64(size>>1), PageSize), hugePage)
}

// OnDevice allocates memory that only its device can use, until others are allowed.
func (h *Heap) OnDevice(device int, size uint64, name string) (*Block, error) {
	if size > h.free[device] {
		return nil, ErrFull
	}
	address, taken := h.device.take(size, alignmentOf(size))
	if taken == nil {
		return nil, ErrFull
	}
	h.free[device] -= alignUp(size, PageSize)
	b := &Block{Region: space.Region{Address: address, Size: size, Name: name, Storage: space.NewStorage(size)}, Device: device, taken: taken}
	b.Allow(0)
	return h.add(b)
}

// Allow sets the devices, a bit for each, that may use a block besides its own.
func (b *Block) Allow(devices uint32) {
	if b.Device != Host {
		b.Barred.Store(^(devices | 1<<b.Device))
	}
}

// Shared allocates memory that the program and all devices can use. Unless address is 0, the program
// is to map it there, away from the arena.
func (h *Heap) Shared(address, size uint64, name string) (*Block, error) {
	inArena, taken := h.arena.take(size, PageSize)
	if taken == nil {
		return nil, ErrFull
	}
	if address == 0 {
		address = inArena
	}
	offset := inArena - h.layout.ArenaAddress
	storage := space.Wrap(h.layout.Arena[offset:][:size])
	return h.add(&Block{Region: space.Region{Address: address, Size: size, Name: name, Storage: storage}, Device: Host, ArenaOffset: offset, taken: taken})
}

// ForRuntime allocates shared memory that holds none of the program's data.
func (h *Heap) ForRuntime(size uint64, name string) (*Block, error) {
	b, err := h.Shared(0, size, name)
	if err == nil {
		b.OfRuntime = true
	}
	return b, err
}

// Poison fills the start of a shared block with NaN.
func (b *Block) Poison() { b.Storage.PoisonShared(min(b.Size, poisonedOnHost)) }

// At returns the block that starts at an address, or nil.
func (h *Heap) At(address uint64) *Block { return h.blocks[address] }

// Free gives a block's memory back to the system.
func (h *Heap) Free(b *Block) {
	h.remove(&b.Region)
	delete(h.blocks, b.Address)
	if b.Device != Host {
		h.device.give(b.taken)
		h.free[b.Device] += alignUp(b.Size, PageSize)
		b.Storage.Release()
		return
	}
	h.arena.give(b.taken)
	// If this fails, the pages only stay in use for longer.
	_ = syscall.Madvise(h.layout.Arena[b.ArenaOffset:][:alignUp(b.Size, PageSize)], syscall.MADV_REMOVE)
}

// Pin lets kernels use a range of the program's own memory, at the same address.
func (h *Heap) Pin(address, size uint64, name string) error {
	r := &space.Region{Address: address, Size: size, Name: name, HostStack: h.Caller}
	if err := h.Space.Add(r); err != nil {
		return err
	}
	h.pinned[address] = append(h.pinned[address], r)
	return nil
}

// Unpin undoes a Pin. The runtime does not say which of those at one address it means, so the widest
// stays until the end.
func (h *Heap) Unpin(address uint64) error {
	regions := h.pinned[address]
	if len(regions) == 0 {
		return ErrUnknown
	}
	smallest := 0
	for i, r := range regions {
		if r.Size < regions[smallest].Size {
			smallest = i
		}
	}
	h.remove(regions[smallest])
	if h.pinned[address] = append(regions[:smallest], regions[smallest+1:]...); len(regions) == 1 {
		delete(h.pinned, address)
	}
	return nil
}
