package batch

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/instance"
)

const indexVersion = 2

type index struct {
	Version int              `json:"version"`
	Batches map[string]Batch `json:"batches"`
}

// Index records the traits in each batch, without their C++.
func Index(batches map[string]*Batch) ([]byte, error) {
	stored := index{indexVersion, map[string]Batch{}}
	for id, b := range batches {
		instances := slices.Clone(b.Instances)
		for i := range instances {
			instances[i].Declarations, instances[i].Kernel = "", ""
		}
		stored.Batches[id] = Batch{instances, b.Replaces}
	}
	return json.Marshal(stored)
}

// Lookup returns the instances that an index holds for these families of GPUs and keys, in CK's order.
func Lookup(indexData []byte, families, keys []string) (instances []instance.Instance, err error) {
	var stored index
	if err := json.Unmarshal(indexData, &stored); err != nil {
		return nil, fmt.Errorf("reading the batch index: %w", err)
	}
	for _, gpus := range families {
		for _, key := range keys {
			b, found := stored.Batches[gpus+"/"+key]
			if !found {
				return nil, fmt.Errorf("the batch index has no batch %s", key)
			}
			instances = append(instances, b.Instances...)
		}
	}
	slices.SortStableFunc(instances, func(a, b instance.Instance) int { return a.Order - b.Order })
	return instances, nil
}
