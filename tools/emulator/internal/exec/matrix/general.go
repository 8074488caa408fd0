package matrix

import (
	"math"

	"github.com/x448/float16"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

func (s shape) setOutput(d []wave.Vector, item, lane int, value float64) {
	switch s.output {
	case "i32":
		d[item][lane] = uint32(int64(value))
	case "f32":
		d[item][lane] = math.Float32bits(float32(value))
	case "f16", "bf16":
		half, shift := vector.ToBF16(math.Float32bits(float32(value))), item%2*16
		if s.output == "f16" {
			half = uint32(float16.Fromfloat32(float32(value)))
		}
		d[item/2][lane] = d[item/2][lane]&^(0xffff<<shift) | half<<shift
	default:
		bits := math.Float64bits(value)
		d[2*item][lane], d[2*item+1][lane] = uint32(bits), uint32(bits>>32)
	}
}

// laneOfB applies the BLGP field, which says from what lane each lane takes B.
func laneOfB(pattern uint8, lane int) int {
	switch pattern {
	case 0:
		return lane
	case 1, 2:
		return lane%32 + 32*int(pattern-1)
	case 3:
		return (lane + 16) % wave.MaxLanes
	}
	return lane%16 + 16*int(pattern-4)
}

// addProducts adds the products of a row and a column to a sum, one after the other.
func (s shape) addProducts(sum float64, row, column []float64) float64 {
	inSingles := s.output != "i32" && s.output != "f64"
	if inSingles && s.inputs[0] != "f32" {
		// These products have no more bits than a single, so rounding twice gives the fused result.
		quick := sum
		for k, a := range row {
			quick = float64(float32(a*column[k] + quick))
		}
		if !math.IsNaN(quick) { // which NaN comes out depends on the order of the operands
			return quick
		}
	}
	for k, a := range row {
		if inSingles {
			sum = float64(float32(vector.FuseToOdd(a, column[k], sum)))
		} else {
			sum = vector.FuseDoubles(a, column[k], sum)
		}
	}
	return sum
}

// factorAt locates an element of A or B for a block and a copy, with the fields that move them.
func (s shape) factorAt(in *isa.Inst, side, part, index, k int) (item, lane int) {
	block := part / s.copies()
	if side == 0 {
		block = s.blockOfA(in, block)
	}
	item, lane = s.inputAt(block, index, k)
	if lane += part % s.copies() * s.size; side == 1 && s.output != "f64" {
		lane = laneOfB(in.BLGP, lane)
	}
	return item, lane
}

// partOf is the block and copy from which a row is computed.
func (s shape) partOf(block, row int) int { return block*s.copies() + row%s.copies() }

// negatedIf also makes a NaN quiet.
func negatedIf(negate bool, x float64) float64 { return (1 - 2*float64(wave.Bit(negate))) * x }

// bindGeneral serves every shape and modifier, an element at a time.
func bindGeneral(in *isa.Inst, s shape) wave.Op {
	inputs, output, signs := [2]element{elementOf(s.gpu, s.inputs[0]), elementOf(s.gpu, s.inputs[1])}, elementOf(s.gpu, s.output), s.signsOf(in)
	type place struct{ item, lane int }
	var places [2][]place
	for side := range places {
		for i := range s.blocks * s.copies() * s.size * s.depth {
			item, lane := s.factorAt(in, side, i/s.depth/s.size, i/s.depth%s.size, i%s.depth)
			places[side] = append(places[side], place{item, lane})
		}
	}
	return func(w *wave.Wave) {
		var factors [2][1024]float64 // by part, by row of A or column of B, and along the depth
		for side, all := range places {
			for i, p := range all {
				factors[side][i] = negatedIf(signs.factors[side][p.item%2], inputs[side](w.V[in.Src[side].VectorIndex():], p.item, p.lane))
			}
		}
		line := func(side, part, index int) []float64 { return factors[side][(part*s.size+index)*s.depth:][:s.depth] }
		c, d := copyC(w, in, w.Temp[:]), w.V[in.Dst.VectorIndex():]
		for i := range s.blocks * s.size {
			block, row := i/s.size, i%s.size
			for column := range s.size {
				item, lane := s.outputAt(block, row, column)
				sum, part := output(c, item, lane), s.partOf(block, row)
				if signs.absOfAddend {
					sum = math.Abs(sum)
				}
				if sum = s.addProducts(negatedIf(signs.addend, sum), line(0, part, row), line(1, part, column)); in.Clamp && s.output == "i32" {
					sum = min(max(sum, math.MinInt32), math.MaxInt32)
				}
				s.setOutput(d, item, lane, sum)
			}
		}
	}
}
