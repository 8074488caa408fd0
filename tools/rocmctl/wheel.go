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
)

// wheelSettings are the flags that are pip's settings too.
var wheelSettings = map[string]string{
	"model":     "build just what this model needs: a `NAME` on the Hugging Face hub, or a folder; may be repeated",
	"archs":     "the `GPUS`, with commas (default: GPU_ARCHS, or else this machine's)",
	"dtypes":    "these `TYPES` in place of the model's or the default wheel's",
	"head-dims": "these head `SIZES` likewise",
	"features":  "these `FEATURES` likewise",
}

func newWheelCommand() *cobra.Command {
	var (
		output, python     string
		train, printTarget bool
	)
	command := &cobra.Command{
		Use:   "wheel [flags]",
		Short: "Build the flash_attn wheel that pip would, and do not install it",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usageError(command, errors.New("it takes only flags; name a model with --model"))
			}
			destination, err := filepath.Abs(output)
			if err != nil {
				return err
			}
			if printTarget {
				destination = "--print-target"
			}
			arguments := []string{destination, fmt.Sprint("train=", train)}
			for name := range wheelSettings {
				values, _ := command.Flags().GetStringArray(name)
				for _, value := range values {
					arguments = append(arguments, strings.ReplaceAll(name, "-", "_")+"="+value)
				}
			}
			return runWheelBuilder(python, arguments)
		},
	}
	flags := command.Flags()
	for name, usage := range wheelSettings {
		flags.StringArray(name, nil, usage)
	}
	flags.BoolVar(&train, "train", false, "add what training needs")
	flags.BoolVar(&printTarget, "print-target", false, "print the targets for a BUILD file, and build nothing")
	flags.StringVarP(&output, "output", "o", ".", "the `FOLDER` that gets the wheel")
	flags.StringVar(&python, "python", "python3", "the `PROGRAM` that reads the model; a name on the hub needs huggingface_hub in it")
	return command
}

func runWheelBuilder(python string, arguments []string) error {
	program, err := exec.LookPath(python)
	if err != nil {
		return fmt.Errorf("%w; name a Python of 3.9 or later with --python", err)
	}
	// The runfiles hold only a link into rules_rocm's sources, all of which the build needs.
	module, err := runfiles.Path("MODULE.bazel")
	if err != nil {
		return err
	}
	if module, err = realPath(module); err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := os.Setenv("PWD", here); err != nil {
		return err
	}
	script := filepath.Join(filepath.Dir(module), "tools/pip/build_wheel.py")
	return syscall.Exec(program, append([]string{program, "-B", script}, arguments...), os.Environ())
}
