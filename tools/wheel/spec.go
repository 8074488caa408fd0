package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// spec is what the rule asks for. Its maps go from a path in the wheel to the file to put there.
type spec struct {
	Distribution, Version, Summary, License string
	// Variant follows the architectures in the local version.
	Variant string
	// pip keeps an installed wheel of the same version, which must then give the same results.
	VersionHasDigest bool   `json:"version_has_digest"`
	RequiresPython   string `json:"requires_python"`
	Requires         []string
	Files            map[string]string
	LicenseFiles     map[string]string `json:"license_files"`
	Lock             string
	Sources          []source
}

// source is a pinned source distribution from the Python package index.
type source struct {
	Registry, Project, Version, SHA256 string
	Patches                            []string
}

const (
	namePattern      = `[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?`
	numberPattern    = `(0|[1-9]\d*)`
	specifierPattern = `(~=|===?|!=|<=?|>=?) *[\w.*+!-]+`
	rangePattern     = specifierPattern + `( *, *` + specifierPattern + `)*`
	versionPattern   = `([1-9]\d*!)?N(\.N)*((a|b|rc)N)?(\.postN)?(\.devN)?`
)

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readSpec(path string) (*spec, error) {
	s := &spec{}
	return s, readJSON(path, s)
}

func (s *spec) validate() error {
	type field struct{ attribute, value, pattern, want string }
	var requirements []field
	for _, requirement := range s.Requires {
		pattern := namePattern + ` *(\[[\w., -]*\])? *(` + rangePattern + `|@ *\S+)? *(;.+)?`
		requirements = append(requirements, field{"requires", requirement, pattern, `a requirement such as "torch>=2.4"`})
	}
	for _, f := range slices.Concat([]field{
		{"distribution", s.Distribution, namePattern, "letters and digits, with . _ or - between them"},
		{"version", s.Version, strings.ReplaceAll(versionPattern, "N", numberPattern), "a normalised version with no + part, such as 1.2 or 1.2rc1"},
		{"summary", s.Summary, `.*`, "one line"},
		{"license", s.License, `[\w.+() -]*`, `an SPDX expression such as "MIT AND Apache-2.0"`},
		{"requires_python", s.RequiresPython, `(` + rangePattern + `)?`, `a range such as ">=3.9"`},
	}, requirements) {
		if strings.ContainsFunc(f.value, unicode.IsControl) || !regexp.MustCompile(`^(`+f.pattern+`)$`).MatchString(f.value) {
			return fmt.Errorf("%s is %q; give %s", f.attribute, f.value, f.want)
		}
	}
	return nil
}
