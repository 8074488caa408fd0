package debuginfo

import (
	"debug/elf"
	"slices"
)

// Function is one that has code of its own.
type Function struct {
	Symbol   string
	Declared Line
	// Spans overlap, since an inlined function's code also belongs to the line that calls it. The
	// first is the function's entry.
	Spans []Span
}

// Span is instructions of one line.
type Span struct {
	Start, End uint64
	Line
}

// Functions returns all that have lines.
func (f *File) Functions() (functions []Function) {
	indexOf := map[*elf.Symbol]int{}
	for _, u := range f.units {
		for _, span := range u.read().rows {
			if symbol := f.Symbol(span.Start); symbol != nil && span.Number != 0 {
				if _, known := indexOf[symbol]; !known {
					indexOf[symbol], functions = len(functions), append(functions, Function{Symbol: symbol.Name, Declared: span.Line})
				}
				functions[indexOf[symbol]].Spans = append(functions[indexOf[symbol]].Spans, span)
			}
		}
		for _, own := range u.functions {
			index, known := indexOf[f.Symbol(own.ranges[0][0])]
			for pending := slices.Clone(own.inlined); known && len(pending) > 0; pending = pending[1:] {
				pending = append(pending, pending[0].inlined...)
				for _, r := range pending[0].ranges {
					if call := pending[0].call; call.Number != 0 && call.File != "" {
						functions[index].Spans = append(functions[index].Spans, Span{r[0], r[1], call})
					}
				}
			}
		}
	}
	return functions
}
