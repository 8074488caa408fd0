package numerics

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/tests/attention/numerics/reference"
)

// layout says where the rows of each sequence lie in a tensor's leading dimensions.
type layout struct {
	shape []int
	index func(sequence, row int) []int
}

func batched(batch, length int) layout {
	return layout{[]int{batch, length}, func(sequence, row int) []int { return []int{sequence, row} }}
}

// starts returns cu_seqlens for sequences that each have gap rows more than their length.
func starts(lengths []int, gap int) []int {
	sums := []int{0}
	for i, length := range lengths {
		sums = append(sums, sums[i]+length+gap)
	}
	return sums
}

// packed ends with rows that belong to no sequence.
func packed(starts []int) layout {
	const spareRows = 3
	return layout{
		[]int{starts[len(starts)-1] + spareRows},
		func(sequence, row int) []int { return []int{starts[sequence] + row} },
	}
}

// scattered assigns blocks of rows at random, leaves one unused, and returns each sequence's.
func (r *run) scattered(blocksEach, blockRows int) (layout, []int) {
	table := r.random.Perm(len(r.queries)*blocksEach + 1)
	return layout{[]int{len(table), blockRows}, func(sequence, row int) []int {
		return []int{table[sequence*blocksEach+row/blockRows], row % blockRows}
	}}, table[:len(table)-1]
}

func (r *run) paged(capacity int) (layout, flashattn.Tensor) {
	pagesEach := (capacity + r.pageSize - 1) / r.pageSize
	pages, table := r.scattered(pagesEach, r.pageSize)
	return pages, newTable(r, "block_table", flashattn.Int32, table, len(r.queries), pagesEach)
}

// sequences is a tensor that holds a matrix for each sequence and head.
type sequences struct {
	*tensor
	cols      int
	rowOffset func(sequence, head, row int) int
}

// newRows makes a tensor of shape [..., heads, head_dim].
func (r *run) newRows(name string, l layout, heads int) sequences {
	width := r.headDim
	if slices.Contains([]string{"v", "v_cache", "v_new", "dv", "out", "dout"}, name) {
		width = r.valueDim
	}
	shape := slices.Concat(l.shape, []int{heads, width})
	var x *tensor
	if r.strided {
		strides := gappedStrides(shape, len(r.tensors))
		if name == r.broadcast {
			strides[len(l.shape)-1] = 0
		}
		x = r.newTensor(name, r.dtype, shape, strides, 4096)
	} else {
		x = r.newTensor(name, r.dtype, shape, nil, 0)
	}
	return sequences{x, width, func(sequence, head, row int) int {
		return x.offset(append(l.index(sequence, row), head)...)
	}}
}

// gappedStrides gives each tensor of a call strides of its own, so that no mix-up goes unseen.
// Every other tensor has its heads outside its rows.
func gappedStrides(shape []int, serial int) []int {
	last := len(shape) - 1
	innermostFirst := []int{last - 1, last - 2, 0}[:last]
	if serial%2 == 1 {
		slices.Reverse(innermostFirst[:2])
	}
	strides, extent := slices.Repeat([]int{1}, len(shape)), shape[last]
	for _, dimension := range innermostFirst {
		strides[dimension] = extent + 8*(serial+1)
		extent = strides[dimension] * max(shape[dimension], 1)
	}
	return strides
}

// newPerQuery makes a contiguous tensor with the heads before the queries, as lse has them.
func (r *run) newPerQuery(name string, dtype flashattn.DType, cols ...int) sequences {
	l := r.queryLayout()
	beforeRows := len(l.shape) - 1
	shape := slices.Concat(l.shape[:beforeRows], []int{r.heads}, l.shape[beforeRows:], cols)
	x := r.newTensor(name, dtype, shape, nil, 0)
	return sequences{x, append(cols, 1)[0], func(sequence, head, row int) int {
		return x.offset(slices.Insert(l.index(sequence, row), beforeRows, head)...)
	}}
}

func (r *run) queryLayout() layout {
	if r.varlen {
		return packed(starts(r.queries, 0))
	}
	return batched(len(r.queries), r.queries[0])
}

// matrices holds one matrix for each sequence and head.
type matrices [][]reference.Matrix

// fill draws the first lengths[i] rows of each sequence.
func (r *run) fill(s sequences, lengths []int) matrices {
	heads := s.view.Shape[len(s.view.Shape)-2]
	all := make(matrices, len(lengths))
	for sequence, length := range lengths {
		for head := range heads {
			m := reference.NewMatrix(length, s.cols, func(row, col int) float64 {
				if r.values == nil {
					return s.round(r.random.NormFloat64())
				}
				return s.round(r.values(s.name, position{sequence, head, row, col}, r.random.NormFloat64()))
			})
			for row := range length {
				if s.name == r.broadcast {
					copy(m.Row(row), m.Row(0))
				}
				first := s.rowOffset(sequence, head, row)
				for col, value := range m.Row(row) {
					s.set(first+col, value)
				}
			}
			all[sequence] = append(all[sequence], m)
		}
	}
	return all
}

func (s sequences) takeRows(sequence, head, rows int) reference.Matrix {
	m := reference.Matrix{Rows: rows, Cols: s.cols}
	for row := range rows {
		first := s.rowOffset(sequence, head, row)
		for col := range s.cols {
			m.Values = append(m.Values, s.take(first+col))
		}
	}
	return m
}

// skipping returns the same tensor without the first lengths[i] rows of each sequence.
func (s sequences) skipping(lengths []int) sequences {
	return sequences{s.tensor, s.cols, func(sequence, head, row int) int {
		return s.rowOffset(sequence, head, lengths[sequence]+row)
	}}
}
