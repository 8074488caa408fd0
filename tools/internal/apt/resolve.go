package apt

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"pault.ag/go/debian/dependency"
)

// Resolve returns the roots and all that they depend on, sorted by name. It drops a dependency whose
// first alternative matches a glob in skip, and otherwise takes the first alternative that the index
// has in a fitting version. Virtual packages are not followed.
func (index *Index) Resolve(roots, skip []string) ([]*Package, error) {
	var queue []*Package
	for _, name := range roots {
		pkg := index.packages[name]
		if pkg == nil {
			return nil, fmt.Errorf("suite %s has no package %s", index.Suite, name)
		}
		queue = append(queue, pkg)
	}
	chosen := map[string]*Package{}
	for ; len(queue) > 0; queue = queue[1:] {
		pkg := queue[0]
		if chosen[pkg.Name] != nil {
			continue
		}
		chosen[pkg.Name] = pkg
		needed, err := index.dependencies(pkg, skip)
		if err != nil {
			return nil, fmt.Errorf("package %s: %w", pkg.Name, err)
		}
		queue = append(queue, needed...)
	}
	return slices.SortedFunc(maps.Values(chosen), func(a, b *Package) int {
		return strings.Compare(a.Name, b.Name)
	}), nil
}

func (index *Index) dependencies(pkg *Package, skip []string) ([]*Package, error) {
	var needed []*Package
	for _, field := range pkg.relations {
		parsed, err := dependency.Parse(field)
		if err != nil {
			return nil, fmt.Errorf("cannot read the dependencies %.200q: %w", field, err)
		}
		for _, relation := range parsed.Relations {
			if len(relation.Possibilities) == 0 || matchesAny(skip, relation.Possibilities[0].Name) {
				continue
			}
			choice := index.choose(relation.Possibilities)
			if choice == nil {
				return nil, fmt.Errorf("needs %s, which suite %s does not have", relation, index.Suite)
			}
			needed = append(needed, choice)
		}
	}
	return needed, nil
}

func (index *Index) choose(alternatives []dependency.Possibility) *Package {
	for _, alternative := range alternatives {
		pkg := index.packages[alternative.Name]
		if pkg != nil && (alternative.Version == nil || alternative.Version.SatisfiedBy(pkg.Version)) {
			return pkg
		}
	}
	return nil
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(glob, name) // A malformed glob matches nothing.
		return matched
	})
}
