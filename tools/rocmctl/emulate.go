package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/runfiles"
	"github.com/rules-rocm/rules_rocm/tools/rocmctl/internal/emulation"
)

type emulateOptions struct {
	arch, runtime, bazel string
	checks, suppressions []string
}

func newEmulateCommand() *cobra.Command {
	var options emulateOptions
	command := &cobra.Command{
		Use:   "emulate [flags] -- COMMAND [ARG...]",
		Short: "Run a HIP program on the emulator",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(command, errors.New("name a command to run"))
			}
			launcher, err := options.findLauncher(command, args[0])
			if err != nil {
				return err
			}
			if err := options.setVariables(); err != nil {
				return err
			}
			return syscall.Exec(launcher, append([]string{launcher}, args...), os.Environ())
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&options.arch, "arch", "", "the `GPU`, such as gfx90a or gfx1201, or \"each\" to run once on each that the program has code for (default: the first of those)")
	flags.StringArrayVar(&options.checks, "checks", nil, "`CHANGES` to the checks, with commas: -KIND, +KIND, none or all")
	flags.StringArrayVar(&options.suppressions, "suppress", nil, "let a known finding pass, as `KIND:KERNEL`; may be repeated")
	flags.StringVar(&options.runtime, "runtime", "", "the HIP runtime's `VERSION`, one of "+strings.Join(emulation.Runtimes, ", ")+" (default: the SDK's, unless the program is linked with another)")
	flags.StringVar(&options.bazel, "bazel", "", bazelFlagUsage)
	return command
}

// setVariables puts the flags' lists after those of the environment. The emulator judges them.
func (o emulateOptions) setVariables() error {
	extend := func(variable, separator string, values []string) error {
		if values == nil {
			return nil
		}
		return os.Setenv(variable, strings.Join(append([]string{os.Getenv(variable)}, values...), separator))
	}
	err := errors.Join(extend("RULES_ROCM_EMULATOR_CHECKS", ",", o.checks), extend("RULES_ROCM_EMULATOR_SUPPRESSIONS", ";", o.suppressions))
	if err != nil || o.arch == "" {
		return err
	}
	return os.Setenv("RULES_ROCM_EMULATOR_ARCH", o.arch)
}

func (o emulateOptions) findLauncher(command *cobra.Command, name string) (string, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%w; give the program's path, such as ./program", err)
	}
	if o.runtime == "" {
		root, err := runfiles.Root()
		if err != nil {
			return "", err
		}
		if err := os.Setenv("RUNFILES_DIR", filepath.Dir(root)); err != nil {
			return "", err
		}
		launcher := filepath.Join(root, "tools/emulator/emulator")
		if o.runtime = emulation.OtherRuntime(launcher, program); o.runtime == "" {
			return launcher, nil
		}
	}
	ctx, stop := untilInterrupted(command)
	defer stop()
	return emulation.Build(ctx, o.runtime, o.bazel, command.ErrOrStderr())
}
