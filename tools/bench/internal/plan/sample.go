package plan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var afterFamily = regexp.MustCompile(`_(bf16|fp16|d\d+)(_.*)?$`)

// Family returns the part of a batch's key before its type and head size, such as "fwd_splitkv".
func Family(key string) string { return afterFamily.ReplaceAllString(key, "") }

// Sample draws one batch of each family, and then any others until it has count. Batches are ranked
// by a hash of seed and key, so a larger sample holds the smaller, and new batches reshuffle nothing.
func (p *Plan) Sample(seed uint64, count int) ([]string, error) {
	rank := func(key string) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, key))) }
	var sample, others []string
	seen := map[string]bool{}
	for _, key := range slices.SortedFunc(maps.Keys(p.Batches), func(a, b string) int { return strings.Compare(rank(a), rank(b)) }) {
		if seen[Family(key)] {
			others = append(others, key)
		} else {
			sample, seen[Family(key)] = append(sample, key), true
		}
	}
	if count == 0 {
		count = len(sample)
	}
	if count < len(sample) || count > len(p.Batches) {
		return nil, fmt.Errorf("cannot draw %d batches of %s: give from %d (one of each family) to %d (all), or name batches with --batch",
			count, p.Label, len(sample), len(p.Batches))
	}
	return append(sample, others[:count-len(sample)]...), nil
}
