package bump

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/rules-rocm/rules_rocm/tools/internal/text/patch"
)

// StalePatch is one that does not apply.
type StalePatch struct {
	Name, Reason string
}

// CheckPatches tries the patches in a folder in the order of their names, and then those for
// score modifiers in its subfolder, as the build does. It leaves the source as it is.
func (s Source) CheckPatches(folder string) (stale []StalePatch, err error) {
	files := os.DirFS(folder)
	names, err := fs.Glob(files, "*.patch")
	later, laterErr := fs.Glob(files, "*/*.patch")
	if err := cmp.Or(err, laterErr); err != nil {
		return nil, err
	}
	patched := map[string]string{}
	for _, name := range append(names, later...) {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		changes, _, err := gitdiff.Parse(bytes.NewReader(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		trial := maps.Clone(patched)
		if reason := s.apply(changes, trial); reason != "" {
			stale = append(stale, StalePatch{name, reason})
		} else {
			patched = trial
		}
	}
	return stale, nil
}

// apply returns why it cannot.
func (s Source) apply(files []*gitdiff.File, patched map[string]string) string {
	for _, file := range files {
		header := strings.TrimPrefix(file.NewName, "patched/")
		if _, read := patched[header]; !read {
			original, err := os.ReadFile(filepath.Join(s.dir, "include", header))
			if err != nil {
				return header + " is gone"
			}
			patched[header] = string(original)
		}
		var err error
		if patched[header], err = patch.Apply(file, patched[header]); err != nil {
			return header + " " + err.Error()
		}
	}
	return ""
}
