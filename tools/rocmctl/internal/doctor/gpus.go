package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/gpu/kfd"
)

var (
	gpuOrder = &Fault{ID: "gpu-order",
		Cause: "HIP stops loading a library's kernels at the first GPU that the library has no code for, so launches on the later GPUs fail or crash.",
		Fix:   "Set ROCR_VISIBLE_DEVICES to the GPUs that you compute on, or build for every GPU that is visible."}
	gpuTooNew = &Fault{ID: "gpu-too-new",
		Cause: "The HIP runtime is older than the GPU, and counts no device for it.",
		Fix:   "Install ROCm 7 or later, and a PyTorch that was built for it."}
)

var instinctArchs = []string{"gfx908", "gfx90a", "gfx942", "gfx950"}

// checkVisibleGPUs looks for GPUs that the driver offers and that HIP cannot use.
func (h *host) checkVisibleGPUs() {
	// checkGPUs and checkVariables say why there are none.
	gpus, _ := kfd.Visible(cmp.Or(h.root, "/"), func(name string) (string, bool) { return h.getenv(name), h.getenv(name) != "" })
	h.checkOrder(gpus)
	h.checkRuntimeDrives(gpus)
}

func (h *host) checkOrder(gpus []kfd.VisibleGPU) {
	for i, later := range gpus {
		for _, earlier := range gpus[:i] {
			// Nobody builds for a small GPU, such as an integrated one, that follows a larger one.
			if earlier.RunsAs != later.RunsAs && (slices.Contains(instinctArchs, later.Arch) || later.SIMDs > earlier.SIMDs) {
				h.report.add(gpuOrder, "GPU %d, a %s, comes before a %s: %s", earlier.Index, earlier.Arch, later.Arch, h.settingFor(later.Arch, gpus))
			}
		}
	}
}

// settingFor says how to see the GPUs of one architecture alone.
func (h *host) settingFor(arch string, gpus []kfd.VisibleGPU) string {
	var indices []string
	for _, gpu := range gpus {
		if gpu.Arch == arch {
			indices = append(indices, strconv.Itoa(gpu.Index))
		}
	}
	setting := fmt.Sprintf("set %s=%s", kfd.VisibleVariables[0], strings.Join(indices, ","))
	for _, name := range kfd.VisibleVariables[1:] {
		if h.getenv(name) != "" {
			setting += " and unset " + name
		}
	}
	return setting
}

func (h *host) checkRuntimeDrives(gpus []kfd.VisibleGPU) {
	// A program takes the runtime in ROCM_PATH, or else the newest.
	used := h.installAt(h.variable("ROCM_PATH"))
	if used == nil || !used.Runtime.known() {
		if len(h.Installs) == 0 {
			return
		}
		used = slices.MaxFunc(h.Installs, func(a, b *Install) int { return slices.Compare(a.Runtime[:], b.Runtime[:]) })
	}
	for _, gpu := range gpus {
		// A runtime before ROCm 6 is a fault of its own, whatever the GPU.
		if first := kfd.FirstROCm(gpu.RunsAs); used.Runtime[0] >= 6 && used.Runtime[0] < first {
			h.report.add(gpuTooNew, "a %s needs ROCm %d, and the runtime in %s is %s", gpu.RunsAs, first, used.Prefix, used.Runtime)
		}
	}
}
