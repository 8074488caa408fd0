package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rules-rocm/rules_rocm/tools/internal/shipped"
	"github.com/rules-rocm/rules_rocm/tools/internal/workspace"
)

type initOptions struct {
	git, commit, archive, integrity string
	registry                        bool
}

func newInitCommand() *cobra.Command {
	var options initOptions
	command := &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Add rules_rocm to the MODULE.bazel of a repository",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			report, err := options.run(append(args, ".")[0])
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), report)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.git, "git", "", "take rules_rocm from the Git repository at `URL`, not from this copy")
	flags.StringVar(&options.commit, "commit", "", "with --git, the commit's `HASH`")
	flags.StringVar(&options.archive, "archive", "", "take rules_rocm from the release archive at `URL`, not from this copy")
	flags.StringVar(&options.integrity, "integrity", "", "with --archive, its `HASH` as in the release's source.json")
	flags.BoolVar(&options.registry, "registry", false, "take rules_rocm from a Bazel registry, not from this copy")
	command.MarkFlagsRequiredTogether("git", "commit")
	command.MarkFlagsRequiredTogether("archive", "integrity")
	command.MarkFlagsMutuallyExclusive("git", "archive", "registry")
	return command
}

func (o initOptions) run(folder string) (string, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%q is not a folder; name your repository's root", folder)
	}
	root, rootErr := realPath(folder)
	ownFile, ownErr := shipped.Path("MODULE.bazel")
	ownFile, linkErr := realPath(ownFile)
	if err := errors.Join(rootErr, ownErr, linkErr); err != nil {
		return "", err
	}
	own, ownErr := workspace.OpenAt(filepath.Dir(ownFile))
	module, err := workspace.OpenAt(root)
	if err := errors.Join(ownErr, err); err != nil {
		return "", err
	}
	changed, err := module.AddRulesROCm(own.Version(), o.override(root, own))
	if err != nil || !changed {
		return module.Path() + " has rules_rocm already, and is unchanged.", err
	}
	return "Added rules_rocm to " + module.Path() + ".", module.Save()
}

func (o initOptions) override(root string, own *workspace.Module) workspace.Override {
	switch {
	case o.registry:
		return workspace.Override{}
	case o.git != "":
		return workspace.Override{Kind: "git_override", Attributes: [][2]string{{"commit", o.commit}, {"remote", o.git}}}
	case o.archive != "":
		return workspace.Override{Kind: "archive_override", Attributes: [][2]string{
			{"integrity", o.integrity}, {"strip_prefix", "rules_rocm-" + own.Version()}, {"urls", o.archive},
		}}
	}
	path, _ := filepath.Rel(root, own.Root) // Both are absolute.
	return workspace.Override{Kind: "local_path_override", Attributes: [][2]string{{"path", path}}}
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
