package race

import (
	"slices"
	"strings"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
)

var slot = check.NewSlot()

// purpose is what the code at and around a memory instruction shows.
type purpose struct {
	// The counters that it raises.
	vector, stores, lds bool
	// A fence publishes what came before it, and an invalidation lets the wave see what others have published.
	fence, invalidates bool

	// leadsToBarrier is a question that is asked rarely, and is slow to answer.
	leadsToBarrier func() bool

	plainLDS    bool // a load or a store that can only reach LDS, and is no flag
	plainDevice bool // likewise, for device memory
	coherent    bool // it passes the caches, as atomic and volatile accesses do
	polls       bool
	seeds       bool
	swaps       bool // an exchange, with or without a comparison
	compares    bool
	clears      bool // a bitwise and
	adds        bool // with an operand of zero, it changes nothing
	fractions   bool // an update of floating-point numbers is never a flag
}

func purposeAt(s *check.Site) *purpose {
	p, _ := s.Notes[slot].(*purpose)
	return p
}

func containsAny(name string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

func isMemory(in *isa.Inst) bool  { return in.Family == isa.SMEM || in.Family >= isa.DS }
func isLoad(in *isa.Inst) bool    { return isMemory(in) && containsAny(in.Name, "_load", "_read") }
func isStore(in *isa.Inst) bool   { return isMemory(in) && containsAny(in.Name, "_store", "_write") }
func isCompare(in *isa.Inst) bool { return containsAny(in.Name, "cmpswap", "cmpst") }

func purposeOf(code check.Code, s *check.Site) *purpose {
	in := s.Inst
	p := &purpose{
		vector: in.Family > isa.DS, lds: in.Family == isa.DS || in.Family == isa.FLAT,
		swaps: containsAny(in.Name, "swap", "cmpst", "wrxchg"), compares: isCompare(in), clears: containsAny(in.Name, "_and"),
		adds: containsAny(in.Name, "_add", "_or", "_sub"), fractions: containsAny(in.Name, "_f16", "_bf16", "_f32", "_f64"),
	}
	if in.GPU.Generation == gpu.GFX11 && in.IsCacheControl() {
		p.vector = false // no counter waits for it
	}
	p.stores = p.vector && in.VectorCounter() == isa.Stores
	switch {
	case in.GPU.Generation == gpu.GFX12:
		p.coherent, p.fence = in.Scope != isa.ComputeUnit, in.IsCacheControl() && in.Scope >= isa.Device
		p.invalidates = p.fence && strings.HasSuffix(in.Name, "inv")
	case in.GPU.ScopedCaches:
		p.coherent = in.GLC || in.SCC
		p.fence, p.invalidates = in.Name == "buffer_wbl2", in.Name == "buffer_inv"
	default:
		p.coherent = in.GLC && !in.SLC && isLoad(in) // both bits mark a load as non-temporal
		p.invalidates = containsAny(in.Name, "wbinvl1", "invl2", "buffer_gl1_inv")
		p.fence = p.invalidates || in.Name == "buffer_wbl2"
	}
	if in.Dst.Present() {
		count, isMarked := longestToSwap, in.Family == isa.FLAT && isLoad(in) && p.coherent
		if isMarked {
			count = longestUnoptimised
		}
		ahead := following(code, s.PC, count)
		p.polls = polls(code, ahead) || isLoad(in) && isPeeled(code, ahead) || isMarked && mayPollUnoptimised(code, ahead)
		p.seeds = isLoad(in) && leadsToSwap(ahead)
	}
	if p.lds {
		p.leadsToBarrier = sync.OnceValue(func() bool { return leadsToBarrier(code, s.PC) })
	}
	p.plainLDS = in.Family == isa.DS && (isLoad(in) || isStore(in)) && !p.polls && !p.seeds
	p.plainDevice = p.vector && (isLoad(in) || isStore(in)) && !p.polls && !p.seeds && !p.coherent
	return p
}

func (p *purpose) classOf(w *check.Wave, a *access.Access) footprint.Class {
	coherent := p.coherent && a.Space == access.Device // a flat instruction has the bits even for LDS
	switch {
	case a.Kind == access.Store && coherent && a.From != access.NoRegister:
		return footprint.SyncWrite
	case a.Kind == access.Store:
		return footprint.Write
	case a.Kind == access.Update && (p.compares || p.polls || p.adds && addsNothing(w, a)):
		return footprint.Probe
	case a.Kind == access.Update:
		return footprint.Update
	case coherent || p.polls:
		return footprint.SyncRead
	case p.seeds:
		return footprint.Seed
	}
	return footprint.Read
}

func addsNothing(w *check.Wave, a *access.Access) bool {
	return a.To != access.NoRegister && a.Lowest == a.Highest && storedBy(w, a, int(a.Runs()[0].Lane)) == [16]byte{}
}

// conflicts has a bit for each class that must be ordered with a class.
type conflicts [footprint.Classes]uint8

// Where an atomic store is the same instruction as a plain one, a store may be the flag that others look at.
var markedStores, unmarkedStores = conflictsWith(footprint.SyncRead, footprint.Probe), conflictsWith()

func conflictsWith(onlookers ...footprint.Class) *conflicts {
	var table conflicts
	pair := func(a footprint.Class, others ...footprint.Class) {
		for _, b := range others {
			table[a] |= 1 << b
			table[b] |= 1 << a
		}
	}
	pair(footprint.Write, footprint.Read, footprint.Seed, footprint.Silent, footprint.Write, footprint.SyncWrite, footprint.Update)
	pair(footprint.Write, onlookers...)
	pair(footprint.Read, footprint.SyncWrite, footprint.Update, footprint.Probe)
	pair(footprint.Silent, footprint.Update)
	return &table
}
