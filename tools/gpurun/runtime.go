package main

import (
	"debug/elf"
	"path/filepath"
)

// hasRuntime tells whether the runtime stub will find a HIP runtime in the usual places.
func (m machine) hasRuntime() bool {
	if named, _ := m.lookupEnv("RULES_ROCM_HIP_RUNTIME"); named != "" {
		return true
	}
	folders := []string{"opt/rocm/lib", "usr/lib/x86_64-linux-gnu", "usr/lib64"}
	if prefix, _ := m.lookupEnv("ROCM_PATH"); prefix != "" {
		folders = append(folders, prefix+"/lib")
	}
	for _, folder := range folders {
		if found, _ := filepath.Glob(filepath.Join(m.root, folder, "libamdhip64.so.[67]")); len(found) > 0 {
			return true
		}
	}
	return false
}

// isELF tells whether the pinned runtime's loader can start the file.
func isELF(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Section(".interp") != nil
}
