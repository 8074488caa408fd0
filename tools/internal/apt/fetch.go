// Package apt reads the package index of an apt archive and resolves dependencies in it.
package apt

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/ulikunitz/xz"
)

const (
	indexPath = "main/binary-amd64/Packages"

	maxReleaseSize = 8 << 20
	maxIndexSize   = 256 << 20 // Both as served and unpacked.
	requestTimeout = 5 * time.Minute
)

// compressions lists an index's forms, the fastest to unpack first.
var compressions = []struct {
	suffix string
	open   func(io.Reader) (io.Reader, error)
}{
	{".gz", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{".xz", func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) }},
	{"", func(r io.Reader) (io.Reader, error) { return r, nil }},
}

// FetchIndex downloads the amd64 index of a suite's main component and checks it against the
// sha256 in the suite's Release file. It checks neither that file's signature nor its Valid-Until.
func FetchIndex(ctx context.Context, mirror *url.URL, suite string) (*Index, error) {
	root := mirror.JoinPath("dists", suite)
	release, err := fetchRelease(ctx, root.JoinPath("Release"))
	if err != nil {
		return nil, err
	}
	failure := fmt.Errorf("the Release file of %s has no SHA256 for %s", root.Redacted(), indexPath)
	for _, compression := range compressions {
		want, listed := release.sha256[indexPath+compression.suffix]
		if !listed {
			continue
		}
		address := root.JoinPath(indexPath + compression.suffix)
		data, err := download(ctx, address, maxIndexSize)
		if err != nil {
			failure = err // A Release file also lists forms that a mirror does not serve.
			continue
		}
		if got := fmt.Sprintf("%x", sha256.Sum256(data)); got != want {
			return nil, fmt.Errorf("%s has sha256 %s, but the Release file says %s; "+
				"the mirror is being updated or is damaged: try again, or use another", address.Redacted(), got, want)
		}
		index := &Index{Suite: suite, Date: release.date}
		text, err := compression.open(bytes.NewReader(data))
		if err == nil {
			err = index.read(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", address.Redacted(), err)
		}
		return index, nil
	}
	return nil, failure
}

func download(ctx context.Context, address *url.URL, limit int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	// Otherwise net/http may unpack a .gz file before its checksum is taken.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the mirror: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s; the mirror must be the directory that holds dists/ and pool/, "+
			"and carry this suite", address.Redacted(), response.Status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%s: download cut off after %d bytes (%w); try again", address.Redacted(), len(data), err)
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", address.Redacted(), limit>>20)
	}
	return data, nil
}
