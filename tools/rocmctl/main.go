// Command rocmctl pins ROCm SDKs, audits wheels, checks builds, and inspects and emulates ROCm binaries. See docs/rocmctl.md.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	if err := newRootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "rocmctl:", err)
		os.Exit(1)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "rocmctl",
		Short:             "Pin ROCm SDKs, audit wheels, check builds, and inspect and emulate ROCm binaries",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) error { return enterCallersDirectory() },
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(newAuditCommand(), newEmulateCommand(), newInspectCommand(), newLockCommand(), newReproCommand())
	return root
}

// enterCallersDirectory undoes `bazel run`'s move into the runfiles tree, so that relative paths
// mean what the user typed.
func enterCallersDirectory() error {
	if directory := os.Getenv("BUILD_WORKING_DIRECTORY"); directory != "" {
		return os.Chdir(directory)
	}
	return nil
}

func usageError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
}
