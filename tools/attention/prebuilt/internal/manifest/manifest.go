// Package manifest reads and writes the manifests of kernel packages, and says how a package differs
// from what a build asks for.
package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/rules-rocm/rules_rocm/tools/attention/prebuilt/internal/manifest/manifestpb"
)

const (
	// FormatVersion is the format that this package writes, and the newest that it reads.
	FormatVersion = 1
	// ABIVersion is that of this checkout's rocm_flash_attention.h.
	ABIVersion = 3
	// oldestABIVersion is that of the first release.
	oldestABIVersion = 2
	// Path is where a package keeps its manifest.
	Path = "share/rocm_flash_attention/manifest.json"
	// MaxSize bounds a manifest, in bytes.
	MaxSize = 1 << 20
)

// Paths end up in BUILD, pkg-config and CMake files, so their alphabet is narrow.
var (
	pathPattern    = regexp.MustCompile(`^[\w.+/-]+$`)
	libraryPattern = regexp.MustCompile(`^lib/lib\w[\w.+-]*\.so$`)
	versionPattern = regexp.MustCompile(`^\d{1,4}\.\d{1,4}$`)
	sha256Pattern  = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// Parse decodes and validates a manifest.
func Parse(data []byte) (*manifestpb.Manifest, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("its manifest is over the limit of %d MiB", MaxSize>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	// The version comes first: a newer format may differ in any other way.
	var header struct {
		FormatVersion uint64 `json:"format_version"`
	}
	err := json.Unmarshal(data, &header)
	if err == nil && header.FormatVersion > FormatVersion {
		return nil, fmt.Errorf("its manifest has format %d, and this rules_rocm reads up to %d; upgrade rules_rocm",
			header.FormatVersion, FormatVersion)
	}
	m := &manifestpb.Manifest{}
	if err := cmp.Or(err, protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, m), validate(m)); err != nil {
		return nil, fmt.Errorf("its manifest is damaged: %w", err)
	}
	return m, nil
}

// Format validates a manifest and returns its stored form. Equal manifests give equal bytes.
func Format(m *manifestpb.Manifest) ([]byte, error) {
	if err := validate(m); err != nil {
		return nil, err
	}
	// Not protojson, which varies its white space on purpose.
	data, err := json.MarshalIndent(m, "", "  ")
	return append(data, '\n'), err
}

func validate(m *manifestpb.Manifest) error {
	if m.GetFormatVersion() != FormatVersion {
		return fmt.Errorf("format_version must be %d", FormatVersion)
	}
	if err := cmp.Or(
		match("library", m.GetLibrary(), libraryPattern, "lib/libNAME.so, with a NAME of letters, digits and _.+-"),
		match("composable_kernel.sha256", cmp.Or(m.GetComposableKernel(), m.GetFlashAttention()).GetSha256(), sha256Pattern, "a sha256"),
		match("rocm", m.GetRocm(), versionPattern, "a version such as 6.4"),
		match("min_runtime", m.GetMinRuntime(), versionPattern, "a version such as 6.1"),
	); err != nil {
		return err
	}
	if set := m.GetKernels(); len(set.GetArchs()) == 0 || len(set.GetDtypes()) == 0 || len(set.GetHeadDims()) == 0 {
		return errors.New("kernels must have archs, dtypes and head_dims")
	}
	for _, path := range slices.Sorted(maps.Keys(m.GetFiles())) {
		if !pathPattern.MatchString(path) || !fs.ValidPath(path) {
			return fmt.Errorf("files has %q, which is not a plain relative path", path)
		}
		if err := match("the hash of "+path, m.GetFiles()[path], sha256Pattern, "a sha256"); err != nil {
			return err
		}
	}
	if _, listed := m.GetFiles()[m.GetLibrary()]; !listed {
		return fmt.Errorf("files lacks the library, %s", m.GetLibrary())
	}
	return nil
}

func match(field, value string, pattern *regexp.Regexp, want string) error {
	if !pattern.MatchString(value) {
		return fmt.Errorf("%s is %.80q, not %s", field, value, want)
	}
	return nil
}
