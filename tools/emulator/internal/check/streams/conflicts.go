package streams

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

type conflicts struct {
	candidates map[[2]place]*candidate
	reported   map[[2]place]bool
	// mended has, for two streams, the op of the second that a reported wait is missing before.
	mended map[[2]*stream]uint64
}

// place is where the program queues some work.
type place struct {
	stack  string
	kernel *report.Kernel
}

func (w *work) place() place {
	p := place{stack: unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(w.op.stack))), 8*len(w.op.stack))}
	if w.launch != nil {
		p.kernel = w.launch.Kernel
	}
	return p
}

// side is one of two accesses that conflict.
type side struct {
	*work
	kind  kind
	event report.Event
}

// candidate is a conflict that a flag may yet turn out to order.
type candidate struct {
	earlier, later side
	memory         report.Memory
}

// signals tells whether one touch may be setting a flag for which the other waits.
func (t *touch) signals(other *touch) bool {
	return (other.kind == look || other.kind == probe) && t.kind.changes() && (t.kind != write || t.unmarked)
}

func (t *touch) isPlain() bool { return t.kind == read || t.kind == write }

func (c *Check) compare(page uint64, t, old *touch) {
	if !t.kind.changes() && !old.kind.changes() || ordered(t.op, old.op) {
		return
	}
	offset, found := t.overlap(old)
	switch w := t.work; {
	case !found:
	case t.signals(old) || old.signals(t):
		if w.flags == nil {
			w.flags = map[[2]*op]bool{}
		}
		if t.signals(old) {
			w.flags[[2]*op{t.op, old.op}] = true
		}
		if old.signals(t) {
			w.flags[[2]*op{old.op, t.op}] = true
		}
	case t.isPlain() || old.isPlain():
		if t.op.serial < old.op.serial {
			t, old = old, t
		}
		key := [2]place{old.place(), t.place()}
		// Which of the two has ended first must not change the report.
		if known := c.candidates[key]; known == nil || cmp.Or(
			cmp.Compare(t.op.serial, known.later.op.serial), cmp.Compare(t.kind, known.later.kind), cmp.Compare(known.earlier.kind, old.kind),
		) < 0 {
			c.candidates[key] = &candidate{old.side(offset), t.side(offset), c.memoryAt(page + offset)}
		}
	}
}

func (c *Check) memoryAt(address uint64) report.Memory {
	return report.Memory{Space: report.InDevice, Address: address, Region: c.Space.Find(address, 1)}
}

var verbs = [kinds]string{read: "read", look: "read", write: "write", flag: "write", update: "atomic update", probe: "atomic update"}

func (t *touch) side(offset uint64) side {
	s := side{t.work, t.kind, report.Event{What: verbs[t.kind] + " by " + t.op.name}}
	if t.launch != nil {
		a := (*t.accessors)[slices.IndexFunc(*t.accessors, func(a accessor) bool {
			return a.lines>>(offset/lineSize)&(a.mask>>(offset%lineSize))&1 != 0
		})]
		lane := (&footprint.Accessor{Origin: a.origin, Size: a.size}).Lane(int(offset))
		if a.site.Inst.Family == isa.SMEM {
			lane = report.NoLane
		}
		what := fmt.Sprintf("%s of %d bytes", verbs[t.kind], a.size)
		if a.size == 1 {
			what = verbs[t.kind] + " of 1 byte"
		}
		s.event = t.launch.Event(what, a.site, check.Coordinates(uint64(a.workgroup), t.launch.Workgroups), int(a.wave), lane)
	}
	s.event.What, s.event.HostStack = s.event.What+" on "+t.op.stream.String(), t.op.stack
	return s
}

func (s *stream) String() string {
	name := fmt.Sprintf("stream %#x", s.address)
	switch {
	case s.address == 0:
		name = "the null stream"
	case s.address%2 != 0:
		name = "a thread's own stream"
	case s.nonBlocking:
		name = "the non-blocking " + name
	}
	if s.device != 0 {
		name += fmt.Sprint(" of device ", s.device)
	}
	return name
}

// reportCandidates gives one report for each missing wait, though that leaves much work unordered.
func (c *Check) reportCandidates() {
	if len(c.candidates) == 0 {
		return
	}
	for _, each := range slices.SortedFunc(maps.Values(c.candidates), func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.later.op.serial, b.later.op.serial), cmp.Compare(b.earlier.op.serial, a.earlier.op.serial))
	}) {
		earlier, later := each.earlier, each.later
		streams := [2]*stream{earlier.op.stream, later.op.stream}
		if wait := c.mended[streams]; ordered(earlier.op, later.op) || earlier.op.serial < wait && wait <= later.op.serial {
			continue
		}
		c.mended[streams] = later.op.serial
		key := [2]place{earlier.place(), later.place()}
		if c.reported[key] || c.reported[[2]place{key[1], key[0]}] {
			continue
		}
		c.reported[key] = true
		f := &report.Finding{
			Kind: report.Sync, Events: []report.Event{later.event, earlier.event}, Memory: each.memory,
			Summary: fmt.Sprintf("Two streams reach the same bytes, and nothing orders the %s and the %s.", verbs[earlier.kind], verbs[later.kind]),
			Advice:  "Record an event after the one and have the other's stream wait for it with hipStreamWaitEvent, or put both on one stream.",
		}
		if verbs[earlier.kind] == verbs[later.kind] {
			f.Summary = "Two streams write to the same bytes, and nothing orders them."
		}
		if earlier.op.stream.address == 0 && earlier.launch == nil {
			f.Advice += " hipMemset, and hipMemcpy within a device, return before they are done."
		}
		c.Sink.Report(f)
	}
	clear(c.candidates)
}
