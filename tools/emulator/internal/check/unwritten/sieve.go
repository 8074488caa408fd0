package unwritten

import (
	"slices"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// patience is how many more launches may end before a finding in device memory waits no longer.
const patience = 1000

// Sieve is the sink of all checks. A load that races with its write may come first, and then finds
// unwritten bytes. That is one bug, so this check's findings wait until a race has had time to show.
type Sieve struct {
	Next report.Sink

	mutex   sync.Mutex
	racing  map[race]bool
	waiting []held
	ended   int // launches
}

// race is a kernel and the memory in which it races. One report stands for many loads, and that of a
// missing synchronisation for all regions.
type race struct {
	kernel *report.Kernel
	space  report.Space
	region *space.Region
}

type held struct {
	*report.Finding
	launch *check.Launch
	due    int
}

// Report passes on another check's finding.
func (s *Sieve) Report(f *report.Finding) {
	s.mutex.Lock()
	if s.racing == nil {
		s.racing = map[race]bool{}
	}
	for _, e := range f.Events {
		switch f.Kind {
		case report.LDSRace, report.MemoryRace:
			s.racing[race{e.Kernel, f.Memory.Space, f.Memory.Region}] = true
		case report.Sync:
			s.racing[race{e.Kernel, report.InDevice, nil}] = true
		}
	}
	s.mutex.Unlock()
	s.Next.Report(f)
}

func (s *Sieve) hold(f *report.Finding, launch *check.Launch) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.waiting = append(s.waiting, held{f, launch, s.ended + patience})
}

// end releases what no other stream can explain.
func (s *Sieve) end(launch *check.Launch) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.ended++
	s.release(func(h held) bool { return h.launch == launch && h.Memory.Space != report.InDevice || s.ended > h.due })
}

// Conclude releases all findings that still wait.
func (s *Sieve) Conclude() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.release(func(held) bool { return true })
}

func (s *Sieve) release(isDue func(held) bool) {
	s.waiting = slices.DeleteFunc(s.waiting, func(h held) bool {
		if kernel, in := h.launch.Kernel, h.Memory; s.racing[race{kernel, in.Space, in.Region}] || s.racing[race{kernel, in.Space, nil}] {
			return true
		}
		due := isDue(h)
		if due {
			s.Next.Report(h.Finding)
		}
		return due
	})
}
