package driver

import (
	"syscall"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/heap"
)

// pool is the handle of a kind of memory: its agent, and then a byte of flags.
type pool uint64

// The flags of a pool. One that has none stands for LDS.
const (
	forArguments  = 1
	fineGrained   = 2
	coarseGrained = 4
	extendedScope = 8
)

func (p pool) agent() agent  { return agent(p >> 8) }
func (p pool) flags() uint32 { return uint32(p & 0xff) }

func (a agent) pools() [4]uint64 {
	first := uint64(a) << 8
	if a == cpu {
		return [4]uint64{first | fineGrained, first | fineGrained | forArguments, first | coarseGrained}
	}
	return [4]uint64{first | coarseGrained, first | extendedScope, first | fineGrained, first}
}

func (d *Driver) poolSize(p pool) uint64 {
	switch {
	case p.agent() == cpu:
		var system syscall.Sysinfo_t
		_ = syscall.Sysinfo(&system) // it fails only for a bad argument
		return system.Totalram * uint64(system.Unit)
	case p.flags() == 0:
		return d.devices[p.agent().device()].LDSSize
	}
	return d.devices[p.agent().device()].Board.MemoryKiB << 10
}

// poolInfo answers for an hsa_amd_memory_pool_info_t.
func (d *Driver) poolInfo(p pool, attribute uint64) any {
	const global, group, page = uint32(0), uint32(3), uint64(heap.PageSize)
	segment, size, recommended := global, d.poolSize(p), uint64(2<<20)
	if p.flags() == 0 {
		segment = group
	}
	if p.agent() == cpu {
		recommended = page
	}
	return map[uint64]any{
		0:  segment,           // SEGMENT
		1:  p.flags(),         // GLOBAL_FLAGS
		2:  size,              // SIZE
		5:  segment == global, // RUNTIME_ALLOC_ALLOWED
		6:  page,              // RUNTIME_ALLOC_GRANULE
		7:  page,              // RUNTIME_ALLOC_ALIGNMENT
		15: p.agent() == cpu,  // ACCESSIBLE_BY_ALL
		16: size,              // ALLOC_MAX_SIZE
		18: recommended,       // RUNTIME_ALLOC_REC_GRANULE
	}[attribute]
}

// link is an hsa_amd_memory_pool_link_info_t.
type link struct {
	_                                 [4]uint32
	Atomics32, Atomics64, Coherent, _ bool
	Type, Distance                    uint32
}

// linkInfo answers for an hsa_amd_agent_memory_pool_info_t. The CPU gets no access to a device's
// memory, as on a board with a small BAR, so that the runtime never touches it.
func linkInfo(a agent, p pool, attribute uint64) any {
	const never, always, onRequest = uint32(0), uint32(1), uint32(2)
	const pcie, xgmi = 2, 4
	access, hops, path := onRequest, uint32(1), link{Atomics32: true, Atomics64: true, Type: xgmi, Distance: 15}
	switch {
	case a == p.agent():
		access, hops = always, 0
	case a == cpu || p.flags() == 0:
		access, hops = never, 0
	case p.agent() == cpu:
		path.Type, path.Distance = pcie, 20
	}
	return map[uint64]any{0: access, 1: hops, 2: []link{path}[:hops]}[attribute]
}

func (d *Driver) allocate(p pool, size uint64) (uint64, error) {
	var block *heap.Block
	var err error
	switch {
	case size == 0 || p.flags() == 0:
		err = invalidArgument
	case p.agent() != cpu:
		block, err = d.Heap.OnDevice(p.agent().device(), size, "a device allocation")
	case p.flags()&forArguments != 0:
		block, err = d.Heap.ForRuntime(size, "the arguments of kernels")
	default:
		// It gets no NaN, since the runtime counts on zeros in its own.
		block, err = d.Heap.Shared(0, size, "a pinned host allocation")
	}
	if err == nil {
		d.poolOf[block.Address] = p
	}
	return address(block, err)
}

func (d *Driver) free(address uint64) error {
	if d.poolOf[address] == 0 {
		return invalidAllocation
	}
	delete(d.poolOf, address)
	d.Heap.Free(d.Heap.At(address))
	return nil
}

func (d *Driver) allowAccess(address uint64, agents []agent) error {
	region := d.Heap.Space.Find(address, 1)
	if region == nil {
		return invalidAllocation
	}
	var devices uint32
	for _, a := range agents {
		if a != cpu {
			devices |= 1 << a.device()
		}
	}
	if d.poolOf[region.Address] != 0 {
		d.Heap.At(region.Address).Allow(devices)
	}
	return nil
}

// pin refuses memory that is not there, as the real driver does.
func (d *Driver) pin(address, size uint64) error {
	var probe [1]byte
	if d.program.Read(address, probe[:]) != nil || d.program.Read(address+size-1, probe[:]) != nil ||
		d.Heap.Pin(address, size, "registered host memory") != nil {
		return invalidArgument
	}
	return nil
}

// pointer is an hsa_amd_pointer_info_t, after its size.
type pointer struct {
	Type                      uint32
	AgentAddress, HostAddress uint64
	Size, _                   uint64
	Owner                     agent
	Flags                     uint32
}

func (d *Driver) pointerInfo(address uint64) pointer {
	const allocated, locked = 1, 2
	region := d.Heap.Space.Find(address, 1)
	if region == nil || d.managed[region.Address] != nil {
		return pointer{}
	}
	info := pointer{Type: allocated, AgentAddress: region.Address, HostAddress: region.Address, Size: region.Size}
	switch p := d.poolOf[region.Address]; {
	case region.Storage == nil:
		info.Type, info.Owner, info.Flags = locked, cpu, fineGrained
	case p == 0:
		return pointer{}
	default:
		info.Owner, info.Flags = p.agent(), p.flags()
	}
	return info
}
