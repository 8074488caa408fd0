package main

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/rules-rocm/rules_rocm/tools/attention/prebuilt/internal/manifest"
	"github.com/rules-rocm/rules_rocm/tools/attention/prebuilt/internal/manifest/manifestpb"
)

// packSpec is what flash_attention_package asks for. The manifest's schema explains most fields.
type packSpec struct {
	Label, Library, ROCm string
	MinRuntime           string `json:"min_runtime"`
	Kernels              *manifestpb.KernelSet
	Source               source
	// Files maps a path in the package to the file to put there.
	Files map[string]string
}

// Not 1970: some tools take a time of zero for a file that is missing or damaged.
var fileTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func pack(spec packSpec, output string) error {
	pin, err := spec.Source.pin()
	if err != nil {
		return err
	}
	m := &manifestpb.Manifest{
		FormatVersion:    manifest.FormatVersion,
		Label:            spec.Label,
		Library:          spec.Library,
		AbiVersion:       manifest.ABIVersion,
		ComposableKernel: pin,
		Rocm:             spec.ROCm,
		MinRuntime:       spec.MinRuntime,
		Kernels:          spec.Kernels,
		Files:            map[string]string{},
	}
	contents := map[string][]byte{}
	for path, file := range spec.Files {
		if contents[path], err = os.ReadFile(file); err != nil {
			return err
		}
		m.Files[path] = digest(contents[path])
	}
	contents[manifest.Path], err = manifest.Format(m)
	if err := cmp.Or(err, checkLibrary(m, contents[m.Library])); err != nil {
		return fmt.Errorf("cannot make a package of %s: %w", spec.Label, err)
	}

	archive, err := renameio.NewPendingFile(output, renameio.WithTempDir(filepath.Dir(output)), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer archive.Cleanup()
	if err := writeArchive(archive, contents, m.Library); err != nil {
		return err
	}
	return archive.CloseAtomicallyReplace()
}

// writeArchive takes no time, owner or mode from the disk, so that the same contents give the same
// bytes. It lists no folders, so unpacking changes the mode of none that a prefix already has.
func writeArchive(output io.Writer, contents map[string][]byte, library string) error {
	compressed := gzip.NewWriter(output)
	archive := tar.NewWriter(compressed)
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		header := &tar.Header{Name: path, Mode: 0o644, Size: int64(len(contents[path])), ModTime: fileTime}
		if path == library {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(contents[path]); err != nil {
			return err
		}
	}
	return cmp.Or(archive.Close(), compressed.Close())
}
