package unwritten

import (
	"math/bits"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
)

// trail says how unknown bits came about.
type trail struct {
	load *load
	use  *check.Site // the first instruction that computed with them, if any has
}

func (t trail) isLike(other trail) bool {
	return t.load.site == other.load.site && (t.use == nil) == (other.use == nil)
}

// origin holds the trails of a register's lanes. It has room for two, so that what a kernel is about
// to discard in some lanes is not blamed for a bug in others.
type origin struct {
	trail
	other      trail
	otherLanes uint64
}

func (from *origin) of(lane int) trail {
	if from.otherLanes>>lane&1 != 0 {
		return from.other
	}
	return from.trail
}

// usedAt is the origin of what an instruction computes.
func (from origin) usedAt(s *check.Site) origin {
	if from.use == nil {
		from.use = s
	}
	if from.other.use == nil {
		from.other.use = s
	}
	return from
}

// choice gathers the unknown lanes of some sources, and their origin.
type choice struct {
	origin
	lanes uint64
}

func (c *choice) offer(lanes uint64, from *origin) {
	if own := lanes &^ from.otherLanes; own != 0 {
		c.add(own, from.trail)
	}
	if own := lanes & from.otherLanes; own != 0 {
		c.add(own, from.other)
	}
}

// add leaves a lane its first trail, unless only the new one has been computed with. Of too many
// trails the lowest lanes' stay, since what kernels discard is mostly in the last ones.
func (c *choice) add(lanes uint64, t trail) {
	claimed := lanes &^ c.lanes
	if c.lanes |= lanes; c.use == nil && t.use != nil {
		claimed = lanes
	}
	switch {
	case t.load == nil:
	case c.load == nil:
		c.trail = t
	case claimed == 0 || t.isLike(c.trail):
	case c.otherLanes != 0 && t.isLike(c.other):
		c.otherLanes |= claimed
	case bits.TrailingZeros64(claimed) < bits.TrailingZeros64(c.otherLanes):
		c.other, c.otherLanes = t, claimed
	}
}
