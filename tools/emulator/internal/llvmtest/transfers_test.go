package llvmtest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/memory"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// Addresses are in v2 and v3, and some loads overwrite them.
var transfers = `
	ds_read_b32 v2, v2 offset:12
	ds_read_b64 v[2:3], v2
	ds_read_b96 v[4:6], v2
	ds_read_b128 v[0:3], v2 offset:64
	ds_read_i16 v4, v2
	ds_read2_b32 v[2:3], v2 offset0:1 offset1:9
	ds_read2_b32 v[2:3], v2 offset0:4 offset1:5
	ds_read2_b64 v[0:3], v2 offset0:2 offset1:3
	ds_write_b32 v2, v4 offset:8
	ds_write_b64 v2, v[4:5]
	ds_write_b128 v2, v[4:7]
	ds_write2_b32 v2, v4, v6 offset1:1
	ds_add_rtn_u32 v2, v2, v4
	flat_load_dwordx2 v[2:3], v[2:3] offset:8
	flat_store_dword v[2:3], v4
	global_load_dword v3, v[2:3], off offset:-4
	global_load_dwordx4 v[0:3], v2, s[0:1]
	global_store_dwordx2 v[2:3], v[4:5], off
	global_store_dwordx4 v2, v[4:7], s[0:1] offset:16
	global_store_short v[2:3], v4, off
	buffer_load_dwordx4 v[0:3], v2, s[0:3], 8 offen offset:64
	buffer_load_dword v2, s[0:3], 0 offen lds
	buffer_store_dwordx2 v[4:5], v2, s[0:3], 0 offen offset:4
`

const transferSpace = 2048

// outcome is all that a transfer leaves behind.
type outcome struct {
	registers   [8]wave.Vector
	device, lds []byte
	failure     any
}

func randomBytes(random *rand.Rand) []byte {
	data := make([]byte, transferSpace)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

// randomOffsets gives runs of consecutive, equal or scattered offsets, and sometimes one out of range.
func randomOffsets(random *rand.Rand) (offsets wave.Vector) {
	for run := range slices.Chunk(offsets[:], 4<<random.IntN(5)) {
		start, stride := 4*random.Uint32N(200), []uint32{0, 4, 4, 8, 16}[random.IntN(5)]
		for i := range run {
			run[i] = start + stride*uint32(i)
		}
	}
	if random.IntN(3) == 0 {
		offsets[random.IntN(len(offsets))] = []uint32{transferSpace - 4*random.Uint32N(24), 1<<32 - 4}[random.IntN(2)]
	}
	return offsets
}

// transfer runs an instruction on the state that a seed gives, once for each part of the active lanes.
func transfer(t *testing.T, in *isa.Inst, seed uint64, lanes int, parts ...uint64) (o outcome) {
	random := rand.New(rand.NewPCG(1, seed))
	o.device, o.lds = randomBytes(random), randomBytes(random)
	addresses := space.NewSpace()
	require.NoError(t, addresses.Map(dataAddress, o.device, "the data"))
	w := &wave.Wave{Memory: addresses.Cursor(0), LDS: o.lds}
	w.SetLanes(lanes)
	for i := range len(o.registers) * wave.MaxLanes {
		w.V[i/wave.MaxLanes][i%wave.MaxLanes] = random.Uint32()
	}
	w.V[2] = randomOffsets(random)
	w.V[3].Fill(dataAddress >> 32)
	if in.Family == isa.FLAT && seed%2 == 0 {
		w.V[3].Fill(wave.SharedAperture)
	}
	w.SetPair(0, dataAddress)
	w.S[2], w.S[3] = transferSpace, 4<<15
	active := []uint64{1<<64 - 1, 1<<64 - 1, 1<<16 - 1, random.Uint64()}[random.IntN(4)]
	defer func() {
		o.failure = recover()
		for i := range o.registers {
			copy(o.registers[i][:], w.V[i][:])
		}
	}()
	for _, part := range parts {
		w.SetExec(active & part)
		memory.Bind(in)(w)
	}
	return o
}

func requireSame(t *testing.T, want, got outcome, what string) {
	require.Equal(t, want.failure, got.failure, what)
	if want.failure == nil {
		require.True(t, want.registers == got.registers && bytes.Equal(want.device, got.device) && bytes.Equal(want.lds, got.lds), what)
	}
}

func TestTransfersAreTheSameAtEveryLevelAndWidth(t *testing.T) {
	const all = 1<<64 - 1
	var eachLane []uint64
	for lane := range wave.MaxLanes {
		eachLane = append(eachLane, 1<<lane)
	}
	for _, line := range assemble(t, gpu.GFX90A, transfers) {
		in, err := isa.Decode(gpu.GFX90A, line.bytes)
		require.NoError(t, err)
		for seed := range uint64(48) {
			what := fmt.Sprint(line.text, " with seed ", seed)
			var want, wantNarrow outcome
			simd.With(simd.Plain, func() {
				want, wantNarrow = transfer(t, in, seed, 64, all), transfer(t, in, seed, 64, 1<<32-1)
				if !strings.HasPrefix(in.Name, "ds_write2") { // whose lanes interleave
					requireSame(t, transfer(t, in, seed, 64, eachLane...), want, what)
				}
			})
			for _, level := range simd.Levels() {
				simd.With(level, func() {
					requireSame(t, want, transfer(t, in, seed, 64, all), what)
					requireSame(t, wantNarrow, transfer(t, in, seed, 32, all), what)
				})
			}
		}
	}
}
