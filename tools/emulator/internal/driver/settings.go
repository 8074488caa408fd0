package driver

import (
	"cmp"
	"debug/elf"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

const maxDevices = 8

// settings come from the program's environment.
type settings struct {
	targets []codeobject.Target // one for each device
	budget  uint64
}

func readSettings(files []string) (s settings, err error) {
	names := strings.Split(os.Getenv("RULES_ROCM_EMULATOR_ARCH"), ",")
	devices, err := countSetting("RULES_ROCM_EMULATOR_DEVICES", uint64(len(names)), maxDevices)
	if err != nil {
		return s, err
	}
	if len(names) > maxDevices || len(names) > 1 && devices != uint64(len(names)) {
		return s, fmt.Errorf("RULES_ROCM_EMULATOR_ARCH lists %d GPUs. List at most %d, and unset RULES_ROCM_EMULATOR_DEVICES", len(names), maxDevices)
	}
	for _, name := range names {
		target, err := chooseTarget(strings.TrimSpace(name), files)
		if err != nil {
			return s, err
		}
		s.targets = append(s.targets, target)
		if row := gpu.Find(target.Processor); row != nil && row.NeedsROCm7 && slices.ContainsFunc(files, isROCm6) {
			explain(fmt.Errorf("the HIP runtime is of ROCm 6, which does not know a %s. "+
				"Pass --@rules_rocm//rocm_toolchain:runtime=7.2 to Bazel, or --runtime 7.2 to rocmctl emulate", row))
		}
	}
	if !slices.ContainsFunc(s.targets, func(t codeobject.Target) bool { return gpu.Find(t.Processor) != nil }) {
		return s, cannotEmulate(names[0])
	}
	s.targets = visible(slices.Repeat(s.targets, int(devices)/len(names)))
	s.budget, err = countSetting("RULES_ROCM_EMULATOR_BUDGET", 0, math.MaxInt64)
	return s, err
}

func isROCm6(file string) bool { return strings.HasPrefix(filepath.Base(file), "libamdhip64.so.6") }

// visible applies ROCR_VISIBLE_DEVICES, which is this layer's to read. As in AMD's, the list ends at
// the first entry that is no further device.
func visible(all []codeobject.Target) (shown []codeobject.Target) {
	list, set := os.LookupEnv("ROCR_VISIBLE_DEVICES")
	if !set {
		return all
	}
	seen := map[int]bool{}
	for entry := range strings.SplitSeq(list, ",") {
		index, err := strconv.Atoi(strings.TrimSpace(entry))
		if err != nil || index < 0 || index >= len(all) || seen[index] {
			break
		}
		seen[index], shown = true, append(shown, all[index])
	}
	if list != "" && shown == nil {
		explain(fmt.Errorf("ROCR_VISIBLE_DEVICES=%s hides every device. Unset it, or give numbers below %d", list, len(all)))
	}
	return shown
}

func cannotEmulate(name string) error {
	return fmt.Errorf("cannot emulate %q. Set RULES_ROCM_EMULATOR_ARCH to %s", name, gpu.Names())
}

func countSetting(name string, unset, limit uint64) (uint64, error) {
	text := os.Getenv(name)
	if text == "" {
		return unset, nil
	}
	count, err := strconv.ParseUint(text, 10, 64)
	if err != nil || count < 1 || count > limit {
		return 0, fmt.Errorf("%s is %q. Set it to a whole number from 1 to %d", name, text, limit)
	}
	return count, nil
}

// candidatesFor lists the emulated devices that a name, which may be empty, allows, the default first.
func candidatesFor(name string) (named codeobject.Target, candidates []codeobject.Target, err error) {
	if name != "" {
		if named, err = codeobject.ParseTarget(name); err != nil || !strings.HasPrefix(name, "gfx") {
			return named, nil, cannotEmulate(name)
		}
	}
	for _, g := range gpu.All {
		for _, modes := range [][2]codeobject.Mode{{"+", "-"}, {"+", "+"}, {"-", "-"}, {"-", "+"}} {
			if !g.HasXNACK {
				modes = [2]codeobject.Mode{}
			}
			target := codeobject.Target{Processor: g.Name, SRAMECC: modes[0], XNACK: modes[1]}
			if (name == "" || named.Processor == g.Name) && !slices.Contains(candidates, target) &&
				(named.SRAMECC == "" || named.SRAMECC == modes[0]) && (named.XNACK == "" || named.XNACK == modes[1]) {
				candidates = append(candidates, target)
			}
		}
	}
	return named, candidates, nil
}

// chooseTarget takes the named processor, or else the first that the program has code for. Features
// that are not named are a GPU's defaults, unless only another setting fits that code.
func chooseTarget(name string, files []string) (codeobject.Target, error) {
	named, candidates, err := candidatesFor(name)
	if len(candidates) == 0 {
		return named, err
	}
	var misfit error
	for _, path := range files {
		code, unmap := fatBinary(path)
		defer unmap()
		if code == nil {
			continue
		}
		for _, target := range candidates {
			_, err := codeobject.Select(code, target)
			if err == nil {
				return target, nil
			}
			misfit = cmp.Or(misfit, fmt.Errorf("%s: %w", filepath.Base(path), err))
		}
	}
	if misfit != nil {
		explain(misfit) // the runtime will only say that a kernel is invalid
	}
	return candidates[0], nil
}

// fatBinary maps a file from its first fat binary on, or returns nil.
func fatBinary(path string) (code []byte, unmap func()) {
	unmap = func() {}
	file, err := os.Open(path)
	if err != nil {
		return nil, unmap
	}
	defer file.Close()
	contents, err := elf.NewFile(file)
	if err != nil {
		return nil, unmap
	}
	section := contents.Section(".hip_fatbin")
	if section == nil {
		return nil, unmap
	}
	mapped, err := syscall.Mmap(int(file.Fd()), 0, int(section.Offset+section.FileSize), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		return nil, unmap
	}
	return mapped[section.Offset:], func() { _ = syscall.Munmap(mapped) }
}
