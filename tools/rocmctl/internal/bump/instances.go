package bump

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/runfiles"
)

// Instances asks CK's generator for the names of its instances, as the build does.
func (s Source) Instances(ctx context.Context, python string) (map[string]bool, error) {
	lister, err := runfiles.Path("tools/attention/ck_instances/ck_instances.py")
	if err != nil {
		return nil, err
	}
	list := filepath.Join(s.dir, "instances.json")
	if output, err := exec.CommandContext(ctx, python, lister, filepath.Join(s.dir, generator), list).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the generator of %s failed (%w), so it cannot be built; choose another version:\n%.2000s", s.Pin, err, output)
	}
	var instances []struct{ Name string }
	listed, err := os.ReadFile(list)
	err = cmp.Or(err, json.Unmarshal(listed, &instances))
	names := map[string]bool{}
	for _, in := range instances {
		names[in.Name] = true
	}
	return names, err
}

// CompareInstances counts the instances gained and lost, and names up to limit of each.
func CompareInstances(before, after map[string]bool, limit int) string {
	changes := map[string][]string{}
	for _, name := range keysOfBoth(before, after) {
		if !before[name] {
			changes["+"] = append(changes["+"], name)
		} else if !after[name] {
			changes["-"] = append(changes["-"], name)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "kernel instances: %d -> %d (%d gained, %d lost)\n", len(before), len(after), len(changes["+"]), len(changes["-"]))
	for _, sign := range []string{"+", "-"} {
		for i, name := range changes[sign] {
			if i == limit {
				fmt.Fprintf(&text, "  %s %d more; --all names them\n", sign, len(changes[sign])-i)
				break
			}
			fmt.Fprintf(&text, "  %s %s\n", sign, name)
		}
	}
	return text.String()
}
