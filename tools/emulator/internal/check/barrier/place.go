package barrier

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// place is an instruction, and the calls that led to it. Without optimisation, all of a kernel's
// barriers are one instruction.
type place struct {
	site    *check.Site
	callers []uint64 // the innermost first
	key     uint64
}

// keyOf hashes a place. Outside any call it is the address.
func keyOf(w *check.Wave, site *check.Site) uint64 {
	key := site.PC
	for _, call := range w.Calls {
		key = (key<<23|key>>41)*0x9e3779b97f4a7c15 + call
	}
	return key
}

func placeOf(w *check.Wave, site *check.Site) place {
	return place{site, w.Callers(), keyOf(w, site)}
}

// path returns the address of each call, and then that of the instruction.
func (p place) path() []uint64 {
	var path []uint64
	for _, returnAddress := range slices.Backward(p.callers) {
		path = append(path, returnAddress-1)
	}
	return append(path, p.site.PC)
}

// thread is a lane of a wave of the workgroup.
type thread struct{ wave, lane int }

func (p place) event(what string, g *check.Workgroup, t thread) report.Event {
	e := g.Event(what, p.site, g.ID, t.wave, t.lane)
	e.Callers = p.callers
	return e
}

// table has a value for the key of each place.
type table[T any] struct {
	all    map[uint64]*T
	recent [64]struct { // a cache of the map
		key   uint64
		value *T
	}
}

func (t *table[T]) at(key uint64) *T {
	cached := &t.recent[key/4%uint64(len(t.recent))]
	if cached.key != key || cached.value == nil {
		cached.key, cached.value = key, t.find(key)
	}
	return cached.value
}

func (t *table[T]) find(key uint64) *T {
	if t.all == nil {
		t.all = map[uint64]*T{}
	}
	if t.all[key] == nil {
		t.all[key] = new(T)
	}
	return t.all[key]
}
