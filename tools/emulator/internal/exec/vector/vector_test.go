package vector

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

const (
	flushing  = wave.ModeIEEE | wave.ModeDX10Clamp | 3<<wave.ModeDenormal64
	usualMode = flushing | 3<<wave.ModeDenormal32
)

// edgeWord is often at an edge of the integers, or of a float format of any size.
func edgeWord(random *rand.Rand) uint32 {
	pick := func(from ...uint32) uint32 { return from[random.IntN(len(from))] }
	bits := random.Uint32()
	ones := uint32(1)<<random.IntN(25) - 1
	bits = pick(bits&^ones, bits|ones)
	switch random.IntN(8) {
	case 0:
		return bits
	case 1:
		return pick(0, 1, 31, 32, 63, 0x0d0c0b08, 1<<31-1, 1<<31, math.MaxUint32, bits&0x0f0f0f0f)
	case 2:
		return bits&^0x7c007c00 | pick(0, 1, 8, 15, 30, 31)<<26 | pick(0, 1, 8, 15, 30, 31)<<10
	case 3:
		return bits&^(0x7ff<<20) | pick(0, 1, 512, 1023, 2046, 2047)<<20
	}
	return bits&^(0xff<<23) | pick(0, 0, 1, 63, 64, 103, 112, 113, 126, 127, 128, 130, 133, 134, 142, 143, 158, 254, 255, 255)<<23
}

// randomize fills the first registers, whose lanes often equal those of an earlier one.
func randomize(w *wave.Wave, random *rand.Rand) {
	for r := range 8 {
		for lane := range wave.MaxLanes {
			if w.V[r][lane] = edgeWord(random); r >= 2 && random.IntN(8) == 0 {
				w.V[r][lane] = w.V[r-2][lane] ^ random.Uint32N(2)<<31
			}
		}
		w.S[r] = edgeWord(random)
	}
}

// instructionFor gives an opcode the destination v[0:1] and the sources v[2:3], v[4:5] and v[6:7].
func instructionFor(name string, def definition) *isa.Inst {
	in := &isa.Inst{GPU: gpu.GFX942, Name: name, Family: isa.VOP3, Dst: isa.Operand{Code: isa.VGPR0, Dwords: 1}}
	for i := range in.Src {
		in.Src[i] = isa.Operand{Code: isa.VGPR0 + 2 + 2*isa.Code(i), Dwords: 1}
	}
	if def.dst == laneMask {
		in.SDst = isa.Operand{Code: isa.VCC, Dwords: 2}
	}
	if def.src[2] == laneMask {
		in.Src[2] = isa.Operand{Code: isa.VCC, Dwords: 2}
	}
	return in
}

func TestOnlyActiveLanesChangeAndNothingAllocates(t *testing.T) {
	const active = 0x00ff_0f0f_3333_5555
	before := &wave.Wave{Mode: usualMode}
	before.SetExec(before.AllLanes())
	randomize(before, rand.New(rand.NewPCG(3, 4)))
	for i := range before.Temp {
		before.Temp[i].Fill(math.MaxUint32)
	}
	whole, part := new(wave.Wave), new(wave.Wave)
	for name, def := range definitions {
		run := Bind(instructionFor(name, def))
		assert.Zero(t, testing.AllocsPerRun(1, func() { *whole = *before; run(whole) }), name)
		*part = *before
		part.SetExec(active)
		run(part)
		assert.Equal(t, whole.VCC()&active, part.VCC(), name)
		for r := range 8 {
			whole.V[r].Merge(&before.V[r], ^uint64(active))
		}
		assert.True(t, [8]vector(whole.V[:8]) == [8]vector(part.V[:8]), name)
	}
}

func decode(t testing.TB, words ...uint32) *isa.Inst {
	code, err := binary.Append(nil, binary.LittleEndian, words)
	require.NoError(t, err)
	in, err := isa.Decode(gpu.GFX942, append(code, 0, 0, 0, 0))
	require.NoError(t, err)
	return in
}

func TestKindsAgreeWithTheOpcodeTable(t *testing.T) {
	checked := 0
	for _, g := range gpu.All {
		for opcode := range uint64(896) {
			in, err := isa.Decode(g, binary.LittleEndian.AppendUint64(nil, 0xd0000000|opcode<<16))
			if err != nil {
				continue
			}
			def, found := definitions[in.Name]
			if !found {
				continue
			}
			checked++
			if def.dst != laneMask {
				assert.EqualValues(t, in.Dst.Dwords, def.dst.dwords(), in.Name)
			}
			for i, k := range def.src {
				if o := in.Src[i]; o.Present() && k != laneMask {
					assert.EqualValues(t, o.Dwords, k.dwords(), "source %d of %s", i, in.Name)
					assert.True(t, k != f16 || o.Type == isa.F16, "source %d of %s", i, in.Name)
					assert.True(t, k != f64 || o.Type == isa.F64, "source %d of %s", i, in.Name)
					assert.True(t, k.bits() != 32 || o.Type == isa.B32, "source %d of %s", i, in.Name)
				}
			}
		}
	}
	assert.Greater(t, checked, 800)
}

func TestReservedDPPPatternIsNotBound(t *testing.T) {
	in := instructionFor("v_mov_b32", definition{})
	in.DPP = &isa.DPP{Control: 0x144}
	assert.Nil(t, Bind(in))
}

func TestEveryHalfSurvivesWideningAndTiesGoToEven(t *testing.T) {
	for bits := range binary16.infinity {
		x, next := binary16.widen(bits), min(binary16.widen(bits+1), 65536)
		tie := (x + next) / 2
		require.Equal(t,
			[]uint64{bits, bits + bits&1, bits, bits + 1, bits + 1, bits, bits | 0x8000, (bits + 1) | 0x8000},
			[]uint64{
				binary16.narrow(x, upward), binary16.narrow(tie, toNearest),
				binary16.narrow(math.Nextafter(tie, 0), toNearest), binary16.narrow(math.Nextafter(tie, next), toNearest),
				binary16.narrow(tie, upward), binary16.narrow(tie, downward),
				binary16.narrow(-tie, towardZero), binary16.narrow(-tie, downward),
			})
	}
}

func BenchmarkOpcodes(b *testing.B) {
	w := &wave.Wave{Mode: flushing}
	w.SetExec(w.AllLanes())
	for r := range 8 {
		w.V[r].Fill(0x3f810204)
	}
	for _, name := range []string{
		"v_mov_b32", "v_add_u32", "v_lshlrev_b32", "v_cndmask_b32", "v_perm_b32", "v_cmp_gt_i32", "v_cmp_u_f32",
		"v_mul_f32", "v_fma_f32", "v_max3_f32", "v_exp_f32", "v_cvt_f16_f32", "v_cvt_f32_f16", "v_add_co_u32",
		"v_cmp_eq_u64", "v_fma_f64", "v_fma_f16",
	} {
		run := Bind(instructionFor(name, definitions[name]))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(w)
			}
		})
	}
}
