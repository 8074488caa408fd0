// Package recipe knows which packages make up each SDK, and resolves them into a lock.
package recipe

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rules-rocm/rules_rocm/tools/internal/apt"
	"github.com/rules-rocm/rules_rocm/tools/internal/lock"
	"github.com/rules-rocm/rules_rocm/tools/internal/lock/lockpb"
)

const (
	// versionPackage is the package whose version is the SDK's.
	versionPackage = "libamdhip64-dev"
	// snapshotDelay leaves Debian's snapshot archive time to import an index after its Date.
	snapshotDelay = 12 * time.Hour
)

// releaseNumber drops suffixes such as "+dfsg" from an upstream version.
var releaseNumber = regexp.MustCompile(`^[0-9]+(\.[0-9]+)*`)

// Recipe describes the SDK of one ROCm release.
type Recipe struct {
	rocm                  string
	llvmPrefix, hipPrefix string
	components            []component
}

type component struct {
	name, suite string
	roots       []string
	skip        []string // Globs of dependencies to leave out.
}

// Versions lists the ROCm releases that have a recipe.
func Versions() []string {
	var versions []string
	for _, recipe := range recipes {
		versions = append(versions, recipe.rocm)
	}
	return versions
}

// Find returns the recipe for a ROCm release such as "6.4".
func Find(rocm string) (Recipe, error) {
	i := slices.Index(Versions(), rocm)
	if i < 0 {
		return Recipe{}, fmt.Errorf("cannot lock ROCm %q; choose from: %s", rocm, strings.Join(Versions(), ", "))
	}
	return recipes[i], nil
}

// Resolve pins the packages that the mirror has today.
func (r Recipe) Resolve(ctx context.Context, mirror *url.URL) (*lockpb.Lock, error) {
	result := &lockpb.Lock{
		FormatVersion: lock.FormatVersion,
		Layout:        &lockpb.Layout{LlvmPrefix: r.llvmPrefix, HipPrefix: r.hipPrefix},
	}
	indexes := map[string]*apt.Index{}
	for _, c := range r.components {
		if indexes[c.suite] == nil {
			index, err := apt.FetchIndex(ctx, mirror, c.suite)
			if err != nil {
				return nil, err
			}
			indexes[c.suite] = index
		}
		packages, err := indexes[c.suite].Resolve(c.roots, slices.Concat(c.skip, alwaysSkipped))
		if err != nil {
			return nil, r.unavailable(fmt.Errorf("component %s: %w", c.name, err))
		}
		for _, pkg := range packages {
			if pkg.Name == versionPackage {
				result.RocmVersion = releaseNumber.FindString(pkg.Version.Version)
			}
		}
		result.Components = append(result.Components, pin(c.name, indexes[c.suite], packages))
	}
	if !strings.HasPrefix(result.RocmVersion+".", r.rocm+".") {
		return nil, r.unavailable(fmt.Errorf("%s is at version %s", versionPackage, result.RocmVersion))
	}
	return result, nil
}

func (r Recipe) unavailable(cause error) error {
	return fmt.Errorf("the mirror does not have ROCm %s: %w; pass --mirror with a snapshot of the archive that does", r.rocm, cause)
}

func pin(name string, index *apt.Index, packages []*apt.Package) *lockpb.Component {
	pinned := &lockpb.Component{
		Name: name,
		Archive: &lockpb.Archive{
			Kind:     lock.DebianKind,
			Suite:    index.Suite,
			Snapshot: index.Date.Add(snapshotDelay).Format(lock.SnapshotLayout),
		},
	}
	for _, pkg := range packages {
		pinned.Packages = append(pinned.Packages, &lockpb.Package{
			Name: pkg.Name, Version: pkg.Version.String(), Path: pkg.Path, Size: pkg.Size, Sha256: pkg.SHA256,
		})
	}
	return pinned
}
