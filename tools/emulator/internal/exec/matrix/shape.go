// Package matrix runs the MFMA and WMMA instructions: D = A×B + C, on one or more blocks at once.
package matrix

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// shape is an instruction's blocks: A is size×depth, B is depth×size, C and D are size×size.
type shape struct {
	size, depth, blocks int
	inputs              [2]string // the types of the elements of A and B
	output              string
	gpu                 *gpu.GPU
	half                int // of each register, that a 16-bit result has on GFX11
}

var mnemonic = regexp.MustCompile(`^v_(?:mfma|wmma)_(f32|i32|f64|b?f16)_(\d+)x\d+x(\d+)(?:_\d+b)?_?(x?f32|b?f16|i8|iu[48]|f64|fp8|bf8)(?:_1k|_(fp8|bf8))?$`)

func shapeOf(in *isa.Inst) (s shape, known bool) {
	match := mnemonic.FindStringSubmatch(in.Name)
	if match == nil {
		return s, false
	}
	s = shape{output: match[1], inputs: [2]string{match[4], cmp.Or(match[5], match[4])}, gpu: in.GPU, blocks: 1}
	s.size, _ = strconv.Atoi(match[2])
	s.depth, _ = strconv.Atoi(match[3])
	for i, dataType := range s.inputs {
		if bits, eitherSign := strings.CutPrefix(dataType, "iu"); eitherSign && in.Src[i].Neg {
			s.inputs[i] = "i" + bits
		} else if eitherSign {
			s.inputs[i] = "u" + bits
		}
	}
	if !in.GPU.IsRDNA() {
		s.blocks = int(in.Dst.Dwords) * 32 / bitsOf(s.output) * wave.MaxLanes / (s.size * s.size)
	} else if in.GPU.Generation == gpu.GFX11 && bitsOf(s.output) == 16 {
		s.half = int(in.OpSel >> 2 & 1)
	}
	return s, true
}

func bitsOf(dataType string) int {
	bits, _ := strconv.Atoi(strings.TrimLeft(dataType, "bfipux"))
	return bits
}

// Bind returns the code of an instruction, or nil if it is not emulated. It ignores EXEC.
func Bind(in *isa.Inst) wave.Op {
	s, known := shapeOf(in)
	if !known || !in.Src[0].IsVector() || !in.Src[1].IsVector() || s.broadcast(in) >= s.blocks {
		return nil
	}
	if op := bindQuick(in, s); op != nil {
		return op
	}
	return bindGeneral(in, s)
}

// bindQuick returns code that gives the same bits as bindGeneral's, or nil.
func bindQuick(in *isa.Inst, s shape) wave.Op {
	switch {
	case !simd.Available() || in.BLGP != 0 || in.Clamp || s.signsOf(in) != signs{}:
		return nil
	case s.output == "f64":
		return bindDoubles(in, s)
	case s.size >= simd.TileColumns && bitsOf(s.output) == 32 && bitsOf(s.inputs[0]) >= 8:
		return bindTiled(in, s)
	}
	return nil
}

// signs says which elements are negated: the even and the odd ones of A and of B, and those of C.
type signs struct {
	factors             [2][2]bool
	addend, absOfAddend bool
}

func (s shape) signsOf(in *isa.Inst) (n signs) {
	switch {
	case in.NegatesByBLGP():
		a, b := in.BLGP&1 != 0, in.BLGP&2 != 0
		return signs{factors: [2][2]bool{{a, a}, {b, b}}, addend: in.BLGP&4 != 0}
	case s.output == "i32":
		return n
	}
	a, b, c := &in.Src[0], &in.Src[1], &in.Src[2]
	return signs{[2][2]bool{{a.Neg, a.Abs}, {b.Neg, b.Abs}}, c.Neg, c.Abs}
}

// broadcast is the mask of the bits in a block's number that the ABID field replaces, for A.
func (s shape) broadcast(in *isa.Inst) int {
	if s.output == "f64" {
		return 0
	}
	return 1<<in.CBSZ - 1
}

func (s shape) blockOfA(in *isa.Inst, block int) int {
	return block&^s.broadcast(in) | int(in.ABID)&s.broadcast(in)
}

// copyC fills some registers with C, which they may overlap.
func copyC(w *wave.Wave, in *isa.Inst, to []wave.Vector) []wave.Vector {
	to, c := to[:in.Dst.Dwords], &in.Src[2]
	if c.IsVector() {
		if from := w.V[c.VectorIndex():]; &from[0] != &to[0] {
			copy(to, from)
		}
		return to
	}
	value := w.Scalar(c)
	switch c.Type {
	case isa.F16, isa.BF16:
		value = value & 0xffff * 0x0001_0001_0001_0001
	case isa.F64:
	default:
		value = uint64(uint32(value)) * (1<<32 + 1)
	}
	for i := range to {
		to[i].Fill(uint32(value >> (i % 2 * 32)))
	}
	return to
}

func startWithC(w *wave.Wave, in *isa.Inst) []wave.Vector {
	return copyC(w, in, w.V[in.Dst.VectorIndex():])
}
