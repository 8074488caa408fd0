package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

const moduleName = "rules_rocm"

// Override says where rules_rocm comes from.
type Override struct {
	Kind       string // Such as "git_override"; empty for a registry.
	Attributes [][2]string
}

// Version returns the module's own.
func (m *Module) Version() string {
	for _, rule := range m.file.Rules("module") {
		return rule.AttrString("version")
	}
	return ""
}

// AddRulesROCm adds what the module lacks of the dependency, with its override, and @rocm. It
// tells whether that was anything.
func (m *Module) AddRulesROCm(version string, override Override) (bool, error) {
	before := len(m.file.Stmt)
	if _, found := m.rulesROCm(); !found {
		if len(m.file.Rules("include")) > 0 {
			return false, fmt.Errorf("%s includes files that may already name rules_rocm; add its bazel_dep by hand, and run this again", m.Path())
		}
		m.addCall("bazel_dep", [][2]string{{"name", moduleName}, {"version", version}})
		if override.Kind != "" && !slices.ContainsFunc(m.file.Rules(""), isOverride) {
			m.addCall(override.Kind, append([][2]string{{"module_name", moduleName}}, override.Attributes...))
		}
	}
	imported, err := m.importsHub()
	if err == nil && !imported {
		var proxy string
		proxy, err = m.proxy(SDKTag)
		m.file.Stmt = append(m.file.Stmt, compactCall("use_repo", &build.Ident{Name: proxy}, &build.StringExpr{Value: SDKTag.Extension}))
	}
	return len(m.file.Stmt) > before, err
}

func isOverride(rule *build.Rule) bool {
	return strings.HasSuffix(rule.Kind(), "_override") && rule.AttrString("module_name") == moduleName
}

func (m *Module) addCall(function string, attributes [][2]string) {
	call := compactCall(function)
	for _, attribute := range attributes {
		var value build.Expr = &build.StringExpr{Value: attribute[1]}
		if attribute[0] == "urls" {
			value = &build.ListExpr{List: []build.Expr{value}}
		}
		build.NewRule(call).SetAttr(attribute[0], value)
	}
	m.file.Stmt = append(m.file.Stmt, call)
}

func (m *Module) importsHub() (bool, error) {
	isHub := func(argument build.Expr) bool {
		if renamed, isRenamed := argument.(*build.AssignExpr); isRenamed {
			argument = renamed.RHS
		}
		text, isText := argument.(*build.StringExpr)
		return isText && text.Value == SDKTag.Extension
	}
	for _, rule := range m.file.Rules("use_repo") {
		if !slices.ContainsFunc(rule.Call.List, isHub) {
			continue
		}
		if !slices.Contains(m.proxies(SDKTag), build.FormatString(rule.Call.List[0])) {
			return false, fmt.Errorf("%s has a repository @rocm of another extension; rename or remove that one", m.Path())
		}
		return true, nil
	}
	return false, nil
}
