package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rules-rocm/rules_rocm/tools/internal/kfd"
)

// ROCm applies the first to the driver's GPUs; HIP then applies the first of the others that is set.
var visibleVariables = []string{"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}

type machine struct {
	root      string
	lookupEnv func(string) (string, bool)
}

type gpu struct {
	index      int // as ROCR_VISIBLE_DEVICES counts
	uuid       string
	renderNode string
}

// allGPUs lists the GPUs that this user may open, as ROCm does.
func (m machine) allGPUs() ([]gpu, error) {
	if err := kfd.CanOpen(filepath.Join(m.root, kfd.Device)); err != nil {
		return nil, fmt.Errorf("%w (load the amdgpu driver, join the render group, and give a container /dev/kfd and /dev/dri)", err)
	}
	var gpus []gpu
	for _, listed := range kfd.GPUs(m.root) {
		if renderNode := filepath.Join(m.root, listed.RenderNode); kfd.CanOpen(renderNode) == nil {
			gpus = append(gpus, gpu{len(gpus), listed.UUID, renderNode})
		}
	}
	return gpus, nil
}

// pick returns the GPUs of a list of indices and UUIDs, up to its first bad entry, as ROCm does.
func pick(gpus []gpu, list string) (picked []gpu) {
	for entry := range strings.SplitSeq(list, ",") {
		entry = strings.TrimSpace(entry)
		index, err := strconv.Atoi(entry)
		if err != nil {
			index = slices.IndexFunc(gpus, func(g gpu) bool { return strings.EqualFold(g.uuid, entry) })
		}
		if index < 0 || index >= len(gpus) {
			break
		}
		picked = append(picked, gpus[index])
	}
	return picked
}

func (m machine) visibleGPUs() ([]gpu, error) {
	gpus, err := m.allGPUs()
	if err != nil {
		return nil, err
	}
	if len(gpus) == 0 {
		return nil, errors.New("the driver lists none whose /dev/dri/renderD* this user can open")
	}
	for i, name := range visibleVariables {
		list, isSet := m.lookupEnv(name)
		if !isSet {
			continue
		}
		if gpus = pick(gpus, list); len(gpus) == 0 {
			return nil, fmt.Errorf("%s=%q hides them all", name, list)
		}
		if i > 0 {
			break
		}
	}
	return gpus, nil
}

// reserve waits for a free GPU, and returns it with the descriptor that holds it. The lock is on
// the device file, which all sandboxes, Bazel servers and users of the machine share.
func reserve(gpus []gpu) (gpu, int, error) {
	for ; ; time.Sleep(100 * time.Millisecond) {
		for _, candidate := range gpus {
			fd, err := syscall.Open(candidate.renderNode, syscall.O_RDONLY, 0)
			if err == nil {
				if err = syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
					return candidate, fd, nil
				}
				syscall.Close(fd)
			}
			if err != syscall.EWOULDBLOCK {
				return gpu{}, 0, fmt.Errorf("cannot lock %s: %w", candidate.renderNode, err)
			}
		}
	}
}

// showOnly returns an environment in which the GPU is the only one.
func showOnly(chosen gpu, environment []string) []string {
	environment = slices.DeleteFunc(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(visibleVariables, name)
	})
	return append(environment, fmt.Sprint(visibleVariables[0], "=", chosen.index))
}
