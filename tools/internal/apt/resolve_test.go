package apt

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/internal/apt/apttest"
)

func TestResolve(t *testing.T) {
	others := apttest.Stanza("b", "1.10") + apttest.Stanza("b", "1.9") +
		apttest.Stanza("c", "2:1", "Pre-Depends: a")
	for _, c := range []struct{ name, depends, skip, want, wantError string }{
		{name: "newest version", depends: "b", want: "a=1 b=1.10"},
		{name: "cycle and architecture qualifier", depends: "c:any", want: "a=1 c=2:1"},
		{name: "folded field", depends: "c,\n b", want: "a=1 b=1.10 c=2:1"},
		{name: "first alternative present", depends: "absent | c|b", want: "a=1 c=2:1"},
		{name: "first alternative new enough", depends: "b (>= 2) | c", want: "a=1 c=2:1"},
		{name: "skipped", depends: "absent-dev | c, b", skip: "*-dev", want: "a=1 b=1.10"},
		{name: "missing", depends: "absent", wantError: "package a: needs absent, which suite test does not have"},
		{name: "too old", depends: "b (>> 1.10)", wantError: "needs b (>> 1.10)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			index := &Index{Suite: "test"}
			require.NoError(t, index.read(strings.NewReader(others+apttest.Stanza("a", "1", "Depends: "+c.depends))))
			packages, err := index.Resolve([]string{"a"}, []string{c.skip})
			if c.wantError != "" {
				require.ErrorContains(t, err, c.wantError)
				return
			}
			require.NoError(t, err)
			var got []string
			for _, pkg := range packages {
				got = append(got, pkg.Name+"="+pkg.Version.String())
			}
			require.Equal(t, c.want, strings.Join(got, " "))
		})
	}
}
