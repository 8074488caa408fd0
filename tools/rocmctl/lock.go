package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-rocm/rules_rocm/tools/internal/apt"
	"github.com/rules-rocm/rules_rocm/tools/internal/lock"
	"github.com/rules-rocm/rules_rocm/tools/internal/lock/lockpb"
	"github.com/rules-rocm/rules_rocm/tools/internal/recipe"
)

type lockOptions struct {
	rocm, output, mirror, check string
}

func newLockCommand() *cobra.Command {
	var options lockOptions
	command := &cobra.Command{
		Use:                   "lock (--rocm VERSION --output FILE [--mirror URL] | --check FILE)",
		Short:                 "Write an SDK lock, or check one",
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) error {
			var (
				pinned *lockpb.Lock
				err    error
			)
			switch {
			case len(args) == 0 && options.check != "" && options == lockOptions{check: options.check}:
				pinned, err = lock.ReadFile(options.check)
			case len(args) == 0 && options.check == "" && options.rocm != "" && options.output != "":
				pinned, err = writeLock(command.Context(), options)
			default:
				err = usageError(command, errors.New("give either --rocm VERSION and --output FILE, or --check FILE alone"))
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(command.OutOrStdout(), summarize(pinned))
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.rocm, "rocm", "", "the ROCm `VERSION` to pin: "+strings.Join(recipe.Versions(), ", "))
	flags.StringVar(&options.output, "output", "", "the `FILE` to write")
	flags.StringVar(&options.mirror, "mirror", "", "a Debian mirror's `URL` (default: $"+apt.MirrorVariable+", else apt's)")
	flags.StringVar(&options.check, "check", "", "check that `FILE` is a valid lock, without using the network")
	return command
}

func writeLock(ctx context.Context, options lockOptions) (*lockpb.Lock, error) {
	sdk, err := recipe.Find(options.rocm)
	if err != nil {
		return nil, err
	}
	mirror, err := apt.FindMirror(ctx, options.mirror)
	if err != nil {
		return nil, err
	}
	pinned, err := sdk.Resolve(ctx, mirror)
	if err != nil {
		return nil, err
	}
	return pinned, lock.WriteFile(options.output, pinned)
}

func summarize(pinned *lockpb.Lock) string {
	var text strings.Builder
	fmt.Fprintf(&text, "ROCm %s\n", pinned.RocmVersion)
	for _, component := range pinned.Components {
		var megabytes float64
		for _, pkg := range component.Packages {
			megabytes += float64(pkg.Size) / 1e6
		}
		fmt.Fprintf(&text, "  %-9s %3d packages %6.1f MB  %s %s\n",
			component.Name, len(component.Packages), megabytes, component.Archive.Suite, component.Archive.Snapshot)
	}
	return text.String()
}
