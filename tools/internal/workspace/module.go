package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
	"github.com/google/renameio/v2"

	"github.com/rules-rocm/rules_rocm/tools/internal/plaintext"
)

const (
	moduleFile    = "MODULE.bazel"
	maxModuleSize = 1 << 20
	byteOrderMark = "\uFEFF"
)

// Tag names a tag of one of rules_rocm's module extensions.
type Tag struct {
	File, Extension, Name string
}

// The tags that pin something.
var (
	SDKTag            = Tag{"//rocm_toolchain:extensions.bzl", "rocm", "sdk"}
	LocalTag          = Tag{"//rocm_toolchain:extensions.bzl", "rocm", "local"}
	FlashAttentionTag = Tag{"//third_party/flash_attention:extension.bzl", "flash_attention", "pin"}
)

// Module is a MODULE.bazel file.
type Module struct {
	Root string

	file     *build.File
	original []byte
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
func OpenAt(root string) (m *Module, err error) {
	m = &Module{Root: root}
	if m.original, err = plaintext.ReadFile(m.Path(), maxModuleSize); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text := bytes.ReplaceAll(bytes.TrimPrefix(m.original, []byte(byteOrderMark)), []byte("\r\n"), []byte("\n"))
	if m.file, err = build.ParseModule(m.Path(), text); err != nil {
		return nil, fmt.Errorf("%w; mend the file, and save it as UTF-8", err)
	}
	return m, nil
}

// Path returns the file's path.
func (m *Module) Path() string { return filepath.Join(m.Root, moduleFile) }

// proxies lists the variables that stand for a tag's extension.
func (m *Module) proxies(tag Tag) (names []string) {
	for _, statement := range m.file.Stmt {
		assignment, ok := statement.(*build.AssignExpr)
		if !ok {
			continue
		}
		call, ok := assignment.RHS.(*build.CallExpr)
		if !ok || build.FormatString(call.X) != "use_extension" {
			continue
		}
		argument := func(i int, keyword string) string {
			if i < len(call.List) {
				if positional, ok := call.List[i].(*build.StringExpr); ok {
					return positional.Value
				}
			}
			return build.NewRule(call).AttrString(keyword)
		}
		if strings.HasSuffix(argument(0, "extension_bzl_file"), tag.File) && argument(1, "extension_name") == tag.Extension {
			names = append(names, build.FormatString(assignment.LHS))
		}
	}
	return names
}

// Tags returns the uses of a tag, in order.
func (m *Module) Tags(tag Tag) (uses []*build.Rule) {
	proxies := m.proxies(tag)
	for _, rule := range m.file.Rules("") {
		proxy, name, _ := strings.Cut(rule.Kind(), ".")
		if slices.Contains(proxies, proxy) && name == tag.Name {
			uses = append(uses, rule)
		}
	}
	return uses
}

// AddTag appends a use of the tag, with no attributes.
func (m *Module) AddTag(tag Tag) (*build.Rule, error) {
	if len(m.file.Rules("include")) > 0 {
		return nil, fmt.Errorf("%s has no %s.%s, but includes files that may; move the tag into it", m.Path(), tag.Extension, tag.Name)
	}
	proxy, err := m.proxy(tag)
	if err != nil {
		return nil, err
	}
	call := &build.CallExpr{X: &build.DotExpr{X: &build.Ident{Name: proxy}, Name: tag.Name}}
	m.file.Stmt = append(m.file.Stmt, call)
	return build.NewRule(call), nil
}

// proxy returns a variable that stands for a tag's extension, and adds one if need be.
func (m *Module) proxy(tag Tag) (string, error) {
	if proxies := m.proxies(tag); len(proxies) > 0 {
		return proxies[0], nil
	}
	repository, found := m.rulesROCm()
	if !found {
		return "", fmt.Errorf("%s does not depend on rules_rocm; add it with `rocmctl init`", m.Path())
	}
	name := m.freeName(tag.Extension)
	m.file.Stmt = append(m.file.Stmt, &build.AssignExpr{
		LHS: &build.Ident{Name: name}, Op: "=",
		RHS: compactCall("use_extension", &build.StringExpr{Value: repository + tag.File}, &build.StringExpr{Value: tag.Extension}),
	})
	return name, nil
}

func compactCall(function string, arguments ...build.Expr) *build.CallExpr {
	return &build.CallExpr{X: &build.Ident{Name: function}, List: arguments, ForceCompact: true}
}

func (m *Module) freeName(name string) string {
	for _, statement := range m.file.Stmt {
		if assignment, ok := statement.(*build.AssignExpr); ok && build.FormatString(assignment.LHS) == name {
			return m.freeName(name + "_pin")
		}
	}
	return name
}

// rulesROCm returns what labels in rules_rocm start with.
func (m *Module) rulesROCm() (string, bool) {
	for _, rule := range m.file.Rules("") {
		switch {
		case rule.AttrString("name") != "rules_rocm":
		case rule.Kind() == "module":
			return "", true
		case rule.Kind() == "bazel_dep" && rule.AttrString("repo_name") != "":
			return "@" + rule.AttrString("repo_name"), true
		case rule.Kind() == "bazel_dep":
			return "@rules_rocm", true
		}
	}
	return "", false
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

// Save replaces the file with the edited one, whole, with its line endings, mode and links kept.
func (m *Module) Save() error {
	text := build.FormatWithoutRewriting(m.file)
	if bytes.Contains(m.original, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(m.original, []byte(byteOrderMark)) {
		text = append([]byte(byteOrderMark), text...)
	}
	path, err := filepath.EvalSymlinks(m.Path())
	if errors.Is(err, fs.ErrNotExist) {
		path = m.Path()
	} else if err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o644)
}
