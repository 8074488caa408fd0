package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/attention/prebuilt/internal/manifest/manifestpb"
	"github.com/rules-rocm/rules_rocm/tools/internal/wheel/policy"
)

// source is this checkout's pin of Composable Kernel, as the rules give it.
type source struct {
	Version, SHA256 string
	PatchFiles      []string `json:"patch_files"`
}

func (s source) pin() (*manifestpb.Pin, error) {
	pin := &manifestpb.Pin{Version: s.Version, Sha256: s.SHA256, Patches: map[string]string{}}
	for _, path := range s.PatchFiles {
		patch, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		pin.Patches[filepath.Base(path)] = digest(patch)
	}
	return pin, nil
}

func digest(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// checkLibrary compares what the manifest says of the GPU code with the code itself.
func checkLibrary(m *manifestpb.Manifest, library []byte) error {
	var found policy.Binaries
	if err := found.Add(m.GetLibrary(), library); err != nil {
		return fmt.Errorf("%s: %w", m.GetLibrary(), err)
	}
	if stated := slices.Sorted(slices.Values(m.GetKernels().GetArchs())); !slices.Equal(stated, found.Architectures()) {
		return fmt.Errorf("its manifest says [%s], but %s has code for [%s]",
			strings.Join(stated, ", "), m.GetLibrary(), strings.Join(found.Architectures(), ", "))
	}
	if found.ROCm.Version.After(policy.ParseVersion(m.GetMinRuntime())) {
		return fmt.Errorf("its manifest says that ROCm %s loads it, but it needs ROCm %s: %s", m.GetMinRuntime(), found.ROCm.Version, found.ROCm.Reason)
	}
	return nil
}
