// Command rocmctl pins ROCm SDKs, and checks hosts, builds and ROCm binaries. See docs/reference/commands.md.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rules-rocm/rules_rocm/tools/internal/text/redact"
)

const bazelFlagUsage = "the `PROGRAM` to build with (default: the module's tools/bazel, else bazel, else rules_rocm's launcher)"

func main() {
	if err := newRootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "rocmctl:", redact.Text(err.Error()))
		os.Exit(1)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "rocmctl",
		Short:             "Pin ROCm SDKs, and check hosts, builds and ROCm binaries",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) error { return enterCallersDirectory() },
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newAuditCommand(), newBumpCommand(), newCompdbCommand(), newDoctorCommand(), newEmulateCommand(), newEnvCommand(),
		newExecCommand(), newInitCommand(), newInspectCommand(), newLockCommand(), newMatrixCommand(), newReproCommand(), newVendorCommand(), newWheelCommand(),
	)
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

// hostRoot returns the root of the system whose GPUs count.
func hostRoot() string { return cmp.Or(os.Getenv("RULES_ROCM_HOST_ROOT"), "/") }

// splitAtDash returns the arguments before "--", and those after it.
func splitAtDash(command *cobra.Command, args []string) (before, after []string) {
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// untilInterrupted catches signals, so that a command can stop Bazel and remove its files.
func untilInterrupted(command *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
}

func printReport(command *cobra.Command, report fmt.Stringer, asJSON bool) error {
	if !asJSON {
		_, err := fmt.Fprint(command.OutOrStdout(), report)
		return err
	}
	encoder := json.NewEncoder(command.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

func usageError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
}
