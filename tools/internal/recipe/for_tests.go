package recipe

import (
	"context"

	"github.com/rules-rocm/rules_rocm/tools/internal/lock/lockpb"
)

var buildBox = []component{{
	name:   "server",
	suites: []string{"forky"},
	roots:  []string{"buildbox"},
	// The tests use neither FUSE nor the programs that need curl.
	skip: []string{"fuse3", "libfuse3-*", "libcurl*", "libprotoc*"},
}, {
	// All that docs/remote.md asks of a worker.
	name:   "worker",
	suites: []string{"forky"},
	roots:  []string{"bash", "dash", "coreutils"},
	skip:   []string{"base-files", "debianutils"},
}}

// ResolveBuildBox pins the remote execution server that the tests start, and its worker's root.
func (s *Sources) ResolveBuildBox(ctx context.Context) ([]*lockpb.Component, error) {
	return s.pinDebian(ctx, buildBox...)
}

// ResolvePackages pins any packages of one of Debian's suites, for the throwaway roots of tests.
func (s *Sources) ResolvePackages(ctx context.Context, suite string, roots, skip []string) (*lockpb.Component, error) {
	pinned, err := s.pinDebian(ctx, component{"packages", []string{suite}, roots, skip})
	if err != nil {
		return nil, err
	}
	return pinned[0], nil
}
