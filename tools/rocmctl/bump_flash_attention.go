package main

import (
	"errors"
	"fmt"

	"github.com/bazelbuild/buildtools/build"
	"github.com/spf13/cobra"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/runfiles"
	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/workspace"
	"github.com/rules-rocm/rules_rocm/tools/rocmctl/internal/bump"
)

func newBumpFlashAttentionCommand() *cobra.Command {
	var sha256 string
	command := &cobra.Command{
		Use:   "flash-attention VERSION",
		Short: "Move flash-attention's Python package to another release",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(command, errors.New("give one version, such as 2.8.3"))
			}
			return bumpFlashAttention(command, args[0], sha256)
		},
	}
	command.Flags().StringVar(&sha256, "sha256", "", "the `HASH` that the source distribution must have (default: the index's)")
	return command
}

func bumpFlashAttention(command *cobra.Command, version, sha256 string) error {
	module, err := workspace.Open(".")
	if err != nil {
		return err
	}
	old, tag, err := findPin(module, workspace.FlashAttentionTag)
	if err != nil {
		return err
	}
	if sha256, err = bump.FlashAttentionSHA256(command.Context(), version, sha256); err != nil {
		return err
	}
	fmt.Fprintf(command.OutOrStdout(), "flash-attention %s -> %s\n", old.AttrString("version"), version)
	workspace.SetString(tag, "sha256", sha256)
	workspace.SetString(tag, "version", version)
	tag.Call.ForceMultiLine = true
	return saveUnlessDryRun(command, module)
}

// findPin returns the tag that counts now, and the module's own, which it adds if need be.
func findPin(module *workspace.Module, tag workspace.Tag) (current, own *build.Rule, err error) {
	if tags := module.Tags(tag); len(tags) > 0 {
		return tags[0], tags[0], nil
	}
	root, err := runfiles.Path(".")
	if err != nil {
		return nil, nil, err
	}
	rulesROCm, err := workspace.Open(root)
	if err != nil {
		return nil, nil, err
	}
	own, err = module.AddTag(tag)
	return rulesROCm.Tags(tag)[0], own, err
}
