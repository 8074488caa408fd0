package footprint

// Clock has a tick for each wave of a workgroup. It does not change once it is shared, and nil is all zeros.
type Clock []uint32

// Epoch is what a wave is ordered after, between two of its barriers, fences or acquisitions.
type Epoch struct {
	// Barrier is the workgroup's accesses before its latest barrier, and Fenced those that a fence has covered.
	Barrier, Fenced Clock
	Known           *Known
}

// Release is a write through which a wave may hand its past to those who read it.
type Release struct {
	Accessor
	// Earlier is the one before it on an address that is updated atomically.
	Earlier *Release
	// Position counts the address's releases, and Round those of the workgroup. Polled is the last
	// position that the workgroup had polled.
	Position, Round, Polled uint32
}

// Known is what a wave has acquired: a release with all earlier ones, and what two others know.
type Known struct {
	Release     *Release
	Rest, Other *Known
	// Invalidated says that a fence has since emptied the wave's caches.
	Invalidated bool
}
