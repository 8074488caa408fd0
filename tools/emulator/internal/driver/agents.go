package driver

import (
	"fmt"
	"math"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/launch"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// agent is the handle of the CPU, or of one of the devices that follow it.
type agent uint64

const cpu agent = 1

func (a agent) device() int { return int(a-cpu) - 1 }

const (
	nanosecondsHz = uint64(1e9)
	largestQueue  = 1 << 17
)

type device struct {
	launch.Device
	gpu.GPU
	target codeobject.Target
}

func newDevice(index int, target codeobject.Target, interrupt func()) *device {
	d := &device{Device: launch.Device{Index: index, SRAMECC: target.SRAMECC == "+", Interrupt: interrupt}, target: target}
	if row := gpu.Find(target.Processor); row != nil {
		d.GPU = *row
	} else { // It is only listed, as an integrated GPU is beside a card.
		d.GPU = *gpu.All[0]
		d.Name, d.Board.Product = target.Processor, "runs no kernels"
	}
	return d
}

// text is a string in an array of C.
func text(size int, format string, args ...any) []byte {
	array := make([]byte, size)
	copy(array[:size-1], fmt.Sprintf(format, args...))
	return array
}

// systemInfo answers for an hsa_system_info_t. The comments in this file give AMD's names.
func (d *Driver) systemInfo(attribute uint64) any {
	return map[uint64]any{
		0:     uint16(1),                                              // VERSION_MAJOR
		1:     uint16(1),                                              // VERSION_MINOR
		3:     nanosecondsHz,                                          // TIMESTAMP_FREQUENCY
		0x201: true,                                                   // SVM_SUPPORTED
		0x202: false,                                                  // SVM_ACCESSIBLE_BY_DEFAULT
		0x203: false,                                                  // MWAITX_ENABLED
		0x204: false,                                                  // DMABUF_SUPPORTED
		0x205: true,                                                   // VIRTUAL_MEM_API_SUPPORTED
		0x206: len(d.devices) > 0 && d.devices[0].target.XNACK == "+", // XNACK_ENABLED
	}[attribute]
}

// agentInfo answers for an hsa_agent_info_t or an hsa_amd_agent_info_t.
func (d *Driver) agentInfo(a agent, attribute uint64) any {
	if a == cpu {
		return map[uint64]any{
			0:      text(64, "cpu"), // NAME
			16:     uint32(0),       // NODE
			17:     uint32(0),       // DEVICE
			0xA004: uint32(0),       // DRIVER_NODE_ID
		}[attribute]
	}
	// As on an MI300X, the extension is there with limits of 0. Without it, hipMallocPitch has no pitch.
	const images, firstImageLimit = 1, 0x3000
	if dimensions := []int{1, 1, 1, 2, 2, 2, 2, 3, 1, 1, 1, 1}; attribute-firstImageLimit < uint64(len(dimensions)) {
		return make([]uint32, dimensions[attribute-firstImageLimit])
	}
	dev := d.devices[a.device()]
	board, node, items := &dev.Board, uint32(dev.Index+1), uint16(dev.MaxWorkItems)
	const anyGrid = math.MaxUint32
	return map[uint64]any{
		0:  text(64, "%s", dev.Name),                                                             // NAME
		1:  text(64, "AMD"),                                                                      // VENDOR_NAME
		2:  uint32(1),                                                                            // FEATURE: kernel dispatch
		4:  uint32(0),                                                                            // PROFILE: base
		6:  uint32(dev.Lanes),                                                                    // WAVEFRONT_SIZE
		7:  [3]uint16{items, items, items},                                                       // WORKGROUP_MAX_DIM
		8:  uint32(items),                                                                        // WORKGROUP_MAX_SIZE
		9:  [3]uint32{anyGrid, anyGrid, anyGrid},                                                 // GRID_MAX_DIM
		10: uint32(anyGrid),                                                                      // GRID_MAX_SIZE
		12: uint32(128),                                                                          // QUEUES_MAX
		13: uint32(64),                                                                           // QUEUE_MIN_SIZE
		14: uint32(largestQueue),                                                                 // QUEUE_MAX_SIZE
		16: node,                                                                                 // NODE
		17: uint32(1),                                                                            // DEVICE: a GPU
		18: [4]uint32{board.CacheKiB[0] << 10, board.CacheKiB[1] << 10, board.CacheKiB[2] << 10}, // CACHE_SIZE
		19: a,                                                                                    // ISA
		20: [128]byte{1 << images},                                                               // EXTENSIONS
		21: uint16(1),                                                                            // VERSION_MAJOR
		22: uint16(1),                                                                            // VERSION_MINOR

		0xA000: board.ChipID,                                                      // CHIP_ID
		0xA001: board.CacheLine,                                                   // CACHELINE_SIZE
		0xA002: board.ComputeUnits,                                                // COMPUTE_UNIT_COUNT
		0xA003: board.ClockMHz,                                                    // MAX_CLOCK_FREQUENCY
		0xA004: node,                                                              // DRIVER_NODE_ID
		0xA006: node << 8,                                                         // BDFID
		0xA007: board.MemoryBits,                                                  // MEMORY_WIDTH
		0xA008: board.MemoryMHz,                                                   // MEMORY_MAX_FREQUENCY
		0xA009: text(64, "rules_rocm emulator (%s, %s)", dev.Name, board.Product), // PRODUCT_NAME
		0xA00A: board.WavesPerUnit,                                                // MAX_WAVES_PER_CU
		0xA00B: board.SIMDsPerUnit,                                                // NUM_SIMDS_PER_CU
		0xA00C: board.ShaderEngines,                                               // NUM_SHADER_ENGINES
		0xA00D: uint32(1),                                                         // NUM_SHADER_ARRAYS_PER_SE
		0xA00E: [2]uint64{},                                                       // HDP_FLUSH
		0xA00F: uint32(0),                                                         // DOMAIN
		0xA010: true,                                                              // COOPERATIVE_QUEUES
		0xA011: text(21, "GPU-%016x", uint64(board.ChipID)<<48|uint64(node)),      // UUID
		0xA012: board.Revision,                                                    // ASIC_REVISION
		0xA013: false,                                                             // SVM_DIRECT_HOST_ACCESS
		0xA014: board.ComputeUnits,                                                // COOPERATIVE_COMPUTE_UNIT_COUNT
		0xA015: d.Heap.Available(dev.Index),                                       // MEMORY_AVAIL
		0xA016: uint64(board.WallClockMHz) * 1e6,                                  // TIMESTAMP_FREQUENCY
		0xA10A: uint32(2),                                                         // NUM_SDMA_ENG
		0xA10B: uint32(0),                                                         // NUM_SDMA_XGMI_ENG
		0xA111: board.Dies,                                                        // NUM_XCC
		0xA112: node,                                                              // DRIVER_UID
		0xA113: cpu,                                                               // NEAREST_CPU
		0xA114: [8]byte{},                                                         // MEMORY_PROPERTIES: not an APU
		0xA116: uint64(board.Dies) << 32,                                          // SCRATCH_LIMIT_MAX
		0xA117: uint64(board.Dies) << 32,                                          // SCRATCH_LIMIT_CURRENT
	}[attribute]
}

// isaInfo answers for an hsa_isa_info_t. A device's one instruction set has the device's handle.
func (d *Driver) isaInfo(a agent, attribute uint64) any {
	name := "amdgcn-amd-amdhsa--" + d.devices[a.device()].target.String()
	return map[uint64]any{0: uint32(len(name)), 1: []byte(name)}[attribute]
}
