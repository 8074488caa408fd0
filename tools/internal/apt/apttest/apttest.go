// Package apttest serves small apt archives on loopback.
package apttest

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"github.com/ulikunitz/xz"
)

// Archive holds an archive's files. Tests may change them between requests.
type Archive struct {
	Files fstest.MapFS
	URL   *url.URL
}

// Serve starts an empty archive that lasts as long as the test.
func Serve(t *testing.T) *Archive {
	archive := &Archive{Files: fstest.MapFS{}}
	server := httptest.NewServer(http.FileServerFS(archive.Files))
	t.Cleanup(server.Close)
	archive.URL = &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
	return archive
}

// Stanza returns a package's entry in an index, with any further fields.
func Stanza(name, version string, fields ...string) string {
	return strings.Join(append([]string{
		"Package: " + name,
		"Version: " + version,
		"Description: a package\n with a second line",
		"Filename: pool/" + name + ".deb",
		"Size: 5000000000",
		fmt.Sprintf("SHA256: %x", sha256.Sum256([]byte(name))),
	}, fields...), "\n") + "\n\n"
}

// Publish adds a suite with its index in every form, and a Release file that has expired.
func (a *Archive) Publish(t *testing.T, suite string, stanzas ...string) {
	var gzipped, xzed bytes.Buffer
	index := []byte(strings.Join(stanzas, ""))
	xzWriter, err := xz.NewWriter(&xzed)
	require.NoError(t, err)
	for _, writer := range []io.WriteCloser{gzip.NewWriter(&gzipped), xzWriter} {
		_, err := writer.Write(index)
		require.NoError(t, err)
		require.NoError(t, writer.Close())
	}
	release := "Date: Fri, 31 Dec 2021 20:08:01 UTC\nValid-Until: Fri, 07 Jan 2022 20:08:01 UTC\nSHA256:\n"
	for suffix, data := range map[string][]byte{"": index, ".gz": gzipped.Bytes(), ".xz": xzed.Bytes()} {
		path := "main/binary-amd64/Packages" + suffix
		a.Files["dists/"+suite+"/"+path] = &fstest.MapFile{Data: data}
		release += fmt.Sprintf(" %x %8d %s\n", sha256.Sum256(data), len(data), path)
	}
	a.Files["dists/"+suite+"/Release"] = &fstest.MapFile{Data: []byte(release)}
}
