package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/bench/internal/compare"
	"github.com/rules-rocm/rules_rocm/tools/bench/internal/plan"
	"github.com/rules-rocm/rules_rocm/tools/bench/internal/replay"
)

var errKernels = errors.New("not every kernel spills as little as upstream's")

type sampleChoice struct {
	library string
	seed    uint64
	count   int
	keys    []string
}

func (c sampleChoice) pick(p *plan.Plan) ([]string, error) {
	if len(c.keys) == 0 {
		return p.Sample(c.seed, c.count)
	}
	for _, key := range c.keys {
		if p.Batches[key] == nil {
			return nil, fmt.Errorf("%s has no batch %q. It has:\n  %s", p.Label, key, strings.Join(slices.Sorted(maps.Keys(p.Batches)), "\n  "))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(c.keys))), nil
}

// sampleResult is public as JSON: see docs/reference/formats.md.
type sampleResult struct {
	FormatVersion int     `json:"format_version"`
	Library       string  `json:"library"`
	Seed          *uint64 `json:"seed"`
	Jobs          int     `json:"jobs"`

	CPURatio         float64  `json:"cpu_ratio"`
	UnsharedCPURatio float64  `json:"unshared_cpu_ratio"`
	LibraryCPURatio  *float64 `json:"library_cpu_ratio"`
	Ours             cost     `json:"ours"`
	OursUnshared     cost     `json:"ours_unshared"`
	Upstream         cost     `json:"upstream"`
	ElapsedSeconds   float64  `json:"elapsed_seconds"`

	Kernels compare.Counts `json:"kernels"`
	Batches []*batchResult `json:"batches"`
}

func (s *session) compareSample(ctx context.Context, choice sampleChoice) error {
	p, err := s.plan(ctx, choice.library)
	if err != nil {
		return err
	}
	// Upstream has no kernel with a score modifier.
	maps.DeleteFunc(p.Batches, func(key string, _ *plan.Batch) bool {
		return strings.Contains(key, "_scoremod")
	})
	if len(p.Batches) == 0 {
		return fmt.Errorf("%s has a score_mod, so upstream has none of its kernels; measure it with `cost`", p.Label)
	}
	keys, err := choice.pick(p)
	if err != nil {
		return err
	}
	result := &sampleResult{FormatVersion: formatVersion, Library: p.Label, Jobs: s.jobs}
	if len(choice.keys) == 0 {
		result.Seed = &choice.seed
	}
	// The sides take turns, so that a change in the machine's load falls on both.
	var actions []*replay.Action
	for _, key := range keys {
		b := newBatch(p, key)
		result.Batches = append(result.Batches, b)
		actions = slices.Concat(actions, b.ours, b.upstream)
	}
	if s.dryRun {
		return s.list(actions)
	}
	sharing := p.Sharing()
	err = s.measure(ctx, actions, func() error {
		for _, b := range result.Batches {
			if b.Kernels != nil || !s.haveRun(b.ours) || !s.haveRun(b.upstream) {
				continue
			}
			if err := s.assess(p, b, sharing); err != nil {
				return err
			}
			fmt.Fprintln(s.log, b.progress())
		}
		return nil
	})
	if err != nil {
		return err
	}
	if result.OursUnshared, err = s.unshared(p, keys); err != nil {
		return err
	}
	result.ElapsedSeconds = s.elapsed.Seconds()
	result.sumUp(p)
	if err := s.print(result); err != nil {
		return err
	}
	if k := result.Kernels; k.SpillsMore+k.Unmatched > 0 {
		return fmt.Errorf("%w: %d spill more, and %d have no counterpart to compare with", errKernels, k.SpillsMore, k.Unmatched)
	}
	return nil
}

func (s *session) haveRun(actions []*replay.Action) bool {
	return !slices.ContainsFunc(actions, func(a *replay.Action) bool {
		_, measured := s.usage[a.ID()]
		return !measured
	})
}

// unshared is the cost of the batches if the library had no others.
func (s *session) unshared(p *plan.Plan, keys []string) (total cost, err error) {
	var linked []string
	for _, key := range keys {
		linked = append(linked, p.Linked(key)...)
	}
	for _, a := range p.Needed(linked...) {
		if plan.IsCharged(a) {
			total.Add(s.usage[a.ID()], 1)
		}
	}
	for _, output := range slices.Compact(slices.Sorted(slices.Values(linked))) {
		size, err := s.size(output)
		if err != nil {
			return total, err
		}
		total.SizeBytes += size
	}
	return total, nil
}

func (r *sampleResult) sumUp(p *plan.Plan) {
	inLibrary, inSample := map[string]int{}, map[string]int{}
	for key, batch := range p.Batches {
		inLibrary[plan.Family(key)] += len(batch.Instances)
	}
	for _, b := range r.Batches {
		r.Ours.add(b.Ours)
		r.Upstream.add(b.Upstream)
		r.Kernels.Add(b.Kernels)
		inSample[b.Family] += b.Instances
	}
	r.CPURatio = r.Upstream.CPUSeconds / r.Ours.CPUSeconds
	r.UnsharedCPURatio = r.Upstream.CPUSeconds / r.OursUnshared.CPUSeconds
	if len(inSample) < len(inLibrary) {
		return
	}
	// Families differ in size, which a sample with one batch of each hides.
	var ours, upstream float64
	for _, b := range r.Batches {
		weight := float64(inLibrary[b.Family]) / float64(inSample[b.Family])
		ours += weight * b.Ours.CPUSeconds
		upstream += weight * b.Upstream.CPUSeconds
	}
	r.LibraryCPURatio = new(upstream / ours)
}
