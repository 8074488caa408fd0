package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/workspace"
)

type options struct {
	checkout, folder string
	entry            entryOptions
	programs         string // A folder of the built programs.
	gpus             []string
}

func release(o options) error {
	if _, err := os.Lstat(o.folder); err == nil {
		return fmt.Errorf("%s exists; name a new folder", o.folder)
	}
	changes, err := git(o.checkout, "status", "--porcelain", "--untracked-files=no")
	if err != nil {
		return err
	}
	if len(changes) > 0 {
		return fmt.Errorf("a release is made of a commit, and these changes are in none; commit them:\n%s", changes)
	}
	files, err := releaseFiles(o)
	if err != nil {
		return err
	}
	if len(o.gpus) > 0 {
		kernels, err := kernelFiles(o.gpus, bazelBuilder(o.checkout))
		if err != nil {
			return err
		}
		maps.Copy(files, kernels)
	}
	return writeWhole(o.folder, files)
}

func releaseFiles(o options) (map[string][]byte, error) {
	module, err := workspace.OpenAt(o.checkout)
	if err != nil {
		return nil, err
	}
	version := module.Version()
	if version == "" {
		return nil, fmt.Errorf("%s has no version; give its module() one", module.Path())
	}
	prefix := "rules_rocm-" + version
	archive, moduleText, err := writeArchive(o.checkout, prefix, o.programs)
	if err != nil {
		return nil, err
	}
	files, err := registryEntry(o.entry, version, moduleText, archive)
	if err != nil {
		return nil, err
	}
	files[prefix+".tar.gz"] = archive
	return files, nil
}

func git(checkout string, args ...string) ([]byte, error) {
	command := exec.Command("git", append([]string{"-C", checkout}, args...)...)
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git failed in %s (%w): %s", checkout, err, &complaint)
	}
	return output, nil
}

func writeWhole(folder string, files map[string][]byte) error {
	partial, err := os.MkdirTemp(filepath.Dir(folder), ".release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	for name, content := range files {
		path := filepath.Join(partial, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return cmp.Or(os.Chmod(partial, 0o755), os.Rename(partial, folder))
}
