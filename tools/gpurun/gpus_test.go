package main

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func touch(t *testing.T, root, path, content string) {
	path = filepath.Join(root, path)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

// runner has a CPU node and four GPUs, of which the second was not given to this container.
func runner(t *testing.T, env map[string]string) machine {
	root := t.TempDir()
	touch(t, root, "dev/kfd", "")
	for node := range 5 {
		touch(t, root, fmt.Sprintf("sys/class/kfd/kfd/topology/nodes/%d/properties", node),
			fmt.Sprintf("simd_count %d\ndrm_render_minor %d\nunique_id %d\n", 416*node, 127+node, 10+node))
		if node != 2 {
			touch(t, root, fmt.Sprint("dev/dri/renderD", 127+node), "")
		}
	}
	return machine{root, func(name string) (string, bool) { value, ok := env[name]; return value, ok }}
}

func TestVisibleGPUs(t *testing.T) {
	for want, env := range map[string]map[string]string{
		"0=128 1=130 2=131 ": nil,
		"2=131 ":             {"ROCR_VISIBLE_DEVICES": "1,2", "HIP_VISIBLE_DEVICES": "1", "CUDA_VISIBLE_DEVICES": "7"},
		"1=130 ":             {"ROCR_VISIBLE_DEVICES": "GPU-000000000000000d"},
		"2=131 0=128 ":       {"CUDA_VISIBLE_DEVICES": "2, 0,9,1"},
	} {
		gpus, err := runner(t, env).visibleGPUs()
		require.NoError(t, err)
		got := ""
		for _, g := range gpus {
			got += fmt.Sprintf("%d=%s ", g.index, g.renderNode[len(g.renderNode)-3:])
		}
		assert.Equal(t, want, got)
	}
}

func TestNoGPUIsAnError(t *testing.T) {
	_, err := runner(t, map[string]string{"HIP_VISIBLE_DEVICES": "-1"}).visibleGPUs()
	assert.ErrorContains(t, err, `HIP_VISIBLE_DEVICES="-1" hides them all`)

	host := runner(t, nil)
	require.NoError(t, os.RemoveAll(host.root+"/dev/dri"))
	_, err = host.visibleGPUs()
	assert.ErrorContains(t, err, "the driver lists none")

	require.NoError(t, os.Remove(host.root+"/dev/kfd"))
	_, err = host.visibleGPUs()
	assert.ErrorContains(t, err, "load the amdgpu driver")
}

func TestEachGPUServesOneTestAtATime(t *testing.T) {
	gpus, err := runner(t, nil).visibleGPUs()
	require.NoError(t, err)
	var locks []int
	for index := range gpus {
		chosen, lock, err := reserve(gpus)
		require.NoError(t, err)
		require.Equal(t, index, chosen.index)
		locks = append(locks, lock)
	}
	go syscall.Close(locks[1])
	chosen, _, err := reserve(gpus)
	require.NoError(t, err)
	assert.Equal(t, []string{"A=1", "ROCR_VISIBLE_DEVICES=1"}, showOnly(chosen, []string{"HIP_VISIBLE_DEVICES=2", "A=1"}))
}

func TestTheHostsRuntimeIsPreferredUnlessTooOld(t *testing.T) {
	host := runner(t, map[string]string{"ROCM_PATH": "/opt/rocm-7.2"})
	touch(t, host.root, "opt/rocm/lib/libamdhip64.so.5", "")
	assert.False(t, host.hasRuntime())
	touch(t, host.root, "opt/rocm-7.2/lib/libamdhip64.so.7", "")
	assert.True(t, host.hasRuntime())
}
