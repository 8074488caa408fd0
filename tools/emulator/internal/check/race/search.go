package race

import (
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/footprint"
)

// covered is the ticks up to which a wave's accesses are known to have happened.
type covered struct{ writes, reads, atomics, exactly uint32 }

func (c *covered) all(tick uint32) {
	*c = covered{max(c.writes, tick), max(c.reads, tick), max(c.atomics, tick), c.exactly}
}

func (c *covered) has(e *footprint.Accessor) bool {
	switch e.Class {
	case footprint.Write, footprint.Silent:
		return e.Tick <= c.writes || e.Tick == c.exactly
	case footprint.Read, footprint.Seed:
		return e.Tick <= c.reads
	}
	return e.Tick <= c.atomics
}

// lead is a part of what a wave knows that is still to be looked at.
type lead struct {
	known   *footprint.Known
	release *footprint.Release
	// The workgroup that acquired it, from 1, unless that is the wave's own.
	through     uint32
	invalidated bool
	// isRest says that the release comes before one that has been followed.
	isRest bool
}

// search unfolds what a wave has acquired, only as far as questions need. Vector clocks would cost each
// atomic a tick for every workgroup, and most atomics order nothing.
type search struct {
	open    []lead
	visited map[lead]bool
	found   map[uint32][]covered // by workgroup and wave
}

// knows tells whether an access is ordered before the wave's next one by what the wave has acquired.
func (o *observer) knows(t *thread, e *footprint.Accessor) bool {
	if t.known == nil {
		return false
	}
	if t.search == nil {
		t.search = &search{[]lead{{known: t.known}}, map[lead]bool{}, map[uint32][]covered{}}
	}
	s := t.search
	for !s.has(e) {
		if len(s.open) == 0 {
			return false
		}
		next := s.open[len(s.open)-1]
		if r := next.release; r != nil && r.Earlier != nil && !next.isRest && r.Workgroup != e.Workgroup {
			if next.release = o.latestBy(e.Workgroup, r); next.release != nil {
				if o.cover(s, next); s.has(e) {
					return true
				}
			}
			next.release = r
		}
		if s.open = s.open[:len(s.open)-1]; !s.visited[next] && (next.known != nil || next.release != nil) {
			s.visited[next] = true
			o.follow(s, next)
		}
	}
	return true
}

func (s *search) has(e *footprint.Accessor) bool {
	waves := s.found[e.Workgroup]
	return int(e.Wave) < len(waves) && waves[e.Wave].has(e)
}

// census indexes the releases that many workgroups have acquired, as at a grid's barrier. Otherwise each
// wave would walk through the arrivals of all workgroups.
type census struct {
	mutex  sync.Mutex
	of     *footprint.Release
	latest map[uint32]*footprint.Release // by workgroup
	// The last other release that was asked about, and by which workgroup.
	candidate *footprint.Release
	asker     uint32
}

// latestBy returns a workgroup's last release up to a given one, or nil if that is not worth looking up.
func (o *observer) latestBy(workgroup uint32, last *footprint.Release) *footprint.Release {
	c := &o.census
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.of != last {
		if c.candidate != last || c.asker == o.workgroup {
			c.candidate, c.asker = last, o.workgroup
			return nil
		}
		grid := o.Launch.Workgroups
		c.of, c.latest = last, map[uint32]*footprint.Release{}
		for r := last; r != nil && len(c.latest) < int(grid[0])*int(grid[1])*int(grid[2]); r = r.Earlier {
			if c.latest[r.Workgroup] == nil {
				c.latest[r.Workgroup] = r
			}
		}
	}
	return c.latest[workgroup]
}

func (o *observer) follow(s *search, from lead) {
	if k := from.known; k != nil {
		next := lead{through: from.through, invalidated: from.invalidated || k.Invalidated}
		rest, other := next, next
		rest.known, other.known, next.release = k.Rest, k.Other, k.Release
		s.open = append(s.open, rest, other, next)
		return
	}
	o.cover(s, from)
	r := from.release
	earlier := lead{release: r.Earlier, invalidated: from.invalidated, isRest: true}
	if r.Workgroup+1 == from.through { // beyond other workgroups' releases, one walk serves all who acquired them
		earlier.through = from.through
	}
	s.open = append(s.open, lead{known: r.Epoch.Known, through: r.Workgroup + 1, invalidated: from.invalidated}, earlier)
}

// cover adds what came before a release in its own workgroup.
func (o *observer) cover(s *search, from lead) {
	r, epoch := from.release, from.release.Epoch
	waves := s.found[r.Workgroup]
	if count := max(len(epoch.Barrier), len(epoch.Fenced), int(r.Wave)+1); len(waves) < count {
		waves = append(waves, make([]covered, count-len(waves))...)
		s.found[r.Workgroup] = waves
	}
	for i, tick := range epoch.Fenced {
		waves[i].all(tick)
	}
	// The waves of a workgroup share their caches. For others, a release with no fence shows only as a
	// wait, and counts if the reader has had a fence.
	near := r.Workgroup == o.workgroup || r.Workgroup+1 == from.through
	cover := func(c *covered, issued, complete uint32) {
		switch c.atomics = max(c.atomics, issued); {
		case near:
			c.all(issued)
		case from.invalidated && o.Launch.GPU.ScopedCaches: // a plain store stays in its die's cache
			c.reads = max(c.reads, complete)
		case from.invalidated:
			c.all(complete)
		}
	}
	for i, tick := range epoch.Barrier {
		cover(&waves[i], tick, tick)
	}
	own := &waves[r.Wave]
	cover(own, r.Tick, r.Tick-uint32(r.Pending))
	own.exactly = max(own.exactly, r.Tick)
}
