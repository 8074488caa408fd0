package hazard

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"

// window is the time after an instruction in which one rule can be broken.
type window struct {
	*rule
	opener    instruction
	site      *check.Site // the opener's
	registers span
	elapsed   int // wait states
	age       int // in instructions
	// unit is that of the last MFMA since the opener, and unitFree the time at which it can start another.
	unit     class
	unitFree int
}

// breach is an instruction that has come too early.
type breach struct {
	window
	common span
	needed int
}

// open adds the windows of an instruction.
func open(windows []window, in instruction, site *check.Site) []window {
	for _, r := range in.starts {
		for _, registers := range r.first.places(in) {
			if !registers.isEmpty() {
				windows = append(windows, window{rule: r, opener: in, site: site, registers: registers})
			}
		}
	}
	return windows
}

// pass lets an instruction run. It tells of each window that the instruction breaches, and returns
// those that stay open, in the same memory.
func pass(windows []window, in instruction, breached func(breach)) []window {
	if len(windows) == 0 {
		return windows
	}
	still, written := windows[:0], results(in)
	for i := range windows {
		w := &windows[i]
		if in.is(w.unit) {
			w.elapsed = max(w.elapsed, w.unitFree)
		}
		if in.is(w.second.class) {
			if common := w.registers.meet(w.second.places(in)); !common.isEmpty() {
				if needed := w.needs(in); w.elapsed < needed {
					breached(breach{*w, common, needed})
					continue
				}
			}
		}
		if in.is(mfma) {
			w.occupyUnit(in)
		}
		// What reads a register after another write depends on that one. LLVM looks only at the last MFMA.
		if replaced := w.registers.meet(written); !replaced.isEmpty() {
			w.registers = w.registers.without(replaced).when(!in.is(mfma))
		}
		if w.age++; w.counts != nil {
			w.elapsed += w.counts(in)
		} else {
			w.elapsed += in.states()
		}
		if w.elapsed < w.waits && w.age < longestWait && !w.registers.isEmpty() {
			still = append(still, *w)
		}
	}
	return still
}

// occupyUnit is for an MFMA between the two instructions. It stalls while its unit is busy, and Tensile's
// kernels count that time as wait states.
func (w *window) occupyUnit(in instruction) {
	if w.opener.is(in.class & mfma) {
		w.elapsed = max(w.elapsed, w.opener.passes-1)
	}
	w.unit, w.unitFree = in.class&mfma, w.elapsed+in.passes
}

func (w *window) needs(second instruction) int {
	if w.exactly != nil {
		return w.exactly(w.opener, second)
	}
	return w.waits
}
