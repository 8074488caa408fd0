package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/bench/internal/plan"
	"github.com/rules-rocm/rules_rocm/tools/bench/internal/replay"
)

// The unit of cost is upstream's compile of the file that a plain causal call uses.
const (
	unitInstance = "fmha_fwd_d128_bf16_batch_b128x128x32x128x32x128_r4x1x1_r4x1x1_w32x32x16_w32x32x16_" +
		"qr_async_vr_psddv_nlogits_nbias_mask_lse_ndropout_nskip_nsquant_ntrload_gfx9"
	unitArch    = "gfx90a"
	maxUnitRuns = 100
)

// costResult is public as JSON: see docs/reference/formats.md.
type costResult struct {
	FormatVersion  int            `json:"format_version"`
	Jobs           int            `json:"jobs"`
	UnitInstance   string         `json:"unit_instance"`
	Unit           cost           `json:"unit"`
	UnitRuns       []float64      `json:"unit_runs_cpu_seconds"`
	Libraries      []*libraryCost `json:"libraries"`
	ElapsedSeconds float64        `json:"elapsed_seconds"`
}

type libraryCost struct {
	Library   string  `json:"library"`
	Batches   int     `json:"batches"`
	Instances int     `json:"instances"`
	Units     float64 `json:"units"`
	cost
	CPUSecondsByMnemonic map[string]float64 `json:"cpu_seconds_by_mnemonic"`
}

func (s *session) costLibraries(ctx context.Context, libraries []string, unitRuns int) error {
	if unitRuns < 1 || unitRuns > maxUnitRuns {
		return fmt.Errorf("--unit-runs is %d; give from 1 to %d", unitRuns, maxUnitRuns)
	}
	var (
		plans   []*plan.Plan
		actions []*replay.Action
	)
	for _, library := range libraries {
		p, err := s.plan(ctx, library)
		if err != nil {
			return err
		}
		plans, actions = append(plans, p), append(actions, p.Needed(p.Library)...)
	}
	// The unit's runs are spread among the rest, to meet the same load.
	actions = replay.Distinct(actions)
	units := make([]*replay.Action, unitRuns)
	for i := range units {
		units[i] = plans[0].UpstreamAction(unitInstance, []string{unitArch}, fmt.Sprintf("unit_%d", i+1))
		actions = slices.Insert(actions, (len(actions)-i)*(2*i+1)/(2*unitRuns)+i, units[i])
	}
	if s.dryRun {
		return s.list(actions)
	}
	err := s.measure(ctx, actions, func() error { return nil })
	if err != nil {
		return err
	}
	result := &costResult{FormatVersion: formatVersion, Jobs: s.jobs, UnitInstance: unitInstance, ElapsedSeconds: s.elapsed.Seconds()}
	for _, unit := range units {
		result.Unit.Add(s.usage[unit.ID()], 1/float64(unitRuns))
		result.UnitRuns = append(result.UnitRuns, s.usage[unit.ID()].CPUSeconds)
	}
	if result.Unit.SizeBytes, err = s.size(units[0].ID()); err != nil {
		return err
	}
	for _, p := range plans {
		library, err := s.costOf(p)
		if err != nil {
			return err
		}
		library.Units = library.CPUSeconds / result.Unit.CPUSeconds
		result.Libraries = append(result.Libraries, library)
	}
	return s.print(result)
}

func (s *session) costOf(p *plan.Plan) (library *libraryCost, err error) {
	library = &libraryCost{Library: p.Label, Batches: len(p.Batches), CPUSecondsByMnemonic: map[string]float64{}}
	for _, batch := range p.Batches {
		library.Instances += len(batch.Instances)
	}
	for _, a := range p.Needed(p.Library) {
		if plan.IsCharged(a) {
			library.Add(s.usage[a.ID()], 1)
			library.CPUSecondsByMnemonic[a.Mnemonic] += s.usage[a.ID()].CPUSeconds
		}
	}
	library.SizeBytes, err = s.size(p.Library)
	return library, err
}
