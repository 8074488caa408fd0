package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInitAddsOnlyWhatIsMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	const mine = "# Mine.\nmodule(name = \"mine\")\n\nrocm = 1\n"
	write(t, "MODULE.bazel", strings.ReplaceAll(mine, "\n", "\r\n"))
	for _, report := range []string{"Added rules_rocm", "is unchanged"} {
		output, err := run("init", "--git", `file:///a "b"`, "--commit", "abc")
		require.NoError(t, err)
		assert.Contains(t, output, report)
		assert.Equal(t, strings.ReplaceAll(mine+`
bazel_dep(name = "rules_rocm", version = "0.1.0")
git_override(module_name = "rules_rocm", commit = "abc", remote = "file:///a \"b\"")

rocm_pin = use_extension("@rules_rocm//rocm_toolchain:extensions.bzl", "rocm")
use_repo(rocm_pin, "rocm")
`, "\n", "\r\n"), read(t, "MODULE.bazel"))
	}
}

func TestInitMakesAModule(t *testing.T) {
	for flags, want := range map[string]string{
		"":                                   `local_path_override\(module_name = "rules_rocm",\s+path = "\.\./`,
		"--registry":                         `^bazel_dep\(.*\)\n\nrocm = `,
		"--archive file:///a --integrity ab": `strip_prefix = "rules_rocm-0.1.0",\s+urls = \["file:///a"\]`,
	} {
		folder := t.TempDir()
		_, err := run(append(strings.Fields("init "+flags), folder)...)
		require.NoError(t, err)
		assert.Regexp(t, want, read(t, folder+"/MODULE.bazel"))
	}
}

func TestInitRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"bazel_dep(":                      "mend the file",
		`include("//:more.MODULE.bazel")`: "by hand",
		`use_repo(other, "rocm")`:         "of another extension",
	} {
		write(t, "MODULE.bazel", text)
		_, err := run("init")
		assert.ErrorContains(t, err, want)
		assert.Equal(t, text, read(t, "MODULE.bazel"))
	}
	_, err := run("init", "absent")
	assert.ErrorContains(t, err, "is not a folder")
}
