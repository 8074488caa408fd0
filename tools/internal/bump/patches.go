package bump

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// StalePatch is one that does not apply.
type StalePatch struct {
	Name, Reason string
}

// CheckPatches tries the patches in a folder in the order of their names, as the build does, and
// leaves the source as it is.
func (s Source) CheckPatches(folder string) (stale []StalePatch, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	patched := map[string]string{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".patch" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		files, _, err := gitdiff.Parse(bytes.NewReader(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		trial := maps.Clone(patched)
		if reason := s.apply(files, trial); reason != "" {
			stale = append(stale, StalePatch{entry.Name(), reason})
		} else {
			patched = trial
		}
	}
	return stale, nil
}

// apply returns why it cannot. gitdiff's own would refuse a hunk that has only moved, which Bazel takes.
func (s Source) apply(files []*gitdiff.File, patched map[string]string) string {
	for _, file := range files {
		header := strings.TrimPrefix(file.NewName, "patched/")
		if _, read := patched[header]; !read {
			original, err := os.ReadFile(filepath.Join(s.dir, ckDir, "include", header))
			if err != nil {
				return header + " is gone"
			}
			patched[header] = "\n" + string(original)
		}
		for _, hunk := range file.TextFragments {
			before, after := "\n", "\n"
			for _, line := range hunk.Lines {
				if line.Old() {
					before += line.Line
				}
				if line.New() {
					after += line.Line
				}
			}
			switch text := patched[header]; {
			case strings.Contains(text, before):
				patched[header] = strings.Replace(text, before, after, 1)
			case strings.Contains(text, after):
				return fmt.Sprintf("%s has its change at line %d already", header, hunk.OldPosition)
			default:
				return fmt.Sprintf("%s differs at line %d", header, hunk.OldPosition)
			}
		}
	}
	return ""
}
