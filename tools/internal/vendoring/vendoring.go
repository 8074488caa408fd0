// Package vendoring fills a folder with every download of a cold build. tools/launcher/vendor.sh
// has its layout, and is what reads it.
package vendoring

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/rules-rocm/rules_rocm/tools/internal/lock"
	"github.com/rules-rocm/rules_rocm/tools/internal/shipped"
	"github.com/rules-rocm/rules_rocm/tools/internal/store"
	"github.com/rules-rocm/rules_rocm/tools/internal/workspace"
)

const (
	// A folder has the first until it is whole, and then the second.
	unfinishedFile = "unfinished"
	formatFile     = "format"
	format         = "1"
)

// Options says what to vendor, for the module of the current folder.
type Options struct {
	Folder              string
	Targets, BuildFlags []string
	Progress            io.Writer
}

// Write adds to the folder, and removes nothing from it.
func Write(ctx context.Context, options Options) (err error) {
	module, err := workspace.Open(".")
	if err != nil {
		return err
	}
	sdks, err := module.SDKs()
	if err != nil {
		return err
	}
	if options.Folder, err = filepath.Abs(options.Folder); err != nil {
		return err
	}
	if err := claim(options.Folder); err != nil {
		return err
	}
	// Whole SDKs: which parts a machine needs depends on its GPU, its flags and what it runs.
	downloads := store.New(options.Folder, options.Progress)
	for _, sdk := range sdks {
		fmt.Fprintln(options.Progress, "rocmctl: vendoring ROCm", sdk.Name)
		parts := lock.Parts(sdk.Lock)
		if sdk.LockPath == "" {
			// Nobody asked for a shipped lock's libraries, which are large. The analysis gets those in use.
			parts = sdk.Lock.GetComponents()
		}
		for _, component := range parts {
			for archive, pkg := range lock.Packages(component) {
				if _, err := downloads.Download(ctx, sdk.Lock, archive, pkg); err != nil {
					return err
				}
			}
		}
	}
	if err := analyse(ctx, options); err != nil {
		return err
	}
	if err := dropUnpackedModules(filepath.Join(options.Folder, "go")); err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(options.Folder, formatFile), []byte(format+"\n"), 0o644); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(options.Folder, unfinishedFile))
}

// claim makes the folder, and refuses one that holds other things.
func claim(folder string) error {
	if err := store.CheckPlain(folder, "name another folder"); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if found, err := os.ReadFile(filepath.Join(folder, formatFile)); err == nil {
		if strings.TrimSpace(string(found)) != format {
			return fmt.Errorf("%s has another format than %s, which this rules_rocm writes; upgrade rules_rocm, or name another folder", folder, format)
		}
		return nil
	}
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == unfinishedFile }) {
		return fmt.Errorf("%s holds other files; name a new or empty folder", folder)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, unfinishedFile), nil, 0o644)
}

// dropUnpackedModules leaves of a Go module cache the part that serves as a proxy.
func dropUnpackedModules(cache string) error {
	entries, err := os.ReadDir(cache)
	for _, entry := range entries {
		if entry.Name() != "cache" {
			err = errors.Join(err, store.RemoveTree(filepath.Join(cache, entry.Name())))
		}
	}
	return err
}

// analyse has the launcher start from empty caches, so that nothing it needs goes unseen.
func analyse(ctx context.Context, options Options) (err error) {
	launcher, err := shipped.Path("tools/bazel")
	if err != nil {
		return err
	}
	cache, err := store.CacheDir()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(cache, "vendor-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.RemoveTree(scratch)) }()
	command := exec.CommandContext(ctx, launcher, slices.Concat(
		[]string{"--batch", "--output_user_root=" + scratch + "/bazel", "build"},
		options.BuildFlags,
		[]string{"--nobuild", "--repo_env=GO_REPOSITORY_USE_HOST_CACHE=1", "--experimental_convenience_symlinks=ignore", "--"},
		options.Targets,
		[]string{"@rules_rocm//tools/rocmctl"},
	)...)
	command.Env = append(os.Environ(), "BAZEL_REAL=", "RULES_ROCM_CACHE="+scratch, store.VendorVariable+"="+options.Folder, "RULES_ROCM_FILL_VENDOR=1")
	command.Stdout, command.Stderr = options.Progress, options.Progress
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGINT) }
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s is not whole: Bazel failed (%w), and its messages above say why; run again to go on", options.Folder, err)
	}
	return nil
}
