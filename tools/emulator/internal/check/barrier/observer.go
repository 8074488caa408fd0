package barrier

import (
	"math/bits"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// waveSet has a bit for each wave of a workgroup.
type waveSet uint64

// passage is a barrier, and a thread that has passed it.
type passage struct {
	place
	by thread
	// previous is the barrier before it, for a wave that only some lanes of have missed it.
	previous place
}

// miss is lanes of a wave that were masked out at a barrier.
type miss struct {
	passage
	lanes uint64
	// guard is the lines of the barrier's condition, once they have tested that again.
	guard string
}

// comparison is one that lanes have made after they missed a barrier.
type comparison struct {
	place
	lanes uint64
}

// rejoining is a thread that has missed a barrier, and then does what others do after it.
type rejoining struct {
	missed *passage
	at     place
	by     thread
}

// suspicion is a rejoining that may be an early return, unless some lanes of a wave go on to a barrier.
type suspicion struct {
	rejoining
	wave  int
	lanes uint64
}

type waveState struct {
	lanes  uint64 // that hold a thread
	behind uint64 // those that have missed a barrier
	misses []miss // the first of each
	// compared is about this phase, and last is the barrier that began it.
	compared []comparison
	last     *visit
}

// store is what is known of one place where the workgroup stores. A phase lasts from one opening of
// the barrier to the next.
type store struct {
	phase uint64
	// These are about that phase.
	waves  waveSet
	passed struct { // lanes of one wave that have missed no barrier
		wave  int
		lanes uint64
	}
	behind rejoining

	// leaver is a wave that made the store and ended while all others waited, in the phase leftIn.
	leaver int
	leftIn uint64
}

// visit is a barrier, and the waves that have been there.
type visit struct {
	passage
	waves waveSet
	since uint64 // the phase of the first of them
}

type observer struct {
	check.Idle
	check *Check
	group *check.Workgroup
	waves []waveState
	live  waveSet // those at the last opening

	// Phases are counted on through all workgroups, so that nothing needs clearing.
	phase, firstPhase uint64
	stores            table[store]
	barriers          table[visit]
	inPhase           []*store
	visits            []*visit // of this workgroup
	suspicions        []suspicion
}

func (*observer) Slot() check.Slot { return slot }

func (o *observer) Close() {
	const mostKept = 1 << 12
	if len(o.stores.all)+len(o.barriers.all) < mostKept {
		o.check.idle.Put(o)
	}
}

func (o *observer) StartWorkgroup(g *check.Workgroup) {
	o.group, o.live, o.visits, o.suspicions = g, 1<<len(g.Waves)-1, o.visits[:0], o.suspicions[:0]
	o.waves = slices.Grow(o.waves[:0], len(g.Waves))[:len(g.Waves)]
	for i, w := range g.Waves {
		state := &o.waves[i]
		state.lanes, state.behind, state.last = w.Exec(), 0, nil
		state.misses, state.compared = state.misses[:0], state.compared[:0]
	}
	o.startPhase()
	o.firstPhase = o.phase
}

func (o *observer) startPhase() {
	o.phase++
	o.inPhase = o.inPhase[:0]
}

func (o *observer) Step(w *check.Wave, site *check.Site) {
	state := &o.waves[w.Index]
	switch lanes := w.Exec() & state.lanes; {
	case site.Inst.Family < isa.DS:
		state.compare(w, site, lanes&state.behind)
	case lanes != 0 && !isPrivate(w, site.Inst):
		o.store(w, site, state, lanes)
	}
}

func (state *waveState) compare(w *check.Wave, site *check.Site, behind uint64) {
	const most = 32 // a barrier's condition comes soon after lanes are let back in
	key := keyOf(w, site)
	if behind != 0 && len(state.compared) < most && !slices.ContainsFunc(state.compared, func(c comparison) bool { return c.key == key }) {
		state.compared = append(state.compared, comparison{placeOf(w, site), behind})
	}
}

func (o *observer) store(w *check.Wave, site *check.Site, state *waveState, lanes uint64) {
	s := o.stores.at(keyOf(w, site))
	if s.phase != o.phase {
		s.phase, s.waves, s.passed.lanes, s.behind.missed = o.phase, 0, 0, nil
		o.inPhase = append(o.inPhase, s)
	}
	s.waves |= 1 << w.Index
	wasMixed := s.passed.lanes != 0 && s.behind.missed != nil
	if passed := lanes &^ state.behind; passed != 0 && s.passed.lanes == 0 {
		s.passed.wave, s.passed.lanes = w.Index, passed
	}
	if behind := lanes & state.behind; behind != 0 && s.behind.missed == nil {
		s.behind = state.rejoins(w, site, behind)
	}
	if !wasMixed && s.passed.lanes != 0 && s.behind.missed != nil {
		if o.check.isNoReturn(s.behind) {
			o.check.report(o.group, s.behind)
		} else {
			o.suspicions = append(o.suspicions, suspicion{s.behind, s.passed.wave, s.passed.lanes})
		}
	}
	if s.leftIn >= o.firstPhase {
		o.followLeaver(w, site, s.leaver)
		s.leftIn = 0
	}
}

// rejoins takes some lanes that are behind.
func (state *waveState) rejoins(w *check.Wave, site *check.Site, lanes uint64) rejoining {
	first := &state.misses[slices.IndexFunc(state.misses, func(m miss) bool { return m.lanes&lanes != 0 })]
	return rejoining{&first.passage, placeOf(w, site), thread{w.Index, wave.FirstLane(first.lanes & lanes)}}
}

// followLeaver is for a wave that makes a store after a barrier, which another has made before it and
// then ended. That one has jumped over a barrier if it has never been there. It has only finished sooner
// if it has left a loop, or has had barriers of its own.
func (o *observer) followLeaver(w *check.Wave, site *check.Site, leaver int) {
	var missed *passage
	for _, v := range o.visits {
		switch left, stayed := v.waves>>leaver&1 != 0, v.waves>>w.Index&1 != 0; {
		case left && !stayed:
			return
		case stayed && !left && missed == nil && !o.wasAtCopy(leaver, v):
			missed = &v.passage
		}
	}
	r := rejoining{missed, placeOf(w, site), thread{leaver, 0}}
	if missed != nil && o.check.isNoReturn(r) {
		o.check.report(o.group, r)
	}
}

// wasAtCopy tells whether a wave has been at the same barrier in another round of an unrolled loop.
func (o *observer) wasAtCopy(wave int, of *visit) bool {
	lines := o.check.linesOf(of.place)
	return lines != "" && slices.ContainsFunc(o.visits, func(v *visit) bool {
		return v.waves>>wave&1 != 0 && o.check.linesOf(v.place) == lines
	})
}

func (o *observer) Barrier(waiting []*check.Wave) {
	var present waveSet
	var last *visit
	for _, w := range waiting {
		present |= 1 << w.Index
		lanes, state := w.Exec(), &o.waves[w.Index]
		if lanes == 0 { // the compiler has not bothered to jump over it
			continue
		}
		if key := keyOf(w, w.Last); last == nil || last.key != key {
			last = o.visitOf(w, key)
		}
		last.waves |= 1 << w.Index
		if lanes != state.lanes || state.behind != 0 {
			o.passInPart(w, state, last.place)
		}
		state.last = last
	}
	for _, s := range o.suspicions {
		if present>>s.wave&1 != 0 && o.group.Waves[s.wave].Exec()&s.lanes != 0 {
			o.check.report(o.group, s.rejoining)
		}
	}
	if o.live != present {
		for _, s := range o.inPhase {
			if s.waves&present == 0 {
				s.leaver, s.leftIn = bits.TrailingZeros64(uint64(s.waves)), o.phase
			}
		}
	}
	o.live, o.suspicions = present, o.suspicions[:0]
	o.startPhase()
}

func (o *observer) visitOf(w *check.Wave, key uint64) *visit {
	v := o.barriers.at(key)
	if v.since < o.firstPhase {
		if v.site != w.Last {
			v.place = placeOf(w, w.Last)
		}
		v.by, v.waves, v.since = thread{w.Index, wave.FirstLane(w.Exec())}, 0, o.phase
		o.visits = append(o.visits, v)
	}
	return v
}

// passInPart is for a wave at a barrier that some of its lanes miss, or that has some which missed one.
func (o *observer) passInPart(w *check.Wave, state *waveState, here place) {
	if back := w.Exec() & state.behind; back != 0 {
		o.check.report(o.group, state.rejoins(w, w.Last, back))
		state.behind, state.misses = 0, nil
	}
	for i := range state.misses {
		o.followRound(w, &state.misses[i], state.compared, here)
	}
	state.compared = state.compared[:0]
	if missing := state.lanes &^ w.Exec() &^ state.behind; missing != 0 {
		m := miss{passage: passage{place: here, by: thread{w.Index, wave.FirstLane(w.Exec())}}, lanes: missing}
		if state.last != nil {
			m.previous = state.last.place
		}
		state.behind, state.misses = state.behind|missing, append(state.misses, m)
		w.Armed |= slot.Bit()
	}
}

// followRound finds lanes that stay in a loop although they miss its barrier. Lanes that have returned may
// be let in for the rest of their round, so it takes two.
func (o *observer) followRound(w *check.Wave, m *miss, compared []comparison, next place) {
	for _, c := range compared {
		if c.lanes&m.lanes == 0 {
			continue
		}
		if guard := o.check.guardOf(m.place, c.place, next); guard != "" {
			if guard == m.guard {
				o.check.report(o.group, rejoining{&m.passage, c.place, thread{w.Index, wave.FirstLane(c.lanes & m.lanes)}})
			}
			m.guard = guard
			return
		}
	}
}
