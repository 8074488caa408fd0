package main

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A case that compares arrays may print a line for each element.
const maxShownBytes = 3000

// verdict prints results, and collects all that differs from the list of known failures.
type verdict struct {
	suite            string
	out              io.Writer
	known            []*knownFailure
	used             map[*knownFailure]bool
	listed, findings int
	counts           map[outcome]int
	problems         []string
}

func newVerdict(suite string, known []*knownFailure, out io.Writer) *verdict {
	known = slices.DeleteFunc(slices.Clone(known), func(k *knownFailure) bool {
		return !slices.ContainsFunc(k.suites, func(pattern string) bool {
			matches, _ := path.Match(pattern, suite)
			return matches
		})
	})
	return &verdict{suite: suite, out: out, known: known, used: map[*knownFailure]bool{}, counts: map[outcome]int{}}
}

var finding = regexp.MustCompile(`rules_rocm emulator: \w+: .*(\n  .*)*`)

// addFindings goes by the kernel and not by the case, since only the first case that meets a bug reports it.
func (v *verdict) addFindings(r result) {
	for _, report := range finding.FindAllString(r.output, -1) {
		v.findings++
		i := slices.IndexFunc(v.known, func(k *knownFailure) bool { return k.cases == nil && k.output.MatchString(report) })
		if i < 0 {
			v.reject(result{name: r.name, output: report}, "has a finding that is not known")
			continue
		}
		v.used[v.known[i]] = true
		fmt.Fprintf(v.out, "    Known finding: %s\n", v.known[i].cause)
	}
}

func (v *verdict) add(r result) {
	v.counts[r.outcome]++
	fmt.Fprintf(v.out, "%s %.2f s %s\n", r.outcome, r.took.Seconds(), r.name)
	v.addFindings(r)
	i := slices.IndexFunc(v.known, func(k *knownFailure) bool { return k.cases != nil && k.cases.MatchString(r.name) })
	if i < 0 {
		if r.outcome == failed {
			v.reject(r, "failed")
		}
		return
	}
	entry := v.known[i]
	v.used[entry] = true
	switch {
	case r.outcome != failed:
		v.reject(r, "is a known failure, but did not fail")
	case !entry.output.MatchString(r.output):
		v.reject(r, "failed in another way than the known one")
	default:
		fmt.Fprintf(v.out, "    Known: %s\n", entry.cause)
	}
}

func (v *verdict) reject(r result, problem string) {
	v.problems = append(v.problems, r.name+" "+problem)
	shown := r.output
	if len(shown) > 2*maxShownBytes {
		shown = shown[:maxShownBytes] + "\n...\n" + shown[len(shown)-maxShownBytes:]
	}
	fmt.Fprintf(v.out, "    %s\n", strings.ReplaceAll(strings.TrimSpace(shown), "\n", "\n    "))
}

func (v *verdict) finish() error {
	fmt.Fprintf(v.out, "%s: %d passed of %d run; %d skipped themselves; %d listed; %d findings\n",
		v.suite, v.counts[passed], v.counts[passed]+v.counts[failed], v.counts[skipped], v.listed, v.findings)
	if v.counts[passed] == 0 {
		v.problems = append(v.problems, "no case passed")
	}
	for _, entry := range v.known {
		if !v.used[entry] && slices.Contains(entry.suites, v.suite) {
			v.problems = append(v.problems, fmt.Sprintf("the known failure %s matches no case that ran", cmp.Or(entry.cases, entry.output)))
		}
	}
	if len(v.problems) > 0 {
		return fmt.Errorf("%s failed:\n  %s", v.suite, strings.Join(v.problems, "\n  "))
	}
	return nil
}
