package launch

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// Code is a loaded code object. Each block is decoded when a wave first reaches it.
type Code struct {
	gpu     *gpu.GPU
	err     error
	object  *report.Object
	checks  []check.Check
	base    uint64
	image   []byte
	blocks  []atomic.Pointer[block] // one for each dword
	indexed sync.Map                // indexedKey to *block
	// wide is the same code as kernels with 64 lanes decode it.
	wide func() *Code
}

// NewCode prepares a relocated code object, already mapped at base, for running.
func NewCode(processor string, base uint64, image []byte, object *report.Object, checks []check.Check) *Code {
	as := func(g *gpu.GPU) *Code {
		return &Code{gpu: g, object: object, checks: checks, base: base, image: image, blocks: make([]atomic.Pointer[block], len(image)/4)}
	}
	c := as(gpu.Find(processor))
	if c.gpu == nil {
		c.err = fmt.Errorf("the emulator runs %s, not %s", gpu.Names(), processor)
	}
	c.wide = sync.OnceValue(func() *Code { return as(c.gpu.Wide) })
	return c
}

// Object is what reports know of the code.
func (c *Code) Object() *report.Object { return c.object }

// Decode takes an address in the code object.
func (c *Code) Decode(pc uint64) (*isa.Inst, error) { return c.decode(c.base + pc) }

func (c *Code) decode(pc uint64) (*isa.Inst, error) {
	if offset := pc - c.base; offset/4 < uint64(len(c.blocks)) && offset%4 == 0 {
		return isa.Decode(c.gpu, c.image[offset:])
	}
	return nil, fmt.Errorf("jump to %#x, which is no instruction of the kernel's code object", pc)
}

func (c *Code) stepsAt(pc uint64) (steps []step, err error) {
	in, err := c.decode(pc)
	if err != nil {
		return nil, err
	}
	for _, part := range in.Parts() {
		s, known := bind(part)
		if s.pc = pc; !known {
			return nil, fmt.Errorf("the emulator does not know the instruction %s, or not with these operands", part.Mnemonic())
		}
		steps = append(steps, s)
	}
	return steps, nil
}
