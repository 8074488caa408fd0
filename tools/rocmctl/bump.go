package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/workspace"
)

func newBumpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bump",
		Short: "Move the module's pin of ROCm or flash-attention, and show what changes",
		RunE: func(command *cobra.Command, _ []string) error {
			return usageError(command, errors.New("say what to move: rocm or flash-attention"))
		},
	}
	command.PersistentFlags().Bool("dry-run", false, "show what would change, and write nothing")
	command.AddCommand(newBumpROCmCommand(), newBumpFlashAttentionCommand(), newBumpComposableKernelCommand())
	return command
}

// saveUnlessDryRun takes the steps, and then saves the module.
func saveUnlessDryRun(command *cobra.Command, module *workspace.Module, steps ...func() error) error {
	if dryRun, _ := command.Flags().GetBool("dry-run"); dryRun {
		_, err := fmt.Fprintln(command.OutOrStdout(), "nothing was written (--dry-run)")
		return err
	}
	return module.Save(steps...)
}
