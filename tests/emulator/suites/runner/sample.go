package main

import (
	"bytes"
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// rule takes `count` cases of each group from those that match.
type rule struct {
	count int
	cases *regexp.Regexp
}

type rules []rule

func (r *rules) add(text string) error {
	number, pattern, _ := strings.Cut(text, ":")
	count, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	cases, err := regexp.Compile(pattern)
	*r = append(*r, rule{count, cases})
	return err
}

// sample takes the cases whose names have the lowest SHA-256, and all that no rule matches. It
// keeps their order.
func (r rules) sample(cases []string, group func(string) string) []string {
	byHash := slices.SortedFunc(slices.Values(cases), func(a, b string) int {
		first, second := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
		return bytes.Compare(first[:], second[:])
	})
	type share struct {
		rule  int
		group string
	}
	seen, leftOut := map[share]int{}, map[string]bool{}
	for _, name := range byHash {
		if i := slices.IndexFunc(r, func(r rule) bool { return r.cases.MatchString(name) }); i >= 0 {
			key := share{i, group(name)}
			seen[key]++
			leftOut[name] = seen[key] > r[i].count
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(name string) bool { return leftOut[name] })
}

// thinned goes by the other end of the hash.
func thinned(cases []string, oneIn uint) []string {
	return slices.DeleteFunc(cases, func(name string) bool {
		return uint(sha256.Sum256([]byte(name))[sha256.Size-1])%max(oneIn, 1) != 0
	})
}
