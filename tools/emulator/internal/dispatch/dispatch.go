// Package dispatch runs kernels: it sets up waves as the hardware does, and runs workgroups on all
// cores.
package dispatch

import (
	"errors"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/memory"
)

// Launch is one run of a kernel.
type Launch struct {
	Memory         *memory.Space
	Code           *Code
	KernelName     string
	Descriptor     uint64 // address of the kernel's .kd symbol
	Kernarg        uint64 // address of the arguments, hidden ones included
	DispatchPacket uint64 // address of the HSA packet
	Workgroups     [3]uint32
	WorkgroupSize  [3]uint32
	DynamicLDS     uint32
	DynamicStack   bool
	Budget         uint64 // instructions for each wave; 0 means DefaultBudget
}

// Stats counts what a launch ran. An instruction counts once for each wave.
type Stats struct {
	Instructions, MFMA, Waves uint64
}

// Code is a loaded code object.
type Code struct{}

// NewCode prepares a relocated code object, already mapped at base, for running.
func NewCode(processor string, base uint64, image []byte) *Code { return &Code{} }

// Run runs a kernel to its end. A kernel's own fault is a *Fault.
func Run(launch Launch) (Stats, error) { return Stats{}, errors.New("the dispatcher is not written yet") }
