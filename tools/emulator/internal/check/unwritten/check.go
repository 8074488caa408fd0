// Package unwritten finds uses of memory that nothing wrote.
//
// Memory knows which of its bytes have been written. A wave runs untraced until a load brings it
// others. From then on each register has a shadow that says which of its bits are unknown, and which
// of those were computed rather than copied, until no register has any.
package unwritten

import (
	"sync"
	"sync/atomic"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

var slot = check.NewSlot()

// Check is the check.
type Check struct {
	sieve     *Sieve
	reported  sync.Map // of cause
	observers sync.Pool
}

// New returns a check that needs Space.RecordsWrites.
func New(sieve *Sieve) *Check { return &Check{sieve: sieve} }

// note holds a site's rule, which is made only once a traced wave gets there.
type note struct {
	atomic.Pointer[rule]
	code check.Code
}

// Prepare implements check.Check.
func (c *Check) Prepare(b *check.Block) {
	notes := make([]note, len(b.Sites))
	for i, s := range b.Sites {
		notes[i].code, s.Notes[slot] = b.Code, &notes[i]
	}
}

// Start implements check.Check.
func (c *Check) Start(l *check.Launch) check.Watch { return watch{c, l} }

type watch struct {
	*Check
	launch *check.Launch
}

func (w watch) End() { w.sieve.end(w.launch) }

func (w watch) Observer() (check.Observer, check.Events) {
	o, _ := w.observers.Get().(*observer)
	if o == nil {
		o = &observer{check: w.Check, bench: new(wave.Wave)}
	}
	return o, check.OnStep | check.OnAccess
}

type observer struct {
	check.Idle
	check *Check
	waves []*state
	lds   lds

	// The instruction at hand.
	w    *check.Wave
	site *check.Site
	*state

	// Temporaries.
	bench   *wave.Wave // runs instructions on trial
	results [4]shadow
	temp    planes
	product product
}

func (o *observer) StartWorkgroup(g *check.Workgroup) {
	for len(o.waves) < len(g.Waves) {
		o.waves = append(o.waves, new(state))
	}
	for _, s := range o.waves[:len(g.Waves)] {
		s.reset()
	}
	o.lds.reset(len(g.Waves[0].LDS))
}

func (o *observer) Close() { o.check.observers.Put(o) }

func (o *observer) Slot() check.Slot { return slot }

func (o *observer) Step(w *check.Wave, s *check.Site) {
	own := o.waves[w.Index]
	if len(own.doubts) > 0 {
		o.begin(w, s)
		o.rejoin()
	}
	if r := o.ruleOf(s); r.apply != nil && own.meets(r.registers) {
		o.begin(w, s)
		r.apply(o)
		o.finish()
	}
}

func (o *observer) ruleOf(s *check.Site) *rule {
	n := s.Notes[slot].(*note)
	r := n.Load()
	if r == nil {
		r = newRule(n.code, s, o.bench)
		n.Store(r)
	}
	return r
}

func (o *observer) begin(w *check.Wave, s *check.Site) { o.w, o.site, o.state = w, s, o.waves[w.Index] }

func (o *observer) finish() {
	if o.w.Traced &^= slot.Bit(); o.count > 0 || len(o.doubts) > 0 {
		o.w.Traced |= slot.Bit()
	}
}
