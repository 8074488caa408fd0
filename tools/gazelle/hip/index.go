package hip

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// headerIndex knows the repository's targets by each name under which their headers are included.
type headerIndex struct {
	providers map[string][]label.Label
	isHIP     map[label.Label]bool
}

func newHeaderIndex() headerIndex {
	return headerIndex{map[string][]label.Label{}, map[label.Label]bool{}}
}

// Imports sees a rule after it is merged, and so with what `# keep` has kept.
func (l *hipLanguage) Imports(c *config.Config, r *rule.Rule, f *rule.File) (specs []resolve.ImportSpec) {
	if kindOf(c, r) != libraryKind {
		return nil
	}
	l.headers.isHIP[label.New("", f.Pkg, r.Name())] = true
	for _, name := range l.headers.add(r, f, includeNames(r, f)) {
		specs = append(specs, resolve.ImportSpec{Lang: languageName, Imp: name})
	}
	return specs
}

func (x headerIndex) addForeign(c *config.Config, r *rule.Rule, f *rule.File) {
	switch kindOf(c, r) {
	case "cc_library":
		x.add(r, f, includeNames(r, f))
	case "flash_attention_library", "flash_attention_kernels":
		x.add(r, f, []string{"rocm_flash_attention.h"})
	}
}

func (x headerIndex) add(r *rule.Rule, f *rule.File, names []string) []string {
	target := label.New("", f.Pkg, r.Name())
	for _, name := range names {
		if !slices.Contains(x.providers[name], target) {
			x.providers[name] = append(x.providers[name], target)
		}
	}
	return names
}

func includeNames(r *rule.Rule, f *rule.File) (names []string) {
	below := func(folder, file string) (string, bool) {
		if !path.IsAbs(folder) {
			folder = path.Join("/", f.Pkg, folder)
		}
		return strings.CutPrefix("/"+file, strings.TrimSuffix(folder, "/")+"/")
	}
	for _, header := range filesOf(f, r, "hdrs", "textual_hdrs") {
		header = path.Join(f.Pkg, header)
		names = append(names, header)
		for _, folder := range r.AttrStrings("includes") {
			if name, found := below(folder, header); found {
				names = append(names, name)
			}
		}
		if strip, prefix := r.AttrString("strip_include_prefix"), r.AttrString("include_prefix"); strip+prefix != "" {
			if name, found := below(strip, header); found {
				names = append(names, path.Join(prefix, name))
			}
		}
	}
	return names
}
