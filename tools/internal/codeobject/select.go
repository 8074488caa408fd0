package codeobject

import (
	"fmt"
	"slices"
	"strings"
)

// Select returns the code object for a device from one fat binary, or a bare code object. Of
// several that fit, it takes the one that sets the most features. Generic processors such as
// gfx9-generic fit no device.
func Select(fatBinary []byte, device Target) (*CodeObject, error) {
	var (
		best     *CodeObject
		bestRank int
		others   []string
	)
	err := Walk(fatBinary, func(entry Entry) error {
		switch rank := fit(entry.Target, device); {
		case entry.Object == nil:
			others = append(others, entry.Target.String()+" as bitcode")
		case rank > bestRank:
			best, bestRank = entry.Object, rank
		default:
			others = append(others, entry.Target.String())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if best == nil {
		slices.Sort(others)
		return nil, fmt.Errorf("no code for %s among [%s]; add it to `archs`", device, strings.Join(slices.Compact(others), ", "))
	}
	return best, nil
}

// fit is 0 if the code cannot run on the device, and higher the closer it matches.
func fit(code, device Target) int {
	if code.Processor != device.Processor {
		return 0
	}
	rank := 1
	for _, modes := range [][2]Mode{{code.SRAMECC, device.SRAMECC}, {code.XNACK, device.XNACK}} {
		if modes[0] == "" {
			continue
		}
		if modes[0] != modes[1] {
			return 0
		}
		rank++
	}
	return rank
}
