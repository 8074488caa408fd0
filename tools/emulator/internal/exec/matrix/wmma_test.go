package matrix

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// publishedInput gives the item and lanes of A[i][k], as AMD's matrix instruction calculator prints them for each case.
func publishedInput(s shape, i, k int) (item int, lanes []int) {
	wide := s.gpu.Lanes == 64
	switch bits := bitsOf(s.inputs[0]); {
	case s.gpu.Generation == gpu.GFX11:
		return k, []int{i, i + 16, i + 32, i + 48}
	case bits == 16 && wide:
		return k % 4, []int{32*(k/8%2) + 16*(k/4%2) + i}
	case bits == 16:
		return 2*(2*(k/8)+k/2%2) + k%2, []int{16*(k/4%2) + i}
	case bits == 8 && wide:
		return k % 4, []int{32*(k/4%2) + 16*(k/8%2) + i}
	case s.depth == 16:
		return k % 8, []int{16*(k/8) + i}
	case wide:
		return k % 8, []int{32*(k/8%2) + 16*(k/16%2) + i}
	}
	return k % 16, []int{16*(k/16) + i}
}

func publishedOutput(s shape, i, j int) (item, lane int) {
	switch lanes := s.gpu.Lanes; {
	case s.gpu.Generation == gpu.GFX11:
		return i/(lanes/16)*32/bitsOf(s.output) + s.half, 16*i%lanes + j
	case lanes == 64:
		return i % 4, 32*(i/4%2) + 16*(i/8) + j
	}
	return i % 8, 16*(i/8) + j
}

func checkWMMA(t *testing.T, in *isa.Inst, run wave.Op) {
	s, _ := shapeOf(in)
	random, w := rand.New(rand.NewPCG(4, uint64(in.Opcode))), new(wave.Wave)
	var factors [2][16][32]int
	for side := range factors {
		for n := range 16 * s.depth {
			value := random.IntN(4)
			if s.inputs[side][0] != 'u' {
				value -= 2
			}
			factors[side][n%16][n/16] = value
			item, lanes := publishedInput(s, n%16, n/16)
			for _, lane := range lanes {
				put(s.gpu, w.V[in.Src[side].VectorIndex():], s.inputs[side], item, lane, value)
			}
		}
	}
	want := make([]wave.Vector, in.Dst.Dwords)
	for n := range 16 * 16 {
		item, lane := publishedOutput(s, n/16, n%16)
		sum := 130 + random.IntN(60)
		put(s.gpu, w.V[in.Src[2].VectorIndex():], s.output, item, lane, sum)
		for k := range s.depth {
			sum += factors[0][n/16][k] * factors[1][n%16][k]
		}
		put(s.gpu, want, s.output, item, lane, sum)
	}
	run(w)
	for i := range want {
		require.Equal(t, want[i][:s.gpu.Lanes], w.Register(&in.Dst, i)[:s.gpu.Lanes], "%s with %d lanes", in, s.gpu.Lanes)
	}
}

func TestEveryWMMAFollowsAMDsLayout(t *testing.T) {
	for g, opcodes := range map[*gpu.GPU]int{gpu.GFX1100: 6, gpu.GFX1100.Wide: 6, gpu.GFX1201: 11, gpu.GFX1201.Wide: 11} {
		checked := map[string]bool{}
		for n := range uint64(4 * 128) {
			bits := 0xcc004000 | n/4<<16 | 32 | 256<<32 | (256+8)<<41 | (256+16)<<50 | 3<<59
			in, err := isa.Decode(g, binary.LittleEndian.AppendUint64(nil, bits))
			if err != nil || in.Family != isa.MFMA || Bind(in) == nil {
				continue
			}
			if s, _ := shapeOf(in); s.output == "i32" {
				in.Src[0].Neg, in.Src[1].Neg = n&1 != 0, n&2 != 0
			} else if g.Generation == gpu.GFX11 && s.output != "f32" {
				in.OpSel = uint8(n & 1 << 2)
			}
			s, _ := shapeOf(in)
			checkWMMA(t, in, Bind(in))
			checkWMMA(t, in, bindGeneral(in, s))
			checked[in.Name] = true
		}
		assert.Len(t, checked, opcodes, g)
	}
}
