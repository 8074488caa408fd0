package debuginfo

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// variable is a Shared with what decides its place.
type variable struct {
	Shared
	symbol    string
	alignment uint64 // that the source asks for
	// ofModule says that several kernels reach it through calls, which puts it before their own.
	ofModule bool
	// isLocal says that a function declares it.
	isLocal bool
}

// declaration has a variable for each instance of a template.
type declaration struct {
	instances []variable
	// expected says that it is in a function that the kernel runs.
	expected bool
	// isFurther says that another of its instances has been chosen.
	isFurther bool
}

func declare(all []*declaration, v variable, expected bool) []*declaration {
	for _, d := range all {
		if first := d.instances[0]; first.Name == v.Name && first.Declared == v.Declared {
			d.instances = append(d.instances, v)
			return all
		}
	}
	return append(all, &declaration{instances: []variable{v}, expected: expected})
}

// search tries sets of variables. The compiler drops those that a kernel does not need.
type search struct {
	size      uint64
	steps     int
	surprises int // of the best
	best      [][]variable
}

// likeliestLayouts returns the layouts of a size that differ least from what is expected.
func likeliestLayouts(declarations []*declaration, size uint64) [][]variable {
	const mostSurprises = 8
	// Few surprises are the rule, so the search widens step by step.
	s := search{size: size}
	for ; s.best == nil && s.surprises <= mostSurprises; s.surprises++ {
		s.choose(declarations, nil, 0, 0)
	}
	return s.best
}

func (s *search) choose(rest []*declaration, chosen []variable, bytes uint64, surprises int) {
	const mostSteps = 1 << 20
	if s.steps++; s.steps > mostSteps || bytes > s.size || surprises > s.surprises {
		return
	}
	if len(rest) == 0 {
		// Dynamic LDS rounds the size up to its own alignment.
		const widestDynamic = 16
		layout, end := layOut(chosen)
		if end == s.size || end < s.size && s.size-end < min(widestDynamic, s.size&-s.size) && surprises < s.surprises {
			s.best = append(s.best, layout)
		}
		return
	}
	absent, present := 0, 1
	if rest[0].expected {
		absent, present = 1, 0
	} else if !rest[0].isFurther && rest[0].instances[0].isLocal {
		present = 2 // its function does not seem to run, while any kernel may use one at file scope
	}
	s.choose(rest[1:], chosen, bytes, surprises+absent)
	for i, v := range rest[0].instances {
		// A kernel that uses further instances is a surprise too.
		others := append([]*declaration{{instances: rest[0].instances[i+1:], isFurther: true}}, rest[1:]...)
		s.choose(others, append(slices.Clip(chosen), v), bytes+v.Size, surprises+present)
	}
}

func (v variable) aligned() uint64 {
	const widestAccess = 16
	return max(v.alignment, min(widestAccess, uint64(1)<<bits.Len64(v.Size-1)))
}

func roundUp(offset, alignment uint64) uint64 {
	return (offset + alignment - 1) / alignment * alignment
}

// layOut follows LLVM's AMDGPULowerModuleLDS and OptimizedStructLayout: the next variable is the
// one that needs the least padding, then the most aligned, the largest, and the first by symbol.
func layOut(variables []variable) (layout []variable, end uint64) {
	for _, ofModule := range [...]bool{true, false} {
		rest := slices.DeleteFunc(slices.Clone(variables), func(v variable) bool { return v.ofModule != ofModule })
		slices.SortStableFunc(rest, func(a, b variable) int {
			return cmp.Or(cmp.Compare(b.aligned(), a.aligned()), cmp.Compare(b.Size, a.Size), cmp.Compare(a.symbol, b.symbol))
		})
		if len(rest) > 0 {
			end = roundUp(end, rest[0].aligned())
		}
		for len(rest) > 0 {
			next, offset := 0, uint64(math.MaxUint64)
			for i, v := range rest {
				if at := roundUp(end, v.aligned()); at < offset {
					next, offset = i, at
				}
			}
			rest[next].Offset, end = offset, offset+rest[next].Size
			layout = append(layout, rest[next])
			rest = slices.Delete(rest, next, next+1)
		}
	}
	return layout, end
}
