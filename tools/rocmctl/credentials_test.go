package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/apt"
	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/lock/lockpb"
	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/store"
	"github.com/rules-rocm/rules_rocm/tools/rocmctl/internal/bump"
)

func TestEveryDownloadTakesCredentialsAndShowsNone(t *testing.T) {
	for name, c := range map[string]struct{ user, password, inURL, netrc string }{
		"password": {"me", "SECRET@/^", "me:SECRET%40%2F^@", ""},
		"token":    {"SECRET", "", "SECRET@", ""},
		"netrc":    {"me", "SECRET", "", "machine 127.0.0.1 login me password SECRET"},
	} {
		t.Run(name, func(t *testing.T) {
			archive, directory := setUp(t, "6.4.3")
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if user, password, _ := r.BasicAuth(); user != c.user || password != c.password {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				http.FileServerFS(archive.Files).ServeHTTP(w, r)
			}))
			defer server.Close()
			mirror := "http://" + c.inURL + server.Listener.Addr().String()
			for variable, path := range map[string]string{
				apt.MirrorVariable: "", "RULES_ROCM_AMD_MIRROR": "/rocm/apt", "RULES_ROCM_THEROCK_MIRROR": "", "RULES_ROCM_PYPI_INDEX": "/simple",
			} {
				t.Setenv(variable, mirror+path)
			}
			write(t, directory+"/netrc", c.netrc)
			t.Setenv("NETRC", directory+"/netrc")

			archive.Files["rock.tar.gz"] = therock(t)
			for _, args := range []string{"--rocm 6.4", "--rocm amd-6.2", "--tarball rock.tar.gz"} {
				writeLock(t, args)
				require.NotContains(t, read(t, "my.lock.json"), "SECRET")
			}
			download := func(digest string) error {
				pkg := &lockpb.Package{Path: "rock.tar.gz", Sha256: digest}
				_, err := store.New(t.TempDir(), io.Discard).Download(t.Context(), nil, &lockpb.Archive{Kind: "therock"}, pkg)
				return err
			}
			require.NoError(t, download(fmt.Sprintf("%x", sha256.Sum256(therock(t).Data))))

			// An index may give its links in full, and then has no credentials in them.
			page := &fstest.MapFile{}
			archive.Files["simple/flash-attn/index.html"] = page
			addFile(archive, "flash-attn", "flash_attn-1.0.tar.gz", nil)
			page.Data = []byte(strings.ReplaceAll(string(page.Data), "../..", server.URL))
			_, err := bump.FlashAttentionSHA256(t.Context(), "1.0", "")
			require.NoError(t, err)

			_, unlisted := bump.FlashAttentionSHA256(t.Context(), "2.0", "")
			_, untrusted := run("lock", "--rocm", "6.4", "--output", "out")
			_, absent := run("lock", "--rocm", "amd-6.3", "--keyring", "key.gpg", "--output", "out")
			for _, err := range []error{unlisted, untrusted, absent, download("00")} {
				require.ErrorContains(t, err, server.URL)
				require.NotContains(t, err.Error(), "SECRET")
			}
		})
	}
}
