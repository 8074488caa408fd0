package matrix

import (
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// bindTiled is the quick way for products in which 16 columns lie side by side.
func bindTiled(in *isa.Inst, s shape) wave.Op {
	product, widen := productOf(in, s), bindWidening(in, s)
	if s.output == "f32" {
		return func(w *wave.Wave) {
			widen(w)
			product.Add(&startWithC(w, in)[0], &w.Temp[0], &w.Temp[tempB])
		}
	}
	// The products of bytes have exact sums in singles, but C may be too large for one.
	return func(w *wave.Wave) {
		widen(w)
		var sums [32]wave.Vector
		product.Add(&sums[0], &w.Temp[0], &w.Temp[tempB])
		d := startWithC(w, in)
		for i := range d {
			simd.SingleToInteger.Kernel().Run(&sums[i], &sums[i], nil, nil, 0, 0)
			simd.Add.Kernel().Run(&d[i], &d[i], &sums[i], nil, 0, 0)
		}
	}
}

type productKey struct {
	shape
	cbsz, abid uint8
}

// products lets instructions share their layouts, which then stay in the host's cache.
var products sync.Map

// offset is in bytes, from the first of some vectors.
func offset(item, lane int) uint32 { return uint32(4 * (item*wave.MaxLanes + lane)) }

func productOf(in *isa.Inst, s shape) *simd.Product {
	key := productKey{s, in.CBSZ, in.ABID}
	if known, found := products.Load(key); found {
		return known.(*simd.Product)
	}
	p := new(simd.Product)
	for k := range s.depth {
		p.Steps = append(p.Steps, offset(s.inputAt(0, 0, k)))
	}
	for part := range s.blocks * s.copies() {
		for place := 0; place < s.size/s.copies(); place += simd.TileRows { // among the part's rows
			for column := 0; column < s.size; column += simd.TileColumns {
				p.Tiles = append(p.Tiles, simd.Tile{
					D: offset(s.outputAt(part/s.copies(), place*s.copies()+part%s.copies(), column)),
					A: offset(s.factorAt(in, 0, part, place, 0)),
					B: offset(s.factorAt(in, 1, part, column, 0)),
				})
			}
		}
	}
	products.Store(key, p)
	return p
}
