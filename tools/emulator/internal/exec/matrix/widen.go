package matrix

import (
	"math"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// Once widened, A is in the first temporaries and B in those from here.
const tempB = 16

// tempRows is for a register of A whose rows change places.
const tempRows = 32

// A widener turns a register into a vector of singles for each of its items.
type widener func(d []wave.Vector, register *wave.Vector)

func widenerOf(g *gpu.GPU, dataType string) widener {
	least := uint32(wave.Bit(g.FlushesHalfProducts))
	switch dataType {
	case "f16":
		return func(d []wave.Vector, r *wave.Vector) { simd.WidenF16((*[2]wave.Vector)(d), r, least*simd.LeastF16) }
	case "bf16":
		return func(d []wave.Vector, r *wave.Vector) { simd.WidenBF16((*[2]wave.Vector)(d), r, least*simd.LeastBF16) }
	case "f32":
		return func(d []wave.Vector, r *wave.Vector) { d[0].Copy(r) }
	case "xf32":
		return func(d []wave.Vector, r *wave.Vector) { (&simd.Reshaping{Field: xf32Bits}).Apply(&d[0], r, r) }
	}
	singles := byteTable(g, dataType)
	return func(d []wave.Vector, r *wave.Vector) {
		items := (*[4]wave.Vector)(d)
		for lane, bits := range r {
			items[0][lane], items[1][lane] = singles[uint8(bits)], singles[uint8(bits>>8)]
			items[2][lane], items[3][lane] = singles[uint8(bits>>16)], singles[bits>>24]
		}
	}
}

type byteType struct {
	gpu  *gpu.GPU
	name string
}

var byteTables sync.Map // by byteType

func byteTable(g *gpu.GPU, dataType string) *[256]uint32 {
	if known, found := byteTables.Load(byteType{g, dataType}); found {
		return known.(*[256]uint32)
	}
	singles, read, register := new([256]uint32), elementOf(g, dataType), make([]wave.Vector, 1)
	for i := range singles {
		register[0][0] = uint32(i)
		singles[i] = math.Float32bits(float32(read(register, 0, 0)))
	}
	byteTables.Store(byteType{g, dataType}, singles)
	return singles
}

// bindWidening also brings the rows that one copy of A computes to the start of that copy.
func bindWidening(in *isa.Inst, s shape) wave.Op {
	widenA, widenB := widenerOf(s.gpu, s.inputs[0]), widenerOf(s.gpu, s.inputs[1])
	a, b, dwords, items := in.Src[0].VectorIndex(), in.Src[1].VectorIndex(), int(in.Src[0].Dwords), 32/bitsOf(s.inputs[0])
	var rows *wave.Vector
	if s.copies() > 1 {
		rows = new(wave.Vector)
		for lane := range rows {
			rows[lane] = offset(0, lane/s.size*s.size+(lane*s.copies()+lane/s.size)%s.size)
		}
	}
	return func(w *wave.Wave) {
		for i := range dwords {
			ofA := &w.V[a+i]
			if rows != nil {
				simd.Permute(&w.Temp[tempRows], ofA, rows)
				ofA = &w.Temp[tempRows]
			}
			widenA(w.Temp[i*items:], ofA)
			widenB(w.Temp[tempB+i*items:], &w.V[b+i])
		}
	}
}
