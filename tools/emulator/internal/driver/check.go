package driver

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// CheckCode fails if a program has device code, but none for a GPU that would be emulated for it.
// A program with no code of its own is judged by the libraries that it is linked with.
func CheckCode(program string) error {
	var devices []codeobject.Target
	for name := range strings.SplitSeq(os.Getenv("RULES_ROCM_EMULATOR_ARCH"), ",") {
		_, candidates, err := candidatesFor(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		devices = append(devices, candidates...)
	}
	built, fits := codeIn([]string{program}, devices)
	if built == nil && !fits {
		built, fits = codeIn(linkedLibraries(program), devices)
	}
	if built == nil || fits {
		return nil
	}
	return notStarted(program, built, os.Getenv("RULES_ROCM_EMULATOR_ARCH"))
}

func notStarted(program string, built []string, chosen string) error {
	emulated := "the emulator runs " + gpu.Names()
	if chosen != "" {
		emulated = "RULES_ROCM_EMULATOR_ARCH asks for " + chosen
	}
	return fmt.Errorf("%s was not started: it has code for %s, but %s. "+
		"Add that to `archs` or to --@rules_rocm//rocm_toolchain:archs, or run it on a GPU with --@rules_rocm//rocm_toolchain:device=gpu",
		filepath.Base(program), strings.Join(built, ", "), emulated)
}

// EachGPU lists the emulated GPUs that a program has code for, or else the libraries that it is linked with.
func EachGPU(program string) (emulated []string, err error) {
	if found, err := exec.LookPath(program); err == nil {
		program = found
	}
	built, _ := codeIn([]string{program}, nil)
	if built == nil {
		built, _ = codeIn(linkedLibraries(program), nil)
	}
	if built == nil {
		return nil, fmt.Errorf("%s cannot run on each of its GPUs, since neither it nor a library that it is linked with names any. "+
			"Set RULES_ROCM_EMULATOR_ARCH to one GPU", filepath.Base(program))
	}
	for _, target := range built {
		if _, candidates, _ := candidatesFor(target); candidates != nil {
			emulated = append(emulated, target)
		} else {
			explain(fmt.Errorf("%s is left out, since it is not emulated", target))
		}
	}
	if emulated == nil {
		return nil, notStarted(program, built, "")
	}
	return emulated, nil
}

var errFits = errors.New("the code fits")

// codeIn lists the targets of the files' code objects, up to the first that runs on a device.
func codeIn(files []string, devices []codeobject.Target) (built []string, fits bool) {
	for _, path := range files {
		code, unmap := fatBinary(path)
		defer unmap()
		if code == nil {
			continue
		}
		err := codeobject.Walk(code, func(entry codeobject.Entry) error {
			if entry.Object == nil {
				return nil
			}
			// Whether generic code fits depends on the runtime.
			if slices.ContainsFunc(devices, entry.Target.RunsOn) || devices != nil && strings.HasSuffix(entry.Target.Processor, "-generic") {
				return errFits
			}
			built = append(built, entry.Target.String())
			return nil
		})
		// Code that cannot be read is for the runtime to judge.
		if err != nil {
			return nil, true
		}
	}
	slices.Sort(built)
	return slices.Compact(built), false
}

// linkedLibraries finds a program's libraries through run paths, as Bazel lays them out.
func linkedLibraries(program string) []string {
	program, _ = filepath.EvalSymlinks(program)
	files := []string{program}
	var folders []string
	for i := 0; i < len(files); i++ {
		file, err := elf.Open(files[i])
		if err != nil {
			continue
		}
		needed, _ := file.ImportedLibraries()
		for _, tag := range []elf.DynTag{elf.DT_RPATH, elf.DT_RUNPATH} {
			lists, _ := file.DynString(tag)
			for _, list := range lists {
				folders = append(folders, filepath.SplitList(strings.ReplaceAll(list, "$ORIGIN", filepath.Dir(files[i])))...)
			}
		}
		file.Close()
		for _, name := range needed {
			for _, folder := range folders {
				path := filepath.Join(folder, name)
				if _, err := os.Stat(path); err == nil {
					if !slices.Contains(files, path) {
						files = append(files, path)
					}
					break
				}
			}
		}
	}
	return files[1:]
}
