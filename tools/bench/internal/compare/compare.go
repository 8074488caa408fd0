// Package compare pairs our kernels with upstream's builds of them.
package compare

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/attention/kernelname"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// Build is what one compile made of a kernel.
type Build struct {
	CodeBytes    int    `json:"code_bytes"`
	CodeSHA256   string `json:"code_sha256"`
	VGPRs        uint32 `json:"vgprs"`
	AGPRs        uint32 `json:"agprs"`
	SGPRs        uint32 `json:"sgprs"`
	VGPRSpills   uint32 `json:"vgpr_spills"`
	SGPRSpills   uint32 `json:"sgpr_spills"`
	ScratchBytes uint32 `json:"scratch_bytes"`
}

// Kernel is one symbol for one architecture. A side that does not build it is nil.
type Kernel struct {
	Architecture string `json:"architecture"`
	Name         string `json:"name"`
	Symbol       string `json:"symbol"`
	// Instance is upstream's file.
	Instance   string `json:"instance"`
	SameCode   bool   `json:"same_code"`
	SpillsMore bool   `json:"spills_more"`
	Ours       *Build `json:"ours"`
	Upstream   *Build `json:"upstream"`
}

// Batch gathers the kernels of one batch. The zero value is empty.
type Batch struct {
	Kernels []*Kernel
	byName  map[[2]string]*Kernel
}

// AddOurs reads one of our code objects.
func (b *Batch) AddOurs(path string) error {
	return b.read(path, func(k *Kernel, build *Build) { k.Ours = build })
}

// AddUpstream reads upstream's object of an instance.
func (b *Batch) AddUpstream(path, instance string) error {
	return b.read(path, func(k *Kernel, build *Build) { k.Upstream, k.Instance = build, instance })
}

func (b *Batch) read(path string, set func(*Kernel, *Build)) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	found := 0
	err = codeobject.Walk(data, func(entry codeobject.Entry) error {
		if entry.Object == nil {
			return nil
		}
		code, err := entry.Object.MachineCode()
		if err != nil {
			return err
		}
		for _, compiled := range entry.Object.Kernels {
			found++
			k := b.kernel(entry.Target.String(), compiled.Name)
			set(k, &Build{
				CodeBytes: len(code[compiled.Name]), CodeSHA256: fmt.Sprintf("%x", sha256.Sum256(code[compiled.Name])),
				VGPRs: compiled.VGPRs, AGPRs: compiled.AGPRs, SGPRs: compiled.SGPRs,
				VGPRSpills: compiled.VGPRSpills, SGPRSpills: compiled.SGPRSpills, ScratchBytes: compiled.ScratchSize,
			})
			k.judge()
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if found == 0 {
		return fmt.Errorf("%s holds no kernel", path)
	}
	return nil
}

func (b *Batch) kernel(architecture, symbol string) *Kernel {
	if b.byName == nil {
		b.byName = map[[2]string]*Kernel{}
	}
	name, readable := [2]string{architecture, symbol}, kernelname.Readable(symbol)
	// Those that gather their keys have symbols of ours. In one batch, the traits tell all of this kind apart.
	if strings.HasPrefix(readable, "FwdSplitKV ") {
		name[1] = readable
	}
	if b.byName[name] == nil {
		b.byName[name] = &Kernel{Architecture: architecture, Name: readable, Symbol: symbol}
		b.Kernels = append(b.Kernels, b.byName[name])
	}
	return b.byName[name]
}

func (k *Kernel) judge() {
	if k.Ours != nil && k.Upstream != nil {
		k.SameCode = k.Ours.CodeSHA256 == k.Upstream.CodeSHA256
		k.SpillsMore = k.Ours.VGPRSpills > k.Upstream.VGPRSpills || k.Ours.SGPRSpills > k.Upstream.SGPRSpills
	}
}

// Counts sums up kernels.
type Counts struct {
	// Compared kernels are those that both sides build.
	Compared   int `json:"compared"`
	SameCode   int `json:"same_code"`
	SpillsMore int `json:"spills_more"`
	// LeftOut kernels are only upstream's, and Unmatched ones only ours.
	LeftOut   int `json:"left_out"`
	Unmatched int `json:"unmatched"`
}

// Add counts the kernels.
func (c *Counts) Add(kernels []*Kernel) {
	for _, k := range kernels {
		switch {
		case k.Ours == nil:
			c.LeftOut++
		case k.Upstream == nil:
			c.Unmatched++
		default:
			c.Compared++
		}
		if k.SameCode {
			c.SameCode++
		}
		if k.SpillsMore {
			c.SpillsMore++
		}
	}
}
