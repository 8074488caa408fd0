package apt

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/apt/apttest"
)

const (
	servedIndex   = "dists/test/" + indexPath
	servedRelease = "dists/test/Release"
)

func TestFetchIndexFallsBackToAServedForm(t *testing.T) {
	archive := apttest.Serve(t)
	archive.Publish(t, "test", apttest.Stanza("a", "1"))
	for _, suffix := range []string{".gz", ".xz", ""} {
		index, err := FetchIndex(t.Context(), archive.URL, "test")
		require.NoError(t, err, suffix)
		require.Equal(t, time.Date(2021, 12, 31, 20, 8, 1, 0, time.UTC), index.Date)
		require.Equal(t, "pool/a.deb", index.packages["a"].Path)
		delete(archive.Files, servedIndex+suffix)
	}
	_, err := FetchIndex(t.Context(), archive.URL, "test")
	require.ErrorContains(t, err, "404")
}

func TestFetchIndexRefusesADamagedArchive(t *testing.T) {
	for _, c := range []struct{ path, content, want string }{
		{servedIndex + ".gz", "tampered", "but the Release file says"},
		{servedRelease, "<html>Please log in</html>", "is not a Release file"},
		{servedRelease, "", "it is empty"},
		{servedRelease, "Date: yesterday\n", "cannot read its Date"},
		{servedRelease, "Date: Fri, 31 Dec 2021 20:08:01 UTC\n", "has no SHA256"},
		{servedRelease, string(make([]byte, maxReleaseSize+1)), "over the limit of 8 MiB"},
	} {
		archive := apttest.Serve(t)
		archive.Publish(t, "test", apttest.Stanza("a", "1"))
		archive.Files[c.path].Data = []byte(c.content)
		_, err := FetchIndex(t.Context(), archive.URL, "test")
		require.ErrorContains(t, err, c.want)
	}
}

func TestCutOffDownloadIsNamedWithoutThePassword(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = w.Write([]byte("Date:"))
	}))
	defer server.Close()
	mirror := &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), User: url.UserPassword("me", "secret")}
	_, err := FetchIndex(t.Context(), mirror, "test")
	require.ErrorContains(t, err, "cut off after 5 bytes")
	require.NotContains(t, err.Error(), "secret")
}
