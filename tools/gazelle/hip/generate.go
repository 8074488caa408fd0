package hip

import (
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// target is a rule as it should be.
type target struct {
	kind, name string
	existing   *rule.Rule
	srcs, hdrs []string // For attributes that are plain lists.
	files      []string // All that it compiles or offers, however it is named.
}

func (t *target) add(file string) {
	if isHeader(file) {
		t.hdrs = append(t.hdrs, file)
	} else {
		t.srcs = append(t.srcs, file)
	}
	t.files = append(t.files, file)
}

// folder works out the rules of one package.
type folder struct {
	language.GenerateArgs
	sourceFolder
	claims  claims
	targets []*target
	taken   map[string]bool
}

func (l *hipLanguage) GenerateRules(args language.GenerateArgs) (result language.GenerateResult) {
	f := folder{GenerateArgs: args, sourceFolder: sourceFolder{args.Dir, map[string]source{}}, taken: map[string]bool{}}
	f.claims, _ = args.Config.Exts[languageName].(claims)
	l.cgoRules = append(l.cgoRules, f.cgoRules()...)
	unclaimed := slices.DeleteFunc(slices.Clone(args.RegularFiles), func(name string) bool { return f.claims.has(path.Join(args.Rel, name)) })
	if args.File == nil && f.claims.reachesInto(args.Rel, args.RegularFiles) {
		if i := slices.IndexFunc(unclaimed, isKernelSource); i >= 0 {
			log.Printf("%s gets no rule, since //%s names other files of its folder. Add it there.", path.Join(args.Rel, unclaimed[i]), f.claims.pkg)
		}
		return result
	}
	f.readExisting()
	f.place(unclaimed)
	for _, t := range f.targets {
		if r := f.rule(t); r.Attr("srcs") == nil && r.Attr("hdrs") == nil {
			// A rule that never had files, such as one of deps alone, is not Gazelle's to delete.
			if len(t.existing.AttrStrings("srcs"))+len(t.existing.AttrStrings("hdrs")) > 0 {
				result.Empty = append(result.Empty, r)
			}
		} else {
			result.Gen = append(result.Gen, r)
			result.Imports = append(result.Imports, needs{f.references(args.Rel, t.files, t.files), t.existing})
		}
	}
	return result
}

// readExisting leaves each file in the rule that has it, unless the file is gone.
func (f *folder) readExisting() {
	for _, r := range f.OtherGen {
		f.taken[r.Name()] = true
	}
	if f.File == nil {
		return
	}
	for _, r := range f.File.Rules {
		f.taken[r.Name()] = true
		if kind := kindOf(f.Config, r); r.Name() != "" && (kind == libraryKind || kind == binaryKind || kind == testKind) {
			f.targets = append(f.targets, &target{
				kind: kind, name: r.Name(), existing: r,
				srcs:  slices.DeleteFunc(r.AttrStrings("srcs"), f.isGone),
				hdrs:  slices.DeleteFunc(r.AttrStrings("hdrs"), f.isGone),
				files: filesOf(f.File, r, "srcs", "hdrs", "textual_hdrs"),
			})
		}
	}
}

func (f *folder) isGone(name string) bool {
	_, err := os.Lstat(filepath.Join(f.Dir, name))
	return os.IsNotExist(err) && isSourceName(name) && !slices.Contains(f.GenFiles, name) && !slices.ContainsFunc(f.File.Rules, func(r *rule.Rule) bool { return r.Name() == name })
}

func (f *folder) place(unclaimed []string) {
	var forLibrary []string
	for _, name := range unclaimed {
		switch {
		case isKernelSource(name) && strings.HasSuffix(stem(name), "_test"):
			f.newTarget(testKind, stem(name)).add(name)
		case isKernelSource(name) && f.source(name).hasMain:
			f.newTarget(binaryKind, stem(name)).add(name)
		case isKernelSource(name) || hasExtension(name, ".cuh"):
			forLibrary = append(forLibrary, name)
		}
	}
	if forLibrary = append(forLibrary, f.headersInUse(unclaimed, forLibrary)...); len(forLibrary) > 0 {
		library := f.library()
		for _, name := range forLibrary {
			library.add(name)
		}
	}
}

// headersInUse picks the headers that the folder's HIP code includes, or is named after.
func (f *folder) headersInUse(unclaimed, forLibrary []string) (headers []string) {
	free := map[string]bool{}
	for _, name := range unclaimed {
		free[path.Join(f.Rel, name)] = isHeader(name) && !hasExtension(name, ".cuh")
	}
	users := slices.Clone(forLibrary)
	for _, t := range f.targets {
		users = append(users, t.files...)
	}
	for i := 0; i < len(users); i++ {
		wanted := []string{path.Join(f.Rel, stem(users[i])+".h"), path.Join(f.Rel, stem(users[i])+".hpp")}
		for _, r := range f.references(f.Rel, users[i:i+1], nil) {
			wanted = append(wanted, r.relative, r.name)
		}
		for _, header := range wanted {
			if free[header] {
				free[header] = false
				headers, users = append(headers, path.Base(header)), append(users, path.Base(header))
			}
		}
	}
	return headers
}

// library returns the one that takes new files: the only one, else the one named after the folder.
func (f *folder) library() *target {
	name := path.Base(path.Join(languageName, f.Rel))
	editable := slices.DeleteFunc(slices.Clone(f.targets), func(t *target) bool {
		return t.kind != libraryKind || t.existing.ShouldKeep() || !isPlain(t.existing, "srcs") || !isPlain(t.existing, "hdrs")
	})
	for _, t := range editable {
		if len(editable) == 1 || t.name == name || t.name == name+"_hip" {
			return t
		}
	}
	return f.newTarget(libraryKind, name)
}

func (f *folder) newTarget(kind, name string) *target {
	for f.taken[name] {
		name += "_hip"
	}
	f.taken[name] = true
	f.targets = append(f.targets, &target{kind: kind, name: name})
	return f.targets[len(f.targets)-1]
}

func (f *folder) rule(t *target) *rule.Rule {
	r := rule.NewRule(t.kind, t.name)
	setList(r, t.existing, "srcs", t.srcs)
	setList(r, t.existing, "hdrs", t.hdrs)
	if t.existing != nil {
		return r
	}
	if len(t.srcs) == 0 && slices.ContainsFunc(t.hdrs, func(name string) bool { return hasExtension(name, ".cuh") }) {
		r.SetAttr("hipify", true)
	}
	if t.kind != testKind && (f.File == nil || !f.File.HasDefaultVisibility()) {
		r.SetAttr("visibility", []string{rule.CheckInternalVisibility(f.Rel, "//visibility:public")})
	}
	return r
}
