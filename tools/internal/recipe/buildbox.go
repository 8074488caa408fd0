package recipe

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/internal/apt"
	"github.com/rules-rocm/rules_rocm/tools/internal/lock/lockpb"
)

const buildBoxSuite = "forky"

var buildBox = []component{{
	name:  "server",
	roots: []string{"buildbox", "libre2-11"},
	// The tests use neither FUSE nor the programs that need curl. gRPC asks for libre2-11 by a virtual name.
	skip: []string{"fuse3", "libfuse3-*", "libcurl*", "libprotoc*", "libre2-11-*"},
}, {
	// All that docs/remote.md asks of a worker.
	name:  "worker",
	roots: []string{"bash", "dash", "coreutils"},
	skip:  []string{"base-files", "debianutils"},
}}

// ResolveBuildBox pins the remote execution server that the tests start, and its worker's root.
func ResolveBuildBox(ctx context.Context, mirror *url.URL) ([]*lockpb.Component, error) {
	index, err := apt.FetchIndex(ctx, mirror, buildBoxSuite)
	if err != nil {
		return nil, err
	}
	var pinned []*lockpb.Component
	for _, c := range buildBox {
		packages, err := index.Resolve(c.roots, slices.Concat(c.skip, alwaysSkipped))
		if err != nil {
			return nil, fmt.Errorf("component %s: %w", c.name, err)
		}
		pinned = append(pinned, pin(c.name, index, packages))
	}
	return pinned, nil
}
