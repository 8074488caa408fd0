package matrix

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/x448/float16"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

const a0, b0, c0, d0 = 0, 4, 256 + 32, 256 + 64 // where the operands start

// decode returns an MFMA opcode with those operands, or nil if there is none.
func decode(processor *gpu.GPU, opcode, modifiers uint64) *isa.Inst {
	bits := 0xd3808000 | opcode<<16 | d0%256 | (256+a0)<<32 | (256+b0)<<41 | c0<<50 | modifiers
	in, err := isa.Decode(processor, binary.LittleEndian.AppendUint64(nil, bits))
	if err != nil || in.Family != isa.MFMA {
		return nil
	}
	return in
}

// documentedOutput gives the register and lane of D[i][j] for each shape separately, as AMD's matrix
// instruction calculator prints them.
func documentedOutput(s shape, block, i, j int) (item, lane int) {
	switch {
	case s.output == "f64" && s.size == 16:
		return i / 4, 16*(i%4) + j
	case s.output == "f64":
		return 0, 16*i + 4*block + j
	case s.size == 32:
		return 16*block + 4*(i/8) + i%4, 32*(i/4)%64 + j
	case s.size == 16:
		return 4*block + i%4, 16*(i/4) + j
	}
	return i, 4*block + j
}

// put writes a small integer as an element.
func put(g *gpu.GPU, registers []wave.Vector, dataType string, item, lane, value int) {
	single := math.Float32bits(float32(value))
	switch dataType {
	case "i4", "u4":
		registers[item/8][lane] |= uint32(value&15) << (item % 8 * 4)
	case "i8", "u8":
		registers[item/4][lane] |= uint32(uint8(value)) << (item % 4 * 8)
	case "fp8", "bf8":
		fraction, bias := map[string]uint32{"fp8": 3, "bf8": 2}[dataType], map[string]uint32{"fp8": 8, "bf8": 16}[dataType]
		if g.OCPFloats {
			bias--
		}
		if value != 0 {
			registers[item/4][lane] |= (single>>31<<7 | (single&^(1<<31)-(127-bias)<<23)>>(23-fraction)) << (item % 4 * 8)
		}
	case "f16":
		registers[item/2][lane] |= uint32(float16.Fromfloat32(float32(value))) << (item % 2 * 16)
	case "bf16":
		registers[item/2][lane] |= single >> 16 << (item % 2 * 16)
	case "i32":
		registers[item][lane] = uint32(value)
	case "f32", "xf32":
		registers[item][lane] = single
	case "f64":
		double := math.Float64bits(float64(value))
		registers[2*item][lane], registers[2*item+1][lane] = uint32(double), uint32(double>>32)
	}
}

// checkProduct multiplies matrices of small integers. Block n uses the A of blockOfA(n) and the B of
// blockOfB(n).
func checkProduct(t *testing.T, in *isa.Inst, blockOfA, blockOfB func(int) int) {
	s, ok := shapeOf(in)
	require.True(t, ok, in.Name)
	random := rand.New(rand.NewPCG(3, uint64(in.Opcode)))
	var a, b [16][64][64]int
	w, want := new(wave.Wave), make([]wave.Vector, in.Dst.Dwords)
	// A lane holds as many steps along the depth as fit into its registers.
	perLane := int(in.Src[0].Dwords) * 32 / map[string]int{"i8": 8, "fp8": 8, "bf8": 8, "f16": 16, "bf16": 16, "f32": 32, "xf32": 32, "f64": 64}[s.inputs[0]]
	most := 100
	if strings.Contains(in.Name, "fp8") || strings.Contains(in.Name, "bf8") {
		most = 8 // bf8 has no 9
	}
	for n := range s.blocks * s.size * s.depth {
		block, i, k := n/s.depth/s.size, n/s.depth%s.size, n%s.depth
		a[block][i][k], b[block][k][i] = random.IntN(2*most+1)-most, random.IntN(2*most+1)-most
		lane := s.size*block + s.size*s.blocks*(k/perLane) + i
		put(in.GPU, w.V[a0:], s.inputs[0], k%perLane, lane, a[block][i][k])
		put(in.GPU, w.V[b0:], s.inputs[1], k%perLane, lane, b[block][k][i])
	}
	for n := range s.blocks * s.size * s.size {
		block, i, j := n/s.size/s.size, n/s.size%s.size, n%s.size
		item, lane := documentedOutput(s, block, i, j)
		sum := random.IntN(1000) + 1_000_000
		put(in.GPU, w.V[c0:], s.output, item, lane, sum)
		for k := range s.depth {
			sum += a[blockOfA(block)][i][k] * b[blockOfB(block)][k][j]
		}
		put(in.GPU, want, s.output, item, lane, sum)
	}
	Bind(in)(w)
	assert.Equal(t, want, w.V[d0:][:len(want)], in.String())
}

func own(block int) int { return block }

