package integration

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRemoteExecution(t *testing.T) {
	m, server := openCheckout(t), startBuildBox(t, scratchDir(t))
	m.clean(t)
	local := m.build(t)

	t.Run("needs a server", func(t *testing.T) {
		m.clean(t)
		assert.Contains(t, m.mustFail(t, m.buildArgs("--config=remote")...), "cannot be executed with any of the available strategies")
	})
	t.Run("the worker has no compiler, ROCm or Python", func(t *testing.T) {
		output := m.mustRun(t, append([]string{"build", "--experimental_convenience_symlinks=ignore", "//tests/integration:worker_probe"}, server.executionFlags()...)...)
		seen, err := os.ReadFile(strings.TrimSpace(resultLine.FindString(output)))
		require.NoError(t, err)
		assert.Regexp(t, `^`+workerUID+`\nbin\ndev\nlib\nlib64\nproc\nserver\nstorage\ntmp\nusr\n`, string(seen))
		assert.Contains(t, string(seen), "\nbash\n")
		assert.NotRegexp(t, `(?im)^(cc|c\+\+|gcc|as|ld|go)$|clang|llvm|hip|rocm|python`, string(seen))
	})
	t.Run("runs every action and gives the bytes of a local build", func(t *testing.T) {
		m.clean(t)
		remote := m.build(t, server.executionFlags()...)
		remote.assertAllBy(t, "remote")
		assert.Len(t, remote.spawns, len(local.spawns))
		assert.Equal(t, local.sha256, remote.sha256)
	})
	t.Run("an empty server links what the disk cache holds", func(t *testing.T) {
		m.clean(t)
		mixed := m.build(t, "--config=remote", "--remote_executor="+startBuildBox(t, scratchDir(t)).url,
			"--modify_execution_info=(Cpp|Fmha)Link=+no-cache", "--experimental_remote_cache_eviction_retries=0")
		assert.Regexp(t, `^\[((Cpp|Fmha)Link ?)+\]$`, mixed.runners()["remote"])
		assert.Equal(t, local.sha256, mixed.sha256)
	})
	t.Run("its results serve local builds", func(t *testing.T) {
		m.clean(t)
		fetched := m.build(t, server.cacheFlags()...)
		fetched.assertAllBy(t, "remote cache hit")
		assert.Equal(t, local.sha256, fetched.sha256)
	})
}
