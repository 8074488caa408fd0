package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

const moduleFile = "MODULE.bazel"

// Tag names a tag of one of rules_rocm's module extensions.
type Tag struct {
	File, Extension, Name string
}

// The tags that pin something.
var (
	SDKTag              = Tag{"//rocm_toolchain:extensions.bzl", "rocm", "sdk"}
	LocalTag            = Tag{"//rocm_toolchain:extensions.bzl", "rocm", "local"}
	FlashAttentionTag   = Tag{"//third_party/flash_attention:extension.bzl", "flash_attention", "pin"}
	ComposableKernelTag = Tag{FlashAttentionTag.File, FlashAttentionTag.Extension, "composable_kernel"}
)

// Module is a MODULE.bazel file, with those that it includes.
type Module struct {
	Root string

	files []*file
}

// Open reads the module that dir is in.
func Open(dir string) (*Module, error) {
	root, err := FindRoot(dir)
	if err != nil {
		return nil, err
	}
	return OpenAt(root)
}

// OpenAt reads the module whose root is known. With no MODULE.bazel, it is empty.
func OpenAt(root string) (*Module, error) {
	m := &Module{Root: root}
	if _, err := m.read(m.Path()); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Module) main() *file { return m.files[0] }

func (m *Module) add(statement build.Expr) { m.main().Stmt = append(m.main().Stmt, statement) }

// Path returns the file's path.
func (m *Module) Path() string { return filepath.Join(m.Root, moduleFile) }

// proxies lists the variables that stand for a tag's extension.
func (f *file) proxies(tag Tag) (names []string) {
	for _, statement := range f.Stmt {
		assignment, ok := statement.(*build.AssignExpr)
		if !ok {
			continue
		}
		call, ok := assignment.RHS.(*build.CallExpr)
		if !ok || build.FormatString(call.X) != "use_extension" {
			continue
		}
		if strings.HasSuffix(stringArgument(call, 0, "extension_bzl_file"), tag.File) && stringArgument(call, 1, "extension_name") == tag.Extension {
			names = append(names, build.FormatString(assignment.LHS))
		}
	}
	return names
}

// Tags returns the uses of a tag, in order.
func (m *Module) Tags(tag Tag) (uses []*build.Rule) {
	for _, s := range m.uses(tag) {
		uses = append(uses, s.Rule)
	}
	return uses
}

func (m *Module) uses(tag Tag) []statement {
	return slices.DeleteFunc(m.main().statements(), func(s statement) bool {
		proxy, name, _ := strings.Cut(s.Kind(), ".")
		return name != tag.Name || !slices.Contains(s.file.proxies(tag), proxy)
	})
}

// AddTag appends a use of the tag, with no attributes.
func (m *Module) AddTag(tag Tag) (*build.Rule, error) {
	proxy, err := m.proxy(tag)
	if err != nil {
		return nil, err
	}
	call := &build.CallExpr{X: &build.DotExpr{X: &build.Ident{Name: proxy}, Name: tag.Name}}
	m.add(call)
	return build.NewRule(call), nil
}

// proxy returns a variable that stands for a tag's extension, and adds one if need be.
func (m *Module) proxy(tag Tag) (string, error) {
	if proxies := m.main().proxies(tag); len(proxies) > 0 {
		return proxies[0], nil
	}
	dependency, found := m.rulesROCm()
	if !found {
		return "", fmt.Errorf("%s does not depend on rules_rocm; add it with `rocmctl init`", m.Path())
	}
	name, repository := m.freeName(tag.Extension), ""
	if dependency.Kind() == "bazel_dep" {
		repository = "@" + cmp.Or(dependency.AttrString("repo_name"), moduleName)
	}
	m.add(&build.AssignExpr{
		LHS: &build.Ident{Name: name}, Op: "=",
		RHS: compactCall("use_extension", &build.StringExpr{Value: repository + tag.File}, &build.StringExpr{Value: tag.Extension}),
	})
	return name, nil
}

func compactCall(function string, arguments ...build.Expr) *build.CallExpr {
	return &build.CallExpr{X: &build.Ident{Name: function}, List: arguments, ForceCompact: true}
}

func (m *Module) freeName(name string) string {
	for _, statement := range m.main().Stmt {
		if assignment, ok := statement.(*build.AssignExpr); ok && build.FormatString(assignment.LHS) == name {
			return m.freeName(name + "_pin")
		}
	}
	return name
}

// SetString sets an attribute, in place of the first of it and its alternatives that is there. The
// comments of that one stay.
func SetString(rule *build.Rule, name, value string, alternatives ...string) {
	for _, old := range append([]string{name}, alternatives...) {
		if attribute := rule.AttrDefn(old); attribute != nil {
			attribute.LHS.(*build.Ident).Name = name
			attribute.RHS = &build.StringExpr{Value: value, Comments: *attribute.RHS.Comment()}
			return
		}
	}
	rule.SetAttr(name, &build.StringExpr{Value: value})
}
