package main

import (
	"encoding/json"
	"net/url"
	"strings"
)

type object = map[string]any

// sdkLock is the part of a lock that the SBOM repeats. The module extension has checked the file.
type sdkLock struct {
	Components, Libraries []sdkComponent
}

type sdkComponent struct {
	Name     string
	Archive  struct{ Kind string }
	Packages []struct{ Name, Version, SHA256 string }
	Base     *sdkComponent
}

// pins lists the component's packages, then its base's.
func (c sdkComponent) pins(name string) (pins []object) {
	registry := "deb/" + c.Archive.Kind
	if c.Archive.Kind == "therock" {
		registry = "generic"
	}
	for _, p := range c.Packages {
		pin := component(registry, p.Name, p.Version, p.SHA256)
		pin["properties"] = []object{{"name": "rules_rocm:sdk_component", "value": name}}
		pins = append(pins, pin)
	}
	if c.Base != nil {
		pins = append(pins, c.Base.pins(name)...)
	}
	return pins
}

// sbom lists the pins in CycloneDX, without the optional time and serial number.
func sbom(s *spec, version string) ([]byte, error) {
	var lock sdkLock
	if err := readJSON(s.Lock, &lock); err != nil {
		return nil, err
	}
	components := []object{}
	for _, source := range s.Sources {
		pin := component(source.Registry, source.Project, source.Version, source.SHA256)
		if len(source.Patches) > 0 {
			pin["pedigree"] = object{"notes": "Patched by rules_rocm: " + strings.Join(source.Patches, ", ")}
		}
		components = append(components, pin)
	}
	for _, part := range append(lock.Components, lock.Libraries...) {
		// The runtime has no part in a build.
		if part.Name != "runtime" {
			components = append(components, part.pins(part.Name)...)
		}
	}
	return json.MarshalIndent(object{
		"bomFormat":   "CycloneDX",
		"specVersion": "1.6",
		"version":     1,
		"metadata":    object{"component": object{"type": "library", "name": s.Distribution, "version": version}},
		"components":  components,
	}, "", "  ")
}

func component(registry, name, version, sha256 string) object {
	return object{
		"type":    "library",
		"name":    name,
		"version": version,
		"purl":    "pkg:" + registry + "/" + url.QueryEscape(name) + "@" + strings.ReplaceAll(url.QueryEscape(version), "+", "%20"),
		"hashes":  []object{{"alg": "SHA-256", "content": sha256}},
	}
}
