package resolve

import (
	"context"

	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/lock/lockpb"
)

var tools = []component{{
	name:   "buildbox_server",
	suites: []string{"forky"},
	roots:  []string{"buildbox"},
	// The tests use neither FUSE nor the programs that need curl.
	skip: []string{"fuse3", "libfuse3-*", "libcurl*", "libprotoc*"},
}, {
	// All that docs/operations/caches.md asks of a worker.
	name:   "buildbox_worker",
	suites: []string{"forky"},
	roots:  []string{"bash", "dash", "coreutils"},
	skip:   []string{"base-files", "debianutils"},
}, {
	name:   "clangd",
	suites: []string{"forky"},
	roots:  []string{"clangd-21"},
}, {
	// Only its tables of names are read, so it needs no Perl.
	name:   "hipify",
	suites: []string{"forky"},
	roots:  []string{"hipify-perl"},
	skip:   []string{"perl"},
}}

// fromLauncher is what the emulator's launcher gives to every program.
var fromLauncher = []string{"libamdhip64-*", "libc6", "libgcc-s1", "libstdc++6"}

var outsideSuites = []component{{
	// For faiss's CPU index.
	name:   "cpu_math",
	suites: []string{"trixie"},
	roots:  []string{"libblas3", "libomp-19-dev"},
	// LLVM and what it uses are for offloading, and Python for a debugger.
	skip: append([]string{"libllvm*", "libz3-*", "libzstd1", "zlib1g", "*python*"}, fromLauncher...),
}, {
	name:   "ggml",
	suites: []string{"forky"},
	roots:  []string{"libggml0-backend-hip", "libllama-dev"},
	// It shares the rocBLAS below. Only llama.cpp's programs use TLS.
	skip: append([]string{"librocblas4", "libssl*"}, fromLauncher...),
}, {
	name:   "hipblaslt",
	suites: []string{"experimental"},
	roots:  []string{"libhipblaslt-dev", "libhipblas-common-dev"},
	skip:   fromLauncher,
}, {
	name:   "rocblas",
	suites: []string{"forky"},
	roots:  []string{"librocblas-dev", "librocblas4-tests"},
	skip:   fromLauncher,
}, {
	// Debian builds 6.4 for no gfx942.
	name:   "rocblas_7_2",
	suites: []string{"experimental"},
	roots:  []string{"librocblas-dev"},
	skip:   fromLauncher,
}, {
	name:   "rocprim",
	suites: []string{"forky"},
	roots:  []string{"librocprim-tests"},
	skip:   fromLauncher,
}, {
	name:   "rocprim_7_2",
	suites: []string{"experimental"},
	roots:  []string{"librocprim-tests"},
	skip:   fromLauncher,
}, {
	name:   "rocrand",
	suites: []string{"sid"},
	roots:  []string{"librocrand1-tests"},
	skip:   fromLauncher,
}}

// ResolveSuites pins the Debian packages of third_party/suites.
func (s *Sources) ResolveSuites(ctx context.Context) ([]*lockpb.Component, error) {
	return s.pinDebian(ctx, outsideSuites...)
}

// ResolveTools pins the programs of third_party/debian.
func (s *Sources) ResolveTools(ctx context.Context) ([]*lockpb.Component, error) {
	return s.pinDebian(ctx, tools...)
}

// ResolvePackages pins any packages of one of Debian's suites, for the throwaway roots of tests.
func (s *Sources) ResolvePackages(ctx context.Context, suite string, roots, skip []string) (*lockpb.Component, error) {
	pinned, err := s.pinDebian(ctx, component{"packages", []string{suite}, roots, skip})
	if err != nil {
		return nil, err
	}
	return pinned[0], nil
}
