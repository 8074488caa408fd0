package race

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
)

// isExempt tells whether an access is one that AMD's device library makes unordered by design. Its
// functions may be inlined, which leaves only their addresses to know them by.
//
// Requests to the host go through a lock-free stack. malloc and free (ockl/src/dm.cl) release but never
// acquire, and read their records with plain loads. The language promises that a block's free comes before
// its next malloc, so a wave that calls them is given the fences that they lack.
func (o *observer) isExempt(t *thread, p *purpose, a *access.Access) bool {
	if a.Space != access.Device {
		return false
	}
	start, _ := a.Bounds()
	within := func(r *space.Region) bool { return r != nil && start-r.Address < r.Size }
	if within(o.Launch.Heap) {
		t.allocates = true
		return a.Kind == access.Load && !p.coherent
	}
	return within(o.Launch.Hostcalls)
}

// mayFree tells whether an update could be the one that marks blocks as free.
func (o *observer) mayFree(v *visit) bool { return o.Launch.Heap != nil && v.purpose.clears }
