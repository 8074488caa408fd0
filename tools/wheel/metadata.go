package main

import (
	"fmt"
	"maps"
	"slices"
)

func metadata(s *spec, version string) (text []byte) {
	add := func(field string, values ...string) {
		for _, value := range values {
			if value != "" {
				text = fmt.Appendf(text, "%s: %s\n", field, value)
			}
		}
	}
	add("Metadata-Version", "2.4")
	add("Name", s.Distribution)
	add("Version", version)
	add("Summary", s.Summary)
	add("License-Expression", s.License)
	add("License-File", slices.Sorted(maps.Keys(s.LicenseFiles))...)
	add("Requires-Python", s.RequiresPython)
	add("Requires-Dist", s.Requires...)
	add("Description-Content-Type", "text/plain")
	return fmt.Appendf(text, "\n%s %s, for AMD GPUs.\n%s\n", s.Distribution, version, s.Summary)
}

func wheelFile(tag string) []byte {
	return fmt.Appendf(nil, "Wheel-Version: 1.0\nGenerator: rules_rocm\nRoot-Is-Purelib: false\nTag: %s\n", tag)
}
