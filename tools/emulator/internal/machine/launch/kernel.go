package launch

import (
	"encoding/binary"
	"fmt"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// descriptor is the kernel descriptor of the AMDHSA ABI.
type descriptor struct {
	LDS, Scratch        uint32
	_                   [8]byte
	Entry               int64 // from the descriptor
	_                   [20]byte
	Rsrc3, Rsrc1, Rsrc2 uint32
	Properties          uint16
	Preload             uint16 // dwords of arguments that start in SGPRs: their count in 7 bits, then the first
	_                   [4]byte
}

// kernel is what the waves of all workgroups of one size start with.
type kernel struct {
	descriptor
	gpu            *gpu.GPU
	entry, scratch uint64
	lds, items     uint64
	userSGPRs      []uint32
	lanes          uint64        // of a wave
	workItemIDs    []wave.Vector // x, y and z in 10 bits each, for each wave of a workgroup
}

func field(word uint32, first, count int) uint32 { return word >> first & (1<<count - 1) }

// readKernel also turns the launch's code to the width of the kernel's waves.
func readKernel(l *Launch, size [3]uint32) (kernel, error) {
	var k kernel
	if l.Code.err != nil {
		return k, l.Code.err
	}
	data, _ := l.Memory.Bytes(l.Descriptor, 64)
	if _, err := binary.Decode(data, binary.LittleEndian, &k.descriptor); err != nil {
		return k, fmt.Errorf("its descriptor at %#x is outside the code object", l.Descriptor)
	}
	const narrow = 1 << 10
	if l.Code.gpu.Lanes == 32 && k.Properties&narrow == 0 {
		l.Code = l.Code.wide()
	}
	k.gpu = l.Code.gpu
	k.entry = l.Descriptor + uint64(k.Entry)
	k.scratch = (uint64(max(k.Scratch, l.Scratch)) + 3) &^ 3
	maxLDS, maxWorkItems := l.Code.gpu.LDSSize, l.Code.gpu.MaxWorkItems
	if k.lds = uint64(max(k.LDS, l.LDS)); k.lds > maxLDS {
		return k, fmt.Errorf("it needs %d bytes of LDS, and a workgroup can have %d", k.lds, maxLDS)
	}
	items := product(size)
	k.items = items
	if items == 0 || items > maxWorkItems || uint64(max(size[0], size[1], size[2])) > maxWorkItems {
		return k, fmt.Errorf("a workgroup of %d×%d×%d does not have 1 to %d work-items", size[0], size[1], size[2], maxWorkItems)
	}
	k.lanes = uint64(l.Code.gpu.Lanes)
	k.workItemIDs = make([]wave.Vector, (items+k.lanes-1)/k.lanes)
	for item := range items {
		id := check.Coordinates(item, size)
		for axis := range min(field(k.Rsrc2, 11, 2), 2) + 1 {
			k.workItemIDs[item/k.lanes][item%k.lanes] |= id[axis] << (10 * axis)
		}
	}
	k.fillUserSGPRs(l)
	return k, k.preloadArguments(l)
}

func (k *kernel) fillUserSGPRs(l *Launch) {
	pair := func(value uint64) []uint32 { return []uint32{uint32(value), uint32(value >> 32)} }
	const swizzled, byLane = 1 << 63, 1<<23 | 3<<21
	for bit, registers := range [][]uint32{
		append(pair(wave.ScratchBase|swizzled), ^uint32(0), byLane), // scratch memory as a buffer
		pair(l.DispatchPacket),
		pair(l.Queue),
		pair(l.Kernarg),
		pair(l.Number),
		pair(wave.ScratchBase),
		{uint32(k.scratch)},
	} {
		if k.Properties>>bit&1 != 0 {
			k.userSGPRs = append(k.userSGPRs, registers...)
		}
	}
}

// preloadArguments also skips the start of such a kernel, which is for firmware that cannot preload.
func (k *kernel) preloadArguments(l *Launch) error {
	const forOldFirmware = 256
	count, first := uint64(k.Preload&0x7f), uint64(k.Preload>>7)
	if count == 0 {
		return nil
	}
	data, found := l.Memory.Bytes(l.Kernarg+4*first, 4*count)
	if !found {
		return fmt.Errorf("its arguments at %#x are outside any allocation", l.Kernarg)
	}
	for i := range count {
		k.userSGPRs = append(k.userSGPRs, binary.LittleEndian.Uint32(data[4*i:]))
	}
	k.entry += forOldFirmware
	return nil
}
