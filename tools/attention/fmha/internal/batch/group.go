// Package batch groups CK's instances into batches and writes each batch's source. Siblings share
// most of their template instantiations, so one compile of many costs little more than one.
package batch

import (
	"fmt"

	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/instance"
)

// Batch is one compile for each architecture of a family of GPUs.
type Batch struct {
	Instances []instance.Instance `json:"instances"`
	// Replaces names the files that upstream compiles to serve the same calls.
	Replaces []string `json:"replaces"`
}

// Group returns the batches with these IDs, each a family of GPUs, a slash and a key. It fails if an
// instance belongs to none of them, or if one gets no instance.
func Group(instances []instance.Instance, ids []string) (map[string]*Batch, error) {
	batches := make(map[string]*Batch, len(ids))
	for _, id := range ids {
		batches[id] = &Batch{}
	}
	seen := map[instance.Instance]string{}
	for i, in := range instances {
		if !in.Reachable() {
			continue
		}
		traits := in
		traits.Name, traits.Declarations = "", ""
		if other, found := seen[traits]; found {
			return nil, fmt.Errorf("%s and %s differ in no trait that a call could choose by", other, in.Name)
		}
		seen[traits], in.Order = in.Name, i
		for key, placed := range placements(in) {
			b := batches[in.GPUs+"/"+key]
			if b == nil {
				return nil, fmt.Errorf("cannot place %s: batch %s is not declared", in.Name, key)
			}
			if b.Replaces = append(b.Replaces, in.Name); in.Compiled() {
				b.Instances = append(b.Instances, placed)
			}
		}
	}
	for _, id := range ids {
		if len(batches[id].Instances) == 0 {
			return nil, fmt.Errorf("CK generated no instance for batch %s", id)
		}
	}
	return batches, nil
}

func placements(in instance.Instance) map[string]instance.Instance {
	byKey := map[string]instance.Instance{in.Batch(): in}
	if modified, serves := in.WithScoreMod(); serves {
		byKey[modified.Batch()] = modified
	}
	return byKey
}
