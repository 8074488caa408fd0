package coverage

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/debuginfo"
)

// source is a file's counts.
type source struct {
	lines     map[int]uint64
	functions map[string]function // by symbol
}

type function struct {
	line  int
	lanes uint64
}

type sources map[string]*source

func (all sources) named(file string) *source {
	if all[file] == nil {
		all[file] = &source{map[int]uint64{}, map[string]function{}}
	}
	return all[file]
}

// add takes for a line the count of its busiest instruction in each function, and sums those.
func (all sources) add(object *counted) {
	lanesIn := func(start, end uint64) (most uint64) {
		const shortestInstruction = 4
		for pc := start; pc < end; pc += shortestInstruction {
			if lanes := object.lanes[pc]; lanes != nil {
				most = max(most, lanes.Load())
			}
		}
		return most
	}
	for _, f := range object.code.Functions() {
		busiest := map[debuginfo.Line]uint64{}
		for _, span := range f.Spans {
			busiest[span.Line] = max(busiest[span.Line], lanesIn(span.Start, span.End))
		}
		for line, lanes := range busiest {
			all.named(line.File).lines[line.Number] += lanes
		}
		if len(f.Spans) > 0 {
			functions := all.named(f.Declared.File).functions
			functions[f.Symbol] = function{f.Declared.Number, functions[f.Symbol].lanes + busiest[f.Spans[0].Line]}
		}
	}
}

// LCOV returns the counts so far as a tracefile.
func (c *Check) LCOV() []byte {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	all := sources{}
	for _, object := range c.byImage {
		if object != nil {
			all.add(object)
		}
	}
	var text bytes.Buffer
	for _, file := range slices.Sorted(maps.Keys(all)) {
		s := all[file]
		fmt.Fprintf(&text, "SF:%s\n", file)
		for _, symbol := range slices.Sorted(maps.Keys(s.functions)) {
			fmt.Fprintf(&text, "FN:%d,%s\nFNDA:%d,%[2]s\n", s.functions[symbol].line, symbol, s.functions[symbol].lanes)
		}
		hit := 0
		for _, line := range slices.Sorted(maps.Keys(s.lines)) {
			fmt.Fprintf(&text, "DA:%d,%d\n", line, s.lines[line])
			hit += int(min(s.lines[line], 1))
		}
		fmt.Fprintf(&text, "LH:%d\nLF:%d\nend_of_record\n", hit, len(s.lines))
	}
	return text.Bytes()
}
