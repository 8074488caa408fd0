package main

import (
	"github.com/rules-rocm/rules_rocm/tools/bench/internal/compare"
	"github.com/rules-rocm/rules_rocm/tools/bench/internal/plan"
	"github.com/rules-rocm/rules_rocm/tools/bench/internal/replay"
)

type batchResult struct {
	Key       string            `json:"key"`
	Family    string            `json:"family"`
	Instances int               `json:"instances"`
	CPURatio  float64           `json:"cpu_ratio"`
	Ours      cost              `json:"ours"`
	Upstream  cost              `json:"upstream"`
	Steps     []step            `json:"steps"`
	Kernels   []*compare.Kernel `json:"kernels"`

	ours, upstream []*replay.Action
}

// step is one command of either side, at its whole cost.
type step struct {
	Mnemonic string `json:"mnemonic"`
	Output   string `json:"output"`
	// SharedBy counts the library's batches that need it.
	SharedBy int `json:"shared_by"`
	replay.Usage
}

func newBatch(p *plan.Plan, key string) *batchResult {
	instances := p.Batches[key].Instances
	b := &batchResult{Key: key, Family: plan.Family(key), Instances: len(instances), ours: p.Needed(p.Linked(key)...)}
	for _, instance := range instances {
		b.upstream = append(b.upstream, p.UpstreamAction(instance, p.Archs, instance))
	}
	return b
}

// assess fills in a batch whose commands have all run.
func (s *session) assess(p *plan.Plan, b *batchResult, sharing map[string]int) error {
	charge := func(total *cost, a *replay.Action, sharedBy int) {
		total.Add(s.usage[a.ID()], 1/float64(sharedBy))
		b.Steps = append(b.Steps, step{a.Mnemonic, a.ID(), sharedBy, s.usage[a.ID()]})
	}
	for _, a := range b.ours {
		if plan.IsCharged(a) {
			charge(&b.Ours, a, sharing[a.ID()])
		}
	}
	for _, output := range p.Linked(b.Key) {
		size, err := s.size(output)
		if err != nil {
			return err
		}
		b.Ours.SizeBytes += size / int64(sharing[p.Producer(output).ID()])
	}
	var kernels compare.Batch
	for i, a := range b.upstream {
		charge(&b.Upstream, a, 1)
		size, err := s.size(a.ID())
		if err != nil {
			return err
		}
		b.Upstream.SizeBytes += size
		if err := kernels.AddUpstream(s.runner.Output(a.ID()), p.Batches[b.Key].Instances[i]); err != nil {
			return err
		}
	}
	for _, output := range p.Batches[b.Key].CodeObjects {
		if err := kernels.AddOurs(s.runner.Output(output)); err != nil {
			return err
		}
	}
	b.Kernels, b.CPURatio = kernels.Kernels, b.Upstream.CPUSeconds/b.Ours.CPUSeconds
	return nil
}
