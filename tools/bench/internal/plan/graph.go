package plan

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/bench/internal/replay"
)

// Needed returns the actions that lead to the outputs, prerequisites first.
func (p *Plan) Needed(outputs ...string) (actions []*replay.Action) {
	seen := map[*replay.Action]bool{}
	var visit func(files []string)
	visit = func(files []string) {
		for _, file := range files {
			if a := p.producers[file]; a != nil && !seen[a] {
				seen[a] = true
				visit(a.Generated)
				actions = append(actions, a)
			}
		}
	}
	visit(outputs)
	return actions
}

// Linked returns what the link takes from a batch: its host object, and the bundle of its code
// objects. Upstream's objects hold the same two things.
func (p *Plan) Linked(key string) []string {
	batch := p.Batches[key]
	for _, c := range p.Actions {
		if IsCharged(&c.Action) && slices.Equal(c.Generated, batch.CodeObjects) {
			return []string{c.ID(), batch.HostObject}
		}
	}
	return batch.outputs()
}

// Sharing counts, by action ID, the library's batches that need each action.
func (p *Plan) Sharing() map[string]int {
	batches := map[string]int{}
	for key := range p.Batches {
		for _, a := range p.Needed(p.Linked(key)...) {
			batches[a.ID()]++
		}
	}
	return batches
}

// Producer returns the action that makes a file.
func (p *Plan) Producer(output string) *replay.Action { return p.producers[output] }
