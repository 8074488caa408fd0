// Command runner runs a sample of a test program's cases, and holds the results against a list of
// known failures.
//
// Usage: runner FLAG... COMMAND...
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type options struct {
	oneIn                        uint
	suite, format, knownFailures string
	rules                        rules
	patience                     time.Duration
	command, programs            []string
}

func main() {
	log.SetFlags(0)
	if err := runSuite(os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func parseOptions(args []string) (o options, err error) {
	flags := flag.NewFlagSet("runner", flag.ContinueOnError)
	flags.StringVar(&o.suite, "suite", "", "the suite's `name` in the list of known failures")
	flags.StringVar(&o.format, "format", "", "how the program lists and runs cases: ggml, gtest, plain or pytest")
	flags.StringVar(&o.knownFailures, "known-failures", "", "the list's `file`")
	flags.Func("take", "`N:REGEXP` takes N cases of each group from those that match; the first such flag counts", o.rules.add)
	flags.UintVar(&o.oneIn, "one-in", 1, "keeps about one in `N` of the cases that are taken")
	flags.DurationVar(&o.patience, "patience", 20*time.Minute, "how long a case may hang before it is stopped")
	flags.Func("programs", "`files`, with spaces between them, to add to the command one at a time", func(files string) error {
		o.programs = strings.Fields(files)
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.command = flags.Args()
	if _, found := formats[o.format]; !found || len(o.command) == 0 {
		return o, errors.New("give a -format and a command; -help lists the flags")
	}
	return o, nil
}

func (o options) testPrograms() (programs []program) {
	whole := program{format: formats[o.format], command: o.command, patience: o.patience}
	if len(o.programs) == 0 {
		return []program{whole}
	}
	for _, file := range o.programs {
		one := whole
		one.prefix, one.command = filepath.Base(file)+":", append(slices.Clone(o.command), file)
		programs = append(programs, one)
	}
	return programs
}

func runSuite(args []string, out io.Writer) error {
	o, err := parseOptions(args)
	if err != nil {
		return err
	}
	known, err := readKnownFailures(o.knownFailures)
	if err != nil {
		return err
	}
	verdict := newVerdict(o.suite, known, out)
	for _, program := range o.testPrograms() {
		cases, err := program.list()
		if err != nil {
			return fmt.Errorf("cannot list the cases of %s: %w", program.command, err)
		}
		verdict.listed += len(cases)
		if err := program.run(thinned(o.rules.sample(cases, program.format.group), o.oneIn), verdict.add); err != nil {
			return err
		}
	}
	return verdict.finish()
}
