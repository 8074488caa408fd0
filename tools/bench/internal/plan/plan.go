// Package plan knows the commands that build an attention library: Bazel's own, and upstream's.
package plan

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/bench/internal/replay"
)

// Those of tools/bench/plan.bzl and of //tools/attention/fmha's index.
const planVersion, indexVersion = 1, 2

// Plan is what tools/bench/plan.bzl writes for one library.
type Plan struct {
	Label   string            `json:"label"`
	Archs   []string          `json:"archs"`
	GPUs    string            `json:"gpus"` // Their family.
	Batches map[string]*Batch `json:"batches"`
	// Library is the path of the linked library.
	Library string `json:"library"`

	Actions     []*command `json:"actions"`
	Upstream    command    `json:"upstream"`
	SourceSets  [][]string `json:"source_sets"`
	Index       string     `json:"index"`
	InstanceDir string     `json:"instance_dir"`

	// Locate returns the absolute path of a source, or of a file that Bazel has built.
	Locate    func(path string) string `json:"-"`
	producers map[string]*replay.Action
}

// Batch names a batch's final outputs, and the files of CK's generator that it stands for.
type Batch struct {
	CodeObjects []string `json:"code_objects"`
	HostObject  string   `json:"host_object"`
	Instances   []string `json:"-"`
}

type command struct {
	replay.Action
	SourceSet int `json:"source_set"`
}

// Read reads a plan, and the index that it names.
func Read(planPath string, locate func(string) string) (*Plan, error) {
	p := &Plan{Locate: locate, producers: map[string]*replay.Action{}}
	if err := readJSON(locate(planPath), planVersion, p); err != nil {
		return nil, err
	}
	p.Upstream.Sources = p.SourceSets[p.Upstream.SourceSet]
	for _, c := range p.Actions {
		if len(c.Argv) == 0 {
			return nil, fmt.Errorf("%s %s has no command line, so it cannot be replayed", c.Mnemonic, c.ID())
		}
		c.Sources = p.SourceSets[c.SourceSet]
		// Bazel does not say which arguments go in a file. rules/private/hip/compile.bzl puts all of clang's in one.
		c.ParameterFile = slices.Contains([]string{"clang", "clang++"}, path.Base(c.Argv[0]))
		for _, output := range c.Outputs {
			p.producers[output] = &c.Action
		}
	}
	var index struct {
		Batches map[string]struct{ Replaces []string }
	}
	if err := readJSON(locate(p.Index), indexVersion, &index); err != nil {
		return nil, err
	}
	for key, batch := range p.Batches {
		if batch.Instances = index.Batches[p.GPUs+"/"+key].Replaces; len(batch.Instances) == 0 {
			return nil, fmt.Errorf("%s lists no instance of %s", p.Index, key)
		}
		for _, output := range batch.outputs() {
			if p.producers[output] == nil {
				return nil, fmt.Errorf("%s is not linked from %s, or no Hip action leads to that file", p.Label, output)
			}
		}
	}
	return p, nil
}

func readJSON(file string, version int, value any) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var header struct{ Version int }
	if err = json.Unmarshal(data, &header); err == nil && header.Version != version {
		return fmt.Errorf("%s has version %d, not %d; run the benchmark of the same checkout", file, header.Version, version)
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func (b *Batch) outputs() []string {
	return append(slices.Clone(b.CodeObjects), b.HostObject)
}

// UpstreamAction compiles one file of CK's generator as flash-attention's setup.py does, to NAME.o.
func (p *Plan) UpstreamAction(instance string, archs []string, name string) *replay.Action {
	source, output := path.Join(p.InstanceDir, instance+".cpp"), "upstream/"+name+".o"
	a := p.Upstream.Action
	a.Mnemonic, a.Generated, a.Outputs, a.Argv = "Upstream", []string{source}, []string{output}, slices.Clone(a.Argv)
	for _, arch := range archs {
		a.Argv = append(a.Argv, "--offload-arch="+arch)
	}
	a.Argv = append(a.Argv, "-c", source, "-o", output)
	return &a
}

// IsCharged is false for the build's own Go programs, which are replayed only for their outputs.
func IsCharged(a *replay.Action) bool {
	return strings.HasPrefix(a.Mnemonic, "Hip") || !slices.Contains(a.Generated, a.Argv[0])
}
