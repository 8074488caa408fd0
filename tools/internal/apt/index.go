package apt

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"pault.ag/go/debian/version"
)

// Package is an index's entry for one .deb file.
type Package struct {
	Name    string
	Version version.Version
	Path    string // Relative to the archive's root.
	Size    uint64
	SHA256  string

	relations [2]string // Depends and Pre-Depends, parsed only for the few packages that are used.
}

// Index holds the newest version of each package of a suite.
type Index struct {
	Suite string
	Date  time.Time // When the archive published it.

	packages map[string]*Package
}

func (index *Index) read(text io.Reader) error {
	index.packages = map[string]*Package{}
	limited := &io.LimitedReader{R: text, N: maxIndexSize + 1}
	for fields, err := range paragraphs(limited) {
		if limited.N == 0 {
			break
		}
		if err != nil {
			return fmt.Errorf("not a package index: %.200s", err)
		}
		pkg := &Package{
			Name:      fields.Get("Package"),
			Path:      fields.Get("Filename"),
			SHA256:    fields.Get("SHA256"),
			relations: [2]string{fields.Get("Depends"), fields.Get("Pre-Depends")},
		}
		if pkg.Version, err = version.Parse(fields.Get("Version")); err != nil {
			return fmt.Errorf("package %q: Version: %w", pkg.Name, err)
		}
		if pkg.Size, err = strconv.ParseUint(fields.Get("Size"), 10, 64); err != nil {
			return fmt.Errorf("package %q: Size: %w", pkg.Name, err)
		}
		if other := index.packages[pkg.Name]; other == nil || version.Compare(pkg.Version, other.Version) > 0 {
			index.packages[pkg.Name] = pkg
		}
	}
	if limited.N == 0 {
		return fmt.Errorf("unpacks to over the limit of %d MiB", maxIndexSize>>20)
	}
	return nil
}
