// Command release writes the archive of the checked-out commit with its programs prebuilt, and its
// entry for a Bazel registry. See docs/contributing.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/runfiles"
)

func main() {
	var o options
	o.entry.addFlags(flag.CommandLine)
	flag.Func("gpus", "also build the wheels and kernel packages of these `GPUS`, with commas, and an index for pip", func(list string) error {
		o.gpus = append(o.gpus, strings.Split(list, ",")...)
		return nil
	})
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(o options, args []string) error {
	o.checkout = os.Getenv("BUILD_WORKSPACE_DIRECTORY")
	if len(args) != 1 || o.checkout == "" {
		return errors.New("usage: tools/bazel run //tools/release -- [-base-url URL] [-gpus GPUS] [-maintainer FIELDS]... NEW_FOLDER")
	}
	if o.folder = filepath.Clean(args[0]); !filepath.IsAbs(o.folder) {
		o.folder = filepath.Join(os.Getenv("BUILD_WORKING_DIRECTORY"), o.folder)
	}
	var err error
	if o.programs, err = runfiles.Path("tools/programs"); err != nil {
		return err
	}
	if err := release(o); err != nil {
		return err
	}
	fmt.Println("Wrote the archive and its registry entry to", o.folder)
	if len(o.entry.maintainers) == 0 {
		fmt.Fprintln(os.Stderr, "note: the Central Registry refuses an entry without maintainers; name each with -maintainer")
	}
	return nil
}
