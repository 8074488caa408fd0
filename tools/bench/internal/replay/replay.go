// Package replay runs build actions outside Bazel and measures each.
package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Action is one command. Paths are relative to Bazel's execution root; a folder's ends in a slash.
type Action struct {
	Mnemonic string            `json:"mnemonic"`
	Argv     []string          `json:"argv"`
	Env      map[string]string `json:"env"`
	// Sources and Generated are all that the command sees.
	Sources   []string `json:"-"`
	Generated []string `json:"generated"`
	Outputs   []string `json:"outputs"`
	// ParameterFile says that the arguments are the lines of a file, which the program gets as @FILE.
	ParameterFile bool `json:"-"`
}

// ID is the same for an action in every library that needs it.
func (a *Action) ID() string { return a.Outputs[0] }

// Usage is what a command and the processes that it waited for took.
type Usage struct {
	CPUSeconds  float64 `json:"cpu_seconds"`
	WallSeconds float64 `json:"wall_seconds"`
	// PeakBytes is the resident memory of the largest process.
	PeakBytes int64 `json:"peak_memory_bytes"`
}

// Add charges a share of the other's times. Memory cannot be shared out.
func (u *Usage) Add(other Usage, share float64) {
	u.CPUSeconds += other.CPUSeconds * share
	u.WallSeconds += other.WallSeconds * share
	u.PeakBytes = max(u.PeakBytes, other.PeakBytes)
}

// Distinct returns the first action of each ID.
func Distinct(actions []*Action) []*Action {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(actions), func(a *Action) bool {
		repeated := seen[a.ID()]
		seen[a.ID()] = true
		return repeated
	})
}

// Run runs distinct actions, each after those that make its inputs and otherwise in order. It calls
// done for one at a time. The first error, of a command or of done, kills the commands that still run.
func (r *Runner) Run(ctx context.Context, actions []*Action, done func(*Action, Usage) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	made, awaited := map[string]bool{}, map[string]bool{}
	for _, a := range actions {
		for _, output := range a.Outputs {
			made[output], awaited[output] = true, true
		}
	}
	isReady := func(a *Action) bool {
		return !slices.ContainsFunc(a.Generated, func(input string) bool { return awaited[input] })
	}
	type result struct {
		action *Action
		usage  Usage
		err    error
	}
	results, waiting := make(chan result), slices.Clone(actions)
	for running := 0; ; running-- {
		for ; running < r.Jobs && ctx.Err() == nil; running++ {
			i := slices.IndexFunc(waiting, isReady)
			if i < 0 {
				break
			}
			a := waiting[i]
			waiting = slices.Delete(waiting, i, i+1)
			go func() {
				usage, err := r.run(ctx, a, made)
				results <- result{a, usage, err}
			}()
		}
		if running == 0 {
			break
		}
		finished := <-results
		if finished.err == nil && ctx.Err() == nil {
			finished.err = done(finished.action, finished.usage)
		}
		if finished.err != nil {
			cancel(finished.err)
		}
		for _, output := range finished.action.Outputs {
			delete(awaited, output)
		}
	}
	if ctx.Err() == nil && len(waiting) > 0 {
		return fmt.Errorf("%s waits for inputs that are never made: %s", waiting[0].ID(), strings.Join(waiting[0].Generated, ", "))
	}
	return context.Cause(ctx)
}
