package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
	"github.com/spf13/cobra"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/runfiles"
	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/workspace"
	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/store"
	"github.com/rules-rocm/rules_rocm/tools/rocmctl/internal/bump"
	"github.com/rules-rocm/rules_rocm/tools/rocmctl/internal/sdkenv"
)

const instancesNamed = 10

// findPython returns the interpreter for CK's generator. Tests replace it.
var findPython = func(command *cobra.Command) (string, error) {
	cache, err := store.Open(command.ErrOrStderr())
	if err != nil {
		return "", err
	}
	sdk, err := workspace.ShippedSDK(workspace.DefaultSDK)
	if err != nil {
		return "", err
	}
	return sdkenv.Python(command.Context(), cache, sdk.Lock)
}

type composableKernelBump struct {
	sha256           string
	skipPatches, all bool
}

func newBumpComposableKernelCommand() *cobra.Command {
	var b composableKernelBump
	command := &cobra.Command{
		Use:   "composable-kernel SOURCE",
		Short: "Move Composable Kernel to that of a release of amd-aiter, a commit or an archive's URL",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(command, errors.New("give one release of amd-aiter, commit or URL"))
			}
			return b.run(command, args[0])
		},
	}
	flags := command.Flags()
	flags.StringVar(&b.sha256, "sha256", "", "the `HASH` that the wheel or the archive must have (default: the index's, or any)")
	flags.BoolVar(&b.skipPatches, "skip-patches", false, "build without the patches that do not apply")
	flags.BoolVar(&b.all, "all", false, "name every instance that is gained or lost")
	return command
}

// attributesOf pairs the tag's attributes with a pin's fields.
func attributesOf(pin *bump.Pin) map[string]*string {
	return map[string]*string{"aiter": &pin.Aiter, "commit": &pin.Commit, "url": &pin.URL, "strip_prefix": &pin.StripPrefix, "sha256": &pin.SHA256}
}

func (b composableKernelBump) run(command *cobra.Command, source string) error {
	asked, err := bump.ParsePin(source)
	if err != nil {
		return err
	}
	module, err := workspace.Open(".")
	if err != nil {
		return err
	}
	old, tag, err := findPin(module, workspace.ComposableKernelTag)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "rocmctl-bump-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	asked.SHA256 = b.sha256
	next, err := bump.FetchSource(command.Context(), asked, scratch)
	if err != nil {
		return err
	}
	var present bump.Pin
	for name, field := range attributesOf(&present) {
		*field = old.AttrString(name)
	}
	previous, err := bump.FetchSource(command.Context(), present, scratch)
	if err != nil {
		return fmt.Errorf("the present pin: %w", err)
	}
	stale, err := b.compare(command, previous, next)
	if err != nil {
		return err
	}
	if len(stale) > 0 && !b.skipPatches {
		return errors.New("nothing was written, since patches do not apply and some of them fix wrong results; " +
			"pass --skip-patches to build without them, and then run the numerical tests")
	}
	for _, name := range tag.AttrStrings("skip_patches") {
		if !slices.Contains(stale, name) {
			fmt.Fprintln(command.OutOrStdout(), name, "is no longer skipped")
		}
	}
	writePin(tag, next.Pin, stale)
	return saveUnlessDryRun(command, module)
}

func writePin(tag *build.Rule, pin bump.Pin, stale []string) {
	attributes := attributesOf(&pin)
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if value := *attributes[name]; value != "" {
			workspace.SetString(tag, name, value)
		} else {
			tag.DelAttr(name)
		}
	}
	skipped := &build.ListExpr{}
	for _, name := range stale {
		if !strings.Contains(name, "/") { // One for score modifiers fails only a build that has one.
			skipped.List = append(skipped.List, &build.StringExpr{Value: name})
		}
	}
	if tag.DelAttr("skip_patches"); len(skipped.List) > 0 {
		tag.SetAttr("skip_patches", skipped)
	}
	tag.Call.ForceMultiLine = true
}

// compare prints what changes, and returns the names of the patches that do not apply.
func (b composableKernelBump) compare(command *cobra.Command, previous, next bump.Source) (names []string, err error) {
	out := command.OutOrStdout()
	fmt.Fprintf(out, "Composable Kernel %s -> %s\n", previous.Pin, next.Pin)
	patches, err := runfiles.Path("third_party/composable_kernel")
	if err != nil {
		return nil, err
	}
	stale, err := next.CheckPatches(patches)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(out, "patches that no longer apply:", len(stale))
	for _, patch := range stale {
		fmt.Fprintf(out, "  %s: %s\n", patch.Name, patch.Reason)
		names = append(names, patch.Name)
	}
	python, err := findPython(command)
	if err != nil {
		return nil, err
	}
	before, beforeErr := previous.Instances(command.Context(), python)
	after, afterErr := next.Instances(command.Context(), python)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	limit := instancesNamed
	if b.all {
		limit = -1
	}
	_, err = fmt.Fprint(out, bump.CompareInstances(before, after, limit))
	return names, err
}
