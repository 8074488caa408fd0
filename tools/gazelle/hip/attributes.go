package hip

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/buildtools/build"
	"github.com/bmatcuk/doublestar/v4"
)

// isPlain tells whether an attribute is absent or a list of strings: the forms that Gazelle edits.
func isPlain(r *rule.Rule, attribute string) bool {
	list, isList := r.Attr(attribute).(*build.ListExpr)
	return r.Attr(attribute) == nil || isList && len(r.AttrStrings(attribute)) == len(list.List)
}

// untouched is the value of an attribute that must stay as it is written.
type untouched struct{ expr build.Expr }

func (u untouched) BzlExpr() build.Expr               { return u.expr }
func (untouched) Merge(written build.Expr) build.Expr { return written }

// setList keeps to what the existing rule has, if there is one and its attribute is not plain.
func setList(r, existing *rule.Rule, attribute string, values []string) {
	if existing != nil && !isPlain(existing, attribute) {
		r.SetAttr(attribute, untouched{existing.Attr(attribute)})
	} else if len(values) > 0 {
		r.SetAttr(attribute, slices.Compact(slices.Sorted(slices.Values(values))))
	}
}

// filesOf lists the package's files in some attributes, through globs, every branch of a select,
// and the package's own hipify and filegroup targets.
func filesOf(f *rule.File, r *rule.Rule, attributes ...string) (files []string) {
	seen := map[string]bool{}
	var visit func(build.Expr, []build.Expr) error
	visit = func(expr build.Expr, _ []build.Expr) error {
		if glob, isGlob := rule.ParseGlobExpr(expr); isGlob {
			files = append(files, expand(filepath.Dir(f.Path), glob)...)
			return &build.StopTraversalError{}
		}
		text, isText := expr.(*build.StringExpr)
		if !isText || seen[text.Value] {
			return nil
		}
		seen[text.Value] = true
		name := strings.TrimPrefix(text.Value, ":")
		if isSourceName(name) {
			files = append(files, name)
			return nil
		}
		for _, group := range f.Rules {
			if group.Name() == name && (group.Kind() == "hipify" || group.Kind() == "filegroup") && group.Attr("srcs") != nil {
				build.WalkInterruptable(group.Attr("srcs"), visit)
			}
		}
		return nil
	}
	for _, attribute := range attributes {
		if expr := r.Attr(attribute); expr != nil {
			build.WalkInterruptable(expr, visit)
		}
	}
	return files
}

func expand(folder string, glob rule.GlobValue) (files []string) {
	for _, pattern := range glob.Patterns {
		// Bazel reports a bad pattern.
		matches, _ := doublestar.Glob(os.DirFS(folder), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		files = append(files, matches...)
	}
	return slices.DeleteFunc(files, func(name string) bool { return !isSourceName(name) || matchesAny(glob.Excludes, name) })
}
