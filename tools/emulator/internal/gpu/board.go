package gpu

// Board is what the runtime reports of the product that a row stands for. The figures are those that
// rocminfo prints on such a card, or those of its data sheet.
type Board struct {
	Product                     string
	ChipID, Revision            uint32
	ComputeUnits, ShaderEngines uint32
	Dies                        uint32
	SIMDsPerUnit, WavesPerUnit  uint32
	ClockMHz, WallClockMHz      uint32
	CacheKiB                    [3]uint32
	CacheLine                   uint32
	MemoryKiB                   uint64
	MemoryBits, MemoryMHz       uint32
}

var (
	mi100 = Board{
		Product: "AMD Instinct MI100",
		ChipID:  0x738c, Revision: 2, ComputeUnits: 120, ShaderEngines: 8, Dies: 1, SIMDsPerUnit: 4, WavesPerUnit: 40,
		ClockMHz: 1502, WallClockMHz: 25, CacheKiB: [3]uint32{16, 8 << 10}, CacheLine: 64,
		MemoryKiB: 0x1ffc000, MemoryBits: 4096, MemoryMHz: 1200,
	}
	mi210 = Board{
		Product: "AMD Instinct MI210",
		ChipID:  0x740f, Revision: 1, ComputeUnits: 104, ShaderEngines: 8, Dies: 1, SIMDsPerUnit: 4, WavesPerUnit: 32,
		ClockMHz: 1700, WallClockMHz: 25, CacheKiB: [3]uint32{16, 8 << 10}, CacheLine: 128,
		MemoryKiB: 0x3ffc000, MemoryBits: 4096, MemoryMHz: 1600,
	}
	mi300x = Board{
		Product: "AMD Instinct MI300X",
		ChipID:  0x74a1, Revision: 1, ComputeUnits: 304, ShaderEngines: 32, Dies: 8, SIMDsPerUnit: 4, WavesPerUnit: 32,
		ClockMHz: 2100, WallClockMHz: 100, CacheKiB: [3]uint32{32, 4 << 10, 256 << 10}, CacheLine: 128,
		MemoryKiB: 0xbffc000, MemoryBits: 8192, MemoryMHz: 1300,
	}
	mi355x = Board{
		Product: "AMD Instinct MI355X",
		ChipID:  0x75a3, ComputeUnits: 256, ShaderEngines: 32, Dies: 8, SIMDsPerUnit: 4, WavesPerUnit: 32,
		ClockMHz: 2400, WallClockMHz: 100, CacheKiB: [3]uint32{32, 4 << 10, 256 << 10}, CacheLine: 128,
		MemoryKiB: 0x11ffc000, MemoryBits: 8192, MemoryMHz: 2000,
	}

	rx7900 = radeon("RX 7900 XTX", 0x744c, 96, 6, 2500, caches{6, 96}, memory{24, 384, 1250})
	rx7800 = radeon("RX 7800 XT", 0x747e, 60, 3, 2430, caches{4, 64}, memory{16, 256, 1219})
	rx7600 = radeon("RX 7600", 0x7480, 32, 2, 2655, caches{2, 32}, memory{8, 128, 1125})
	rx9060 = radeon("RX 9060 XT", 0x7590, 32, 2, 3130, caches{4, 32}, memory{16, 128, 1258})
	rx9070 = radeon("RX 9070 XT", 0x7550, 64, 4, 2970, caches{8, 64}, memory{16, 256, 1258})
	// These share the host's memory. The emulator gives them some of their own.
	radeon780m  = radeon("780M", 0x15bf, 12, 1, 2700, caches{2, 0}, memory{16, 128, 2800})
	radeon890m  = radeon("890M", 0x150e, 16, 1, 2900, caches{2, 0}, memory{16, 128, 2800})
	radeon8060s = radeon("8060S", 0x1586, 40, 2, 2900, caches{2, 32}, memory{64, 256, 1000})
)

type (
	caches struct{ secondMiB, thirdMiB uint32 }
	memory struct{ gib, bits, megahertz uint32 }
)

func radeon(model string, chip, units, engines, megahertz uint32, c caches, m memory) Board {
	return Board{
		Product: "AMD Radeon " + model,
		ChipID:  chip, ComputeUnits: units, ShaderEngines: engines, Dies: 1, SIMDsPerUnit: 2, WavesPerUnit: 32,
		ClockMHz: megahertz, WallClockMHz: 100, CacheKiB: [3]uint32{32, c.secondMiB << 10, c.thirdMiB << 10}, CacheLine: 128,
		MemoryKiB: uint64(m.gib) << 20, MemoryBits: m.bits, MemoryMHz: m.megahertz,
	}
}
