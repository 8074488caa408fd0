package matrix

import (
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// factors says where in A and B each lane of a result finds its two numbers of one step.
type factors [2]wave.Vector

// factorTables holds the factors of a shape by item of the result, and then by step.
var factorTables sync.Map

func factorsOf(s shape) []factors {
	if known, found := factorTables.Load(s); found {
		return known.([]factors)
	}
	table := make([]factors, s.blocks*s.size*s.size/wave.MaxLanes*s.depth)
	for i := range s.blocks * s.size * s.size {
		block, row, column := i/s.size/s.size, i/s.size%s.size, i%s.size
		item, lane := s.outputAt(block, row, column)
		for k := range s.depth {
			f := &table[item*s.depth+k]
			f[0][lane], f[1][lane] = offset(s.inputAt(block, row, k)), offset(s.inputAt(block, column, k))
		}
	}
	factorTables.Store(s, table)
	return table
}

// bindDoubles is the quick way for f64: it brings each lane its factors.
func bindDoubles(in *isa.Inst, s shape) wave.Op {
	table := factorsOf(s)
	return func(w *wave.Wave) {
		inputs, gathered := w.Temp[:4], w.Temp[4:8] // the halves of A, then those of B
		for i := range inputs {
			inputs[i].Copy(w.Register(&in.Src[i/2], i%2))
		}
		d := startWithC(w, in)
		for step := range table {
			for i := range inputs {
				simd.Permute(&gathered[i], &inputs[i], &table[step][i/2])
			}
			sum := &d[step/s.depth*2]
			simd.FuseDoubles.Kernel().Run(sum, &gathered[0], &gathered[2], sum, 0, 0)
		}
	}
}
