package unwritten

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// load is where one register's unknown bits entered the workgroup.
type load struct {
	site   *check.Site
	region *space.Region
	// address is that of an unwritten byte, which this lane of this wave loaded.
	address    uint64
	wave, lane uint8
	space      access.Space
}

func (o *observer) newLoad(a *access.Access, dword int, s *shadow) *load {
	lane := wave.FirstLane(s.lanes & a.Mask)
	address := a.Address(lane) + uint64(4*dword+bits.TrailingZeros32(s.at(lane).unknown)/8)
	return &load{o.site, a.Region, address, uint8(o.w.Index), uint8(lane), a.Space}
}

// fault is what a kernel may not do with unknown bits.
type fault struct{ summary, event string }

var (
	isStored       = fault{"A kernel computes a result from %s that nothing wrote.", "store of the result"}
	isOperand      = fault{"A kernel gives an atomic a value from %s that nothing wrote.", "atomic update"}
	isUpdated      = fault{"An atomic updates %s that nothing wrote.", "atomic update"}
	decidesBranch  = fault{"A kernel branches on %s that nothing wrote.", "branch"}
	decidesAddress = fault{"A kernel takes an address from %s that nothing wrote.", "use as an address"}
)

var spaces = [...]struct {
	space        report.Space
	name, advice string
}{
	access.Device:  {report.InDevice, "device memory", "New memory does not hold zeros. Write it first, as with hipMemset or hipMemcpy, or correct the index."},
	access.LDS:     {report.InLDS, "LDS", "A __shared__ variable starts with no value in each workgroup. Write it before a barrier, or correct the index."},
	access.Scratch: {report.InScratch, "scratch memory", "Give the local variable a value first, or correct the index."},
}

// cause is an instruction that computed with unwritten bytes, or the load that brought them.
// Findings that share either are one bug.
type cause struct {
	kernel *report.Kernel
	pc     uint64
}

// report takes the lanes that are at fault, or 0 for the wave as a whole.
func (o *observer) report(f fault, lanes uint64, from origin) {
	from = from.usedAt(o.site)
	w, t := o.w, from.of(wave.FirstLane(lanes))
	l, use := t.load, t.use
	if w.Group.OfRuntime || l == nil {
		return
	}
	for _, pc := range slices.Compact([]uint64{use.PC, l.site.PC}) {
		if _, seen := o.check.reported.LoadOrStore(cause{w.Group.Kernel, pc}, true); seen {
			return
		}
	}
	lane := report.NoLane
	if lanes != 0 {
		lane = wave.FirstLane(lanes)
	}
	place := spaces[l.space]
	finding := &report.Finding{
		Kind: report.Unwritten, Summary: fmt.Sprintf(f.summary, place.name), Advice: place.advice,
		Memory: report.Memory{Space: place.space, Address: l.address, Region: l.region},
	}
	if use != o.site {
		finding.Events = append(finding.Events, w.Group.Event("first use of the value", use, w.Group.ID, w.Index, lane))
	}
	finding.Events = append(finding.Events, w.Event(f.event, o.site, lane))
	if l.site != o.site {
		finding.Events = append(finding.Events, w.Group.Event("load of the unwritten bytes", l.site, w.Group.ID, int(l.wave), int(l.lane)))
	}
	o.check.sieve.hold(finding, w.Group.Launch)
}
