// Package report turns what the checks find into what users read.
package report

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
)

// Kind names a check, as users do to turn it off or to suppress a finding.
type Kind string

// The kinds.
const (
	LDSRace    Kind = "lds_race"
	MemoryRace Kind = "memory_race"
	Sync       Kind = "sync"
	Unwritten  Kind = "unwritten"
	Barrier    Kind = "barrier"
	Wait       Kind = "wait"
	Hazard     Kind = "hazard"
	Leak       Kind = "leak"
)

// Object is a code object, as far as reports need it.
type Object struct {
	// File is the ELF file, with any debugging information.
	File []byte
}

// Kernel is a kernel of a code object.
type Kernel struct {
	Name   string // mangled
	Object *Object
}

// NoLane stands for the lane of what a whole wave does.
const NoLane = -1

// Event is something that a kernel or the host did.
type Event struct {
	// What is a few words, such as "write of 4 bytes".
	What string

	Kernel      *Kernel // nil for the host
	PC          uint64  // in the code object, as llvm-objdump shows it
	Instruction string
	Workgroup   [3]uint32
	Wave, Lane  int
	// Callers holds the return addresses of the wave's calls, the innermost first, if they are known.
	Callers []uint64

	// HostStack holds return addresses in the program, the innermost first: where the host did it,
	// or where it launched the kernel.
	HostStack []uint64
}

// Space is a kind of memory.
type Space uint8

// The spaces.
const (
	Nowhere Space = iota
	InDevice
	InLDS
	InScratch
)

// Memory is the place that a finding is about.
type Memory struct {
	Space   Space
	Address uint64
	Region  *space.Region // for InDevice
}

// Finding is one bug.
type Finding struct {
	Kind Kind
	// Summary says what is wrong, and Advice how to mend it. Each is a sentence.
	Summary, Advice string
	// Events has the one at which the bug showed first, and then those that it is about.
	Events []Event
	Memory Memory
}

// Sink takes findings from any goroutine. It drops those that repeat an earlier one, but a check
// should not build a finding again for the same instructions.
type Sink interface {
	Report(f *Finding)
}
