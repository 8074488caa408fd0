package matrix

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"

// The layouts are those that AMD's matrix instruction calculator prints. An item counts a lane's elements
// through consecutive registers.

func (s shape) groups() int { return s.gpu.Lanes / s.size }

// copies is how often a wave holds A and B. On GFX11, each group of lanes computes its rows from its own.
func (s shape) copies() int {
	if s.gpu.Generation == gpu.GFX11 {
		return s.groups()
	}
	return 1
}

// inputAt locates A[index][k] or B[k][index], in the first copy.
func (s shape) inputAt(block, index, k int) (item, lane int) {
	switch s.gpu.Generation {
	case gpu.GFX11:
		return k, index
	case gpu.GFX12:
		bits, items := bitsOf(s.inputs[0]), s.depth/2
		run := min(64/bits, items)
		item, lane = k/run/2*run+k%run, k/run%2*s.size+index
		if items*bits <= 32 {
			return item, lane
		}
		return s.spread(item, lane, items)
	}
	items := s.depth * s.size * s.blocks / s.gpu.Lanes
	return k % items, index + s.size*(block+s.blocks*(k/items))
}

// spread moves the later half of a lane's items 32 lanes up, if the wave has those.
func (s shape) spread(item, lane, items int) (int, int) {
	kept := items * 32 / s.gpu.Lanes
	return item % kept, lane + item/kept*32
}

// outputAt locates C[row][column] or D[row][column]. On GFX9 a lane holds runs of four rows, or single
// rows of doubles; the runs go to groups of lanes in turn.
func (s shape) outputAt(block, row, column int) (item, lane int) {
	groups := s.groups()
	switch {
	case s.gpu.Generation == gpu.GFX11:
		return row/groups*32/bitsOf(s.output) + s.half, row%groups*s.size + column
	case s.gpu.Generation == gpu.GFX12:
		return s.spread(row%8, row/8*s.size+column, 8)
	case s.output == "f64":
		run := row*s.blocks + block
		return run / groups, run%groups*s.size + column
	}
	run := (block*s.size + row) / 4
	return run/groups*4 + row%4, run%groups*s.size + column
}
