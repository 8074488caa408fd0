package hip

import (
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// cgoRule is a Go rule whose cdeps wait for the index to be whole.
type cgoRule struct {
	config     *config.Config
	rule       *rule.Rule // The one in the BUILD file.
	label      label.Label
	references []reference
}

func (f *folder) cgoRules() (rules []cgoRule) {
	for _, generated := range f.OtherGen {
		if !strings.HasPrefix(generated.Kind(), "go_") || generated.Attr("cgo") == nil {
			continue
		}
		files := slices.DeleteFunc(generated.AttrStrings("srcs"), func(name string) bool { return !isSourceName(name) && !hasExtension(name, ".go") })
		r := f.inFile(generated)
		rules = append(rules, cgoRule{f.Config, r, label.New("", f.Rel, r.Name()), f.references(f.Rel, files, nil)})
	}
	return rules
}

// inFile returns the rule that a generated one is merged into, or itself if it is new.
func (f *folder) inFile(generated *rule.Rule) *rule.Rule {
	if f.File == nil {
		return generated
	}
	for _, r := range f.File.Rules {
		importPath := r.AttrString("importpath")
		if kindOf(f.Config, r) == generated.Kind() && (r.Name() == generated.Name() || importPath != "" && importPath == generated.AttrString("importpath")) {
			return r
		}
	}
	return generated
}

// DoneGeneratingRules gives cgo rules the targets whose headers they include. It takes away only a
// hip_library, since any other library may be there for the link alone.
func (l *hipLanguage) DoneGeneratingRules() {
	for _, cgo := range l.cgoRules {
		written := labelsIn(cgo.rule, "cdeps", cgo.label)
		cdeps := slices.DeleteFunc(slices.Clone(written), func(dep label.Label) bool { return l.headers.isHIP[dep] })
		cdeps = append(cdeps, l.resolveAll(cgo.config, cgo.references, cgo.label, written)...)
		wanted := rule.NewRule(cgo.rule.Kind(), cgo.rule.Name())
		setList(wanted, cgo.rule, "cdeps", spell(cdeps, cgo.label))
		cgo.rule.SetSortedAttrs(append(slices.Clone(cgo.rule.SortedAttrs()), "cdeps"))
		rule.MergeRules(wanted, cgo.rule, map[string]bool{"cdeps": true}, cgo.label.String())
	}
}
