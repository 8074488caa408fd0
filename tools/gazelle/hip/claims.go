package hip

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/buildtools/build"
	"github.com/bmatcuk/doublestar/v4"
)

// claims are the files that a BUILD file names in any way, even in a macro or a loop. Gazelle finds
// no new rule for those.
type claims struct {
	pkg            string
	files, folders map[string]bool // From the repository's root.
	globs          []rule.GlobValue
}

func claimsOf(f *rule.File) claims {
	c := claims{pkg: f.Pkg, files: map[string]bool{}, folders: map[string]bool{}}
	for _, statement := range f.File.Stmt {
		// Go's rules list every header of a cgo package.
		if call, isCall := statement.(*build.CallExpr); isCall && strings.HasPrefix(build.FormatString(call.X), "go_") {
			continue
		}
		build.WalkInterruptable(statement, func(expr build.Expr, _ []build.Expr) error {
			if glob, isGlob := rule.ParseGlobExpr(expr); isGlob {
				c.globs = append(c.globs, glob)
				return &build.StopTraversalError{}
			}
			if text, isText := expr.(*build.StringExpr); isText {
				c.add(strings.TrimPrefix(text.Value, ":"))
			}
			return nil
		})
	}
	return c
}

func (c claims) add(name string) {
	if !isSourceName(name) {
		return
	}
	c.files[path.Join(c.pkg, name)] = true
	for folder := path.Dir(name); folder != "." && folder != "/"; folder = path.Dir(folder) {
		c.folders[path.Join(c.pkg, folder)] = true
	}
}

func (c claims) has(file string) bool {
	name := strings.TrimPrefix(file, c.pkg+"/")
	return c.files[file] || slices.ContainsFunc(c.globs, func(glob rule.GlobValue) bool {
		return matchesAny(glob.Patterns, name) && !matchesAny(glob.Excludes, name)
	})
}

// reachesInto tells whether a new BUILD file in the folder would take files from this package.
func (c claims) reachesInto(folder string, names []string) bool {
	return c.folders[folder] || slices.ContainsFunc(names, func(name string) bool { return c.has(path.Join(folder, name)) })
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}