func TestEveryShapeFollowsAMDsLayout(t *testing.T) {
	for processor, shapes := range map[*gpu.GPU]int{gpu.GFX908: 20, gpu.GFX90A: 27, gpu.GFX942: 32, gpu.GFX950: 36} {
		checked := 0
		for opcode := range uint64(128) {
			in := decode(processor, opcode, 0)
			if in == nil {
				continue
			}
			if Bind(in) == nil {
				assert.Regexp(t, "smfmac|f8f6f4", in.Name)
				continue
			}
			checkProduct(t, in, own, own)
			checked++
		}
		assert.Equal(t, shapes, checked, processor)
	}
}

func named(t testing.TB, processor *gpu.GPU, name string, modifiers uint64) *isa.Inst {
	for opcode := range uint64(128) {
		if in := decode(processor, opcode, modifiers); in != nil && strings.HasSuffix(in.Name, name) {
			return in
		}
	}
	require.FailNow(t, "no such instruction", name)
	return nil
}

func TestBroadcasts(t *testing.T) {
	const fourBlocks = "f32_16x16x1f32"
	checkProduct(t, named(t, gpu.GFX90A, fourBlocks, 1<<8|1<<11), func(n int) int { return n | 1 }, own)
	for pattern, blocks := range map[uint64][4]int{1: {0, 1, 0, 1}, 2: {2, 3, 2, 3}, 3: {1, 2, 3, 0}, 6: {2, 2, 2, 2}} {
		checkProduct(t, named(t, gpu.GFX90A, fourBlocks, pattern<<61), own, func(n int) int { return blocks[n] })
	}
}

func TestXF32DropsTheLowBitsOfItsInputs(t *testing.T) {
	w := new(wave.Wave)
	w.V[a0][0], w.V[b0][0] = math.Float32bits(1+0x1p-10+0x1.8p-11), math.Float32bits(1)
	Bind(named(t, gpu.GFX942, "16x16x8_xf32", 0))(w)
	assert.Equal(t, float32(1+0x1p-10), math.Float32frombits(w.V[d0][0]))
}

func TestOnlyGFX90AFlushesDenormalHalves(t *testing.T) {
	for in, want := range map[*isa.Inst]float32{
		named(t, gpu.GFX90A, "32x32x8f16", 0):  0,
		named(t, gpu.GFX942, "32x32x8_f16", 0): 0x1p-24,
	} {
		w := new(wave.Wave)
		w.V[a0][0], w.V[b0][0] = 1, 0x3c00
		Bind(in)(w)
		assert.Equal(t, want, math.Float32frombits(w.V[d0][0]), in.Name)
	}
}

// randomFloats fills registers with floats of a type, a few of them NaN, infinite, huge or denormal.
func randomFloats(registers []wave.Vector, dataType string, random *rand.Rand) {
	exponent, one := map[string]uint32{"f32": 0x7f800000, "bf16": 0x7f807f80, "f16": 0x7c007c00, "xf32": 0x7f800000, "f64": 0x7ff00000}[dataType], uint32(0x3f803f80)
	for i := range len(registers) * wave.MaxLanes {
		bits := random.Uint32()
		switch choice := random.IntN(40); {
		case choice == 0:
			bits |= exponent
		case choice == 1:
			bits = bits&0x80008000 | exponent
		case choice < 6:
			bits &^= exponent
		case choice > 8:
			bits = bits&^exponent | one&exponent
		}
		registers[i/wave.MaxLanes][i%wave.MaxLanes] = bits
	}
}

func TestKernelsGiveTheBitsOfTheGeneralPath(t *testing.T) {
	for _, level := range simd.Levels()[1:] {
		t.Run(level.String(), func(t *testing.T) {
			random, checked := rand.New(rand.NewPCG(1, 2)), 0
			for i := range uint64(8 * 128) {
				in := decode(gpu.All[i%2], i/8, i&2<<7|i&2<<10) // with CBSZ and ABID, or without
				if in == nil || Bind(in) == nil {
					continue
				}
				if i&4 != 0 {
					in.Dst.Code = in.Src[0].Code
				}
				s, _ := shapeOf(in)
				got := new(wave.Wave)
				randomFloats(got.V[:8], s.inputs[0], random)
				randomFloats(got.V[c0:][:32], s.output, random)
				want := *got
				simd.With(level, func() {
					if quick := bindQuick(in, s); quick != nil {
						quick(got)
						bindGeneral(in, s)(&want)
						require.True(t, got.V == want.V, in.String())
						checked++
					}
				})
			}
			assert.Greater(t, checked, 60)
		})
	}
}

func BenchmarkAttentionShape(b *testing.B) {
	in := named(b, gpu.GFX90A, "32x32x8bf16_1k", 0)
	s, _ := shapeOf(in)
	for name, op := range map[string]wave.Op{"chosen": Bind(in), "general": bindGeneral(in, s)} {
		b.Run(name, func(b *testing.B) {
			w := new(wave.Wave)
			for b.Loop() {
				op(w)
			}
		})
	}
}
