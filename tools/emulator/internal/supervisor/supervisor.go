// Package supervisor runs a command, and fails it for a finding in any of its processes, however
// those end.
package supervisor

import (
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/journal"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// failed is the exit status for a finding, as in the library.
const failed = 70

// Run runs a command and ends as it does, or with status 70. Given some GPUs, it runs it on each until it
// fails. isTest says that it is a whole test of Bazel's. ifUnused is called if none of its processes has used
// HIP. Run returns only an error.
func Run(command, gpus []string, isTest bool, ifUnused func()) error {
	settings, err := report.ReadSettings()
	if err != nil {
		return err
	}
	outer := journal.Inherited()
	own, err := journal.Create()
	if err != nil {
		return fmt.Errorf("%w. Set TMPDIR to a folder that can be written", err)
	}
	if err := os.Setenv(journal.Variable, own.Path()); err != nil {
		return err
	}
	status := runOnEach(command, gpus)
	entries := own.Finish()
	if len(entries) == 0 {
		ifUnused()
	}
	result := summarise(entries, outer)
	// A fault ends its own process, and a test may expect that of a child.
	if status == 0 {
		result.faults = nil
	}
	reports := slices.Concat(result.findings[:min(len(result.findings), report.MostPrinted)], result.faults[:min(len(result.faults), report.MostPrinted)])
	for _, r := range reports {
		// As under pytest, which keeps a test's output to itself.
		if r.PrintedTo != journal.Stderr() {
			fmt.Fprint(os.Stderr, r.Text)
		}
	}
	if outer == nil {
		warnOfUnused(settings, result, status, isTest)
	}
	if path := os.Getenv("XML_OUTPUT_FILE"); isTest && outer == nil && path != "" && len(reports) > 0 {
		if err := addFailures(path, reports); err != nil {
			say("cannot add the reports to %s: %v", path, err)
		}
	}
	if len(result.findings) > 0 {
		say("%s", result.verdict(isTest))
		if status.Exited() {
			os.Exit(failed)
		}
	}
	endAs(status)
	return nil
}

func runOnEach(command, gpus []string) (status syscall.WaitStatus) {
	if len(gpus) == 0 {
		return runChild(command, nil)
	}
	for _, name := range gpus {
		say("running on %s", name)
		if status = runChild(command, append(os.Environ(), "RULES_ROCM_EMULATOR_ARCH="+name)); status != 0 {
			say("it has failed on %s", name)
			break
		}
	}
	return status
}

func say(format string, args ...any) { fmt.Fprintf(os.Stderr, report.Prefix+format+"\n", args...) }

// result is what all processes have found.
type result struct {
	findings, faults []*journal.Report
	matched          map[string]bool
}

// summarise also passes the entries on to the journal of an enclosing command.
func summarise(entries []journal.Entry, outer *journal.Journal) result {
	r := result{matched: map[string]bool{}}
	seen := map[string]bool{}
	for _, entry := range entries {
		if entry.Started != 0 {
			continue
		}
		if err := outer.Add(entry); err != nil {
			say("cannot record a finding: %v", err)
		}
		switch found := entry.Report; {
		case found == nil:
			r.matched[entry.Matched] = true
		case seen[found.Key]:
		case found.Kind == "":
			seen[found.Key], r.faults = true, append(r.faults, found)
		default:
			seen[found.Key], r.findings = true, append(r.findings, found)
		}
	}
	return r
}

func (r result) verdict(isTest bool) string {
	count := "1 finding"
	if len(r.findings) > 1 {
		count = fmt.Sprint(len(r.findings), " findings")
	}
	how := fmt.Sprintf("rocmctl emulate takes --suppress '%s:KERNEL'", r.findings[0].Kind)
	if isTest {
		how = fmt.Sprintf("the test's rule takes suppressions = [\"%s:KERNEL\"]", r.findings[0].Kind)
	}
	return fmt.Sprintf("%s in all. For one that must stay, %s.", count, how)
}

// warnOfUnused does not fail the command: another GPU, compiler or choice of cases may need them.
func warnOfUnused(settings report.Settings, r result, status syscall.WaitStatus, isTest bool) {
	if status.Signaled() || len(r.faults) > 0 {
		return
	}
	shards := os.Getenv("TEST_TOTAL_SHARDS")
	isPart := isTest && (shards != "" && shards != "0" && shards != "1" || os.Getenv("TESTBRIDGE_TEST_ONLY") != "")
	var warnings string
	for _, s := range settings.Suppressions {
		switch {
		case r.matched[s.String()] || !settings.On(s.Kind):
		case isPart:
			say("the suppression %q matched nothing in this part of the test. A run with no shards and no filter tells whether it is needed.", s)
		default:
			r.matched[s.String()] = true
			warning := fmt.Sprintf("the suppression %q matched nothing. Remove it, or correct the kernel's name.", s)
			say("%s", warning)
			warnings += warning + "\n"
		}
	}
	// Bazel shows this file even for a test that passes.
	if path := os.Getenv("TEST_WARNINGS_OUTPUT_FILE"); isTest && path != "" && warnings != "" {
		earlier, _ := os.ReadFile(path)
		if err := os.WriteFile(path, append(earlier, warnings...), 0o644); err != nil {
			say("%v", err)
		}
	}
}
