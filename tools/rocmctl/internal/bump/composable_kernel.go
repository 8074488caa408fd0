package bump

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/unpack"
)

const (
	generator   = "example/ck_tile/01_fmha/generate.py"
	aiterFolder = "aiter_meta/3rdparty/composable_kernel"
	// third_party/flash_attention/extension.bzl has the same.
	commitArchive = "https://github.com/ROCm/composable_kernel/archive/%s.tar.gz"
)

var commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)

// Pin holds the attributes of the composable_kernel tag. It has one of the first three.
type Pin struct {
	Aiter, Commit, URL  string
	StripPrefix, SHA256 string
}

// ParsePin reads a release of amd-aiter, a commit or an archive's URL.
func ParsePin(source string) (Pin, error) {
	address, err := url.Parse(source)
	switch {
	case commitPattern.MatchString(source):
		return Pin{Commit: source}, nil
	case versionPattern.MatchString(source) && strings.Contains(source, "."):
		return Pin{Aiter: source}, nil
	case err != nil || !strings.Contains(source, "://"):
		return Pin{}, fmt.Errorf("%.60q is not a release of amd-aiter, a commit of 40 digits or a URL", source[strings.LastIndex(source, "@")+1:])
	case address.User != nil:
		return Pin{}, fmt.Errorf("the URL has credentials, which would end up in MODULE.bazel; move them to ~/.netrc")
	}
	return Pin{URL: source}, nil
}

func (p Pin) String() string {
	if p.Aiter != "" {
		return "amd-aiter " + p.Aiter
	}
	address, _, _ := strings.Cut(p.URL, "?")
	return p.Commit + address
}

// Source is an unpacked Composable Kernel.
type Source struct {
	Pin

	dir string
}

// FetchSource unpacks it in a new folder below scratch, and fills in what the pin lacks.
func FetchSource(ctx context.Context, pin Pin, scratch string) (Source, error) {
	address, err := pin.address(ctx)
	if err != nil {
		return Source{}, err
	}
	folder, err := os.MkdirTemp(scratch, "ck-")
	if err != nil {
		return Source{}, err
	}
	archive, source := folder+".archive", Source{pin, folder}
	if source.SHA256, err = save(ctx, address, pin.SHA256, archive); err != nil {
		return Source{}, err
	}
	if pin.Aiter != "" {
		err = extractFromWheel(archive, folder)
	} else if err = unpack.Extract(archive, folder); err == nil {
		err = source.findRoot()
	}
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", pin, err)
	}
	return source, nil
}

func (p Pin) address(ctx context.Context) (*url.URL, error) {
	switch {
	case p.Aiter != "":
		return findFile(ctx, "amd-aiter", "amd_aiter-"+p.Aiter+"-py3-none-any.whl")
	case p.Commit != "":
		return url.Parse(fmt.Sprintf(commitArchive, p.Commit))
	}
	return url.Parse(p.URL)
}

func extractFromWheel(path, folder string) error {
	wheel, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer wheel.Close()
	files, err := fs.Sub(wheel, aiterFolder)
	if err != nil {
		return err
	}
	return os.CopyFS(folder, files)
}

// findRoot looks for the first folder that has CK's generator.
func (s *Source) findRoot() error {
	found := false
	err := fs.WalkDir(os.DirFS(s.dir), ".", func(path string, _ fs.DirEntry, err error) error {
		prefix, isGenerator := strings.CutSuffix("/"+path, "/"+generator)
		if !isGenerator {
			return err
		}
		if found, s.dir = true, filepath.Join(s.dir, prefix); s.URL != "" {
			s.StripPrefix = strings.TrimPrefix(prefix, "/")
		}
		return fs.SkipAll
	})
	if err == nil && !found {
		return fmt.Errorf("it has no %s, so it is not Composable Kernel", generator)
	}
	return err
}
