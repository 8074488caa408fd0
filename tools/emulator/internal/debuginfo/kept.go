package debuginfo

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
)

// keptFolder is in a program's runfiles. It has the host code of each HIP target, linked alone and
// not stripped; see rules/private/hip/lines.bzl.
const keptFolder = "rules_rocm_lines"

// identity finds a function or variable again in another link of the same object.
type identity struct {
	name string
	size uint64
}

// identities has nil for one that several symbols share.
func (f *File) identities() map[identity]*elf.Symbol {
	if f.byIdentity == nil {
		f.byIdentity = map[identity]*elf.Symbol{}
		for i, s := range f.symbols {
			if _, taken := f.byIdentity[identity{s.Name, s.Size}]; taken {
				f.byIdentity[identity{s.Name, s.Size}] = nil
			} else {
				f.byIdentity[identity{s.Name, s.Size}] = &f.symbols[i]
			}
		}
	}
	return f.byIdentity
}

// keptFor lists those files for a binary.
func (p *Process) keptFor(binary string) (files []*File) {
	for _, runfiles := range []string{binary + ".runfiles", os.Getenv("RUNFILES_DIR"), os.Getenv("TEST_SRCDIR")} {
		if runfiles == "" {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(runfiles, keptFolder))
		for _, entry := range entries {
			path, _ := filepath.EvalSymlinks(filepath.Join(runfiles, keptFolder, entry.Name()))
			if file := p.open(path); file != nil && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// keptFrames is File.Frames for a stripped file. It returns nil if no kept file has the function.
func keptFrames(stripped *File, kept []*File, pc uint64) (frames []Frame) {
	function := stripped.Symbol(pc)
	if function == nil {
		return nil
	}
	// Several programs may each have a main of this size.
	best := 0.0
	for _, file := range kept {
		same := file.identities()[identity{function.Name, function.Size}]
		if same == nil {
			continue
		}
		shared := 0
		for each := range file.identities() {
			if _, found := stripped.identities()[each]; found {
				shared++
			}
		}
		found := file.Frames(same.Value + pc - function.Value)
		switch share := float64(shared) / float64(len(file.identities())); {
		case share > best:
			best, frames = share, found
		case share == best && !slices.Equal(frames, found):
			frames = nil
		}
	}
	return frames
}
