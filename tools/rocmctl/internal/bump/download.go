package bump

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"html"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/runfiles"
	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/download"
	"github.com/rules-rocm/rules_rocm/tools/internal/text/redact"
)

const (
	maxPageSize    = 16 << 20
	maxArchiveSize = 512 << 20
)

var (
	versionPattern = regexp.MustCompile(`^[0-9][0-9a-z.]*$`)
	link           = regexp.MustCompile(`href=["']([^"']*)["']`)
)

// FlashAttentionSHA256 downloads a release's source distribution, and returns its hash.
func FlashAttentionSHA256(ctx context.Context, version, want string) (string, error) {
	if !versionPattern.MatchString(version) {
		return "", fmt.Errorf("%q is not a version of flash-attention; give one such as 2.8.3", version)
	}
	address, err := findFile(ctx, "flash-attn", "flash_attn-"+version+".tar.gz")
	if err != nil {
		return "", err
	}
	return save(ctx, address, want, os.DevNull)
}

// save downloads a file, and returns its sha256. If want is empty, any that the index gives must hold.
func save(ctx context.Context, address *url.URL, want, output string) (string, error) {
	var data bytes.Buffer
	if _, err := download.Copy(ctx, &data, address, maxArchiveSize); err != nil {
		return "", err
	}
	got := fmt.Sprintf("%x", sha256.Sum256(data.Bytes()))
	if listed, found := strings.CutPrefix(address.Fragment, "sha256="); want == "" && found {
		want = listed
	}
	if want != "" && want != got {
		return "", fmt.Errorf("%s has sha256 %s, not %s; try again, or use another source", path.Base(address.Path), got, want)
	}
	return got, os.WriteFile(output, data.Bytes(), 0o644)
}

func findFile(ctx context.Context, project, file string) (*url.URL, error) {
	mirrors, err := runfiles.Mirrors(ctx, "pypi")
	if err != nil {
		return nil, err
	}
	address := mirrors[0].JoinPath(project + "/")
	var page strings.Builder
	if _, err := download.Copy(ctx, &page, address, maxPageSize); err != nil {
		return nil, err
	}
	for _, match := range link.FindAllStringSubmatch(page.String(), -1) {
		if target, err := address.Parse(html.UnescapeString(match[1])); err == nil && path.Base(target.Path) == file {
			return download.Inherit(address, target), nil
		}
	}
	return nil, fmt.Errorf("%s does not list %s; check the version, or set RULES_ROCM_PYPI_INDEX", redact.URL(address), file)
}
