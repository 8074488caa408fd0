// Package leak finds the memory that a program has got from HIP and not given back.
package leak

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// Check knows the live allocations. Any goroutine may call it.
type Check struct {
	mutex  sync.Mutex
	live   map[uint64]allocation // by address or handle
	serial uint64
}

type allocation struct {
	serial, size uint64
	function     string
	stack        []uint64
}

// Allocated is for each successful call of a HIP function that allocates.
func (c *Check) Allocated(address, size uint64, function string, stack []uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.live == nil {
		c.live = map[uint64]allocation{}
	}
	c.serial++
	c.live[address] = allocation{c.serial, size, function, stack}
}

// Freed returns the allocation's size, or 0 if there is none.
func (c *Check) Freed(address uint64) uint64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer delete(c.live, address)
	return c.live[address].size
}

// FreedAll is for hipDeviceReset.
func (c *Check) FreedAll() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.live = nil
}

// Report gives a finding for each place whose allocations are still live. placeOf is equal for stacks
// that reports do not tell apart.
func (c *Check) Report(sink report.Sink, placeOf func(stack []uint64) string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	type total struct {
		allocation
		count int
	}
	var totals []*total
	byStack, byPlace := map[string]*total{}, map[string]*total{}
	for _, a := range slices.SortedFunc(maps.Values(c.live), func(a, b allocation) int { return cmp.Compare(a.serial, b.serial) }) {
		key := fmt.Sprint(a.stack)
		if byStack[key] == nil {
			place := placeOf(a.stack)
			if byPlace[place] == nil {
				byPlace[place] = &total{allocation: allocation{function: a.function, stack: a.stack}}
				totals = append(totals, byPlace[place])
			}
			byStack[key] = byPlace[place]
		}
		byStack[key].count++
		byStack[key].size += a.size
	}
	for _, t := range totals {
		summary := fmt.Sprintf("%d allocations of %d bytes in all were never freed.", t.count, t.size)
		if t.count == 1 {
			summary = fmt.Sprintf("An allocation of %d bytes was never freed.", t.size)
		}
		sink.Report(&report.Finding{
			Kind: report.Leak, Summary: summary, Advice: "Free the memory before the program ends.",
			Events: []report.Event{{What: "allocation by " + t.function, HostStack: t.stack}},
		})
	}
	c.live = nil
}
