package report

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/debuginfo"
)

// The variables that hold the settings.
const (
	ChecksVariable       = "RULES_ROCM_EMULATOR_CHECKS"
	SuppressionsVariable = "RULES_ROCM_EMULATOR_SUPPRESSIONS"
)

// kinds is also in rules/private/hip/checks.bzl.
var kinds = []Kind{LDSRace, MemoryRace, Sync, Unwritten, Barrier, Wait, Hazard, Leak}

func kindNames() string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return strings.Join(names, ", ")
}

// Settings say which findings users want.
type Settings struct {
	Suppressions []Suppression
	on           map[Kind]bool
}

// Suppression hides the findings of one kind in some kernels.
type Suppression struct {
	Kind    Kind
	pattern string
	names   *regexp.Regexp
}

func (s Suppression) String() string { return string(s.Kind) + ":" + s.pattern }

func (s Suppression) matches(name debuginfo.Name) bool {
	return slices.ContainsFunc([]string{name.Whole, name.Qualified, name.Template}, func(form string) bool {
		return s.names.MatchString(withoutSpaces(form))
	})
}

// withoutSpaces lets "float *" and "> >" match however they are spaced.
func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// ReadSettings takes them from the environment.
func ReadSettings() (Settings, error) {
	return ParseSettings(os.Getenv(ChecksVariable), os.Getenv(SuppressionsVariable))
}

// ParseSettings takes the values of the two variables.
func ParseSettings(checks, suppressions string) (Settings, error) {
	s := Settings{on: map[Kind]bool{}}
	for _, kind := range kinds {
		s.on[kind] = kind != Leak
	}
	for _, word := range words(checks, ",") {
		switch kind := Kind(word[1:]); {
		case word == "all" || word == "none":
			for _, kind := range kinds {
				s.on[kind] = word == "all"
			}
		case (word[0] == '+' || word[0] == '-') && slices.Contains(kinds, kind):
			s.on[kind] = word[0] == '+'
		case slices.Contains(kinds, Kind(word)):
			return s, fmt.Errorf("%s has %q with no sign. Write +%[2]s to turn that check on, -%[2]s to turn it off, or none,+%[2]s for it alone", ChecksVariable, word)
		default:
			return s, fmt.Errorf("%s has %q. List, with commas, all, none, or + or - before one of %s", ChecksVariable, word, kindNames())
		}
	}
	for _, word := range words(suppressions, ";") {
		kind, pattern, _ := strings.Cut(word, ":")
		one := Suppression{Kind: Kind(strings.TrimSpace(kind)), pattern: strings.TrimSpace(pattern)}
		if !slices.Contains(kinds, one.Kind) || one.pattern == "" {
			return s, fmt.Errorf("%s has %q. List, with semicolons, KIND:KERNEL, where KIND is one of %s", SuppressionsVariable, word, kindNames())
		}
		var err error
		if one.names, err = regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(withoutSpaces(pattern)), `\*`, ".*") + "$"); err != nil {
			return s, fmt.Errorf("%s has %q: %w", SuppressionsVariable, word, err)
		}
		s.Suppressions = append(s.Suppressions, one)
	}
	return s, nil
}

func words(list, separator string) (words []string) {
	for word := range strings.SplitSeq(list, separator) {
		if word = strings.TrimSpace(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// On tells whether a check is on.
func (s Settings) On(kind Kind) bool { return s.on[kind] }

// AnyOn tells whether any check is.
func (s Settings) AnyOn() bool { return slices.ContainsFunc(kinds, s.On) }
