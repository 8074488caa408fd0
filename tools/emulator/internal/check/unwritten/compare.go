package unwritten

import (
	"regexp"
	"strconv"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// comparison is one of integers, whose known bits may decide it.
type comparison struct {
	relation string
	sign     uint64 // the top bit of a signed type
	all      uint64
}

var comparisonName = regexp.MustCompile(`^[sv]_cmp[kx]?_(eq|ne|lg|lt|le|gt|ge)_([iu])(\d+)$`)

// comparisonOf returns nil for any other instruction.
func comparisonOf(in *isa.Inst) *comparison {
	match := comparisonName.FindStringSubmatch(in.Name)
	if match == nil || in.Src[0].Sext || in.Src[1].Sext {
		return nil
	}
	width, _ := strconv.Atoi(match[3])
	c := &comparison{relation: match[1], all: 1<<width - 1}
	if match[2] == "i" {
		c.sign = 1 << (width - 1)
	}
	return c
}

func (c *comparison) undecided(a, b number) bool {
	switch c.relation {
	case "eq", "ne", "lg":
		// Words with the same gaps are taken for copies of each other, as in a loop of compare-and-swap
		// on the word around a short.
		copies := a.unknown == b.unknown && a.unknown != c.all
		return (a.value^b.value)&^(a.unknown|b.unknown) == 0 && a.unknown|b.unknown != 0 && !copies
	case "gt", "le":
		a, b = b, a
	}
	x, y := a.value^c.sign, b.value^c.sign
	return x&^a.unknown < y|b.unknown != (x|a.unknown < y&^b.unknown)
}

func (c *comparison) undecidedLanes(v operands, inputs []input, among uint64) (lanes uint64) {
	for lane := range each(among) {
		var sides [2]number
		for _, from := range inputs {
			sides[from.source].value |= uint64(v.valueOf(from, lane)) << (32 * from.dword)
			sides[from.source].unknown |= uint64(v.unknownOf(from, lane)) << (32 * from.dword)
		}
		if c.undecided(sides[0], sides[1]) {
			lanes |= 1 << lane
		}
	}
	return lanes
}
