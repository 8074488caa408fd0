package manifest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// version1 was written by the first release that made packages. Never change the file.
func version1(t *testing.T) string {
	text, err := os.ReadFile("testdata/version_1.json")
	require.NoError(t, err)
	return string(text)
}

func TestVersion1StillOpens(t *testing.T) {
	m, err := Parse([]byte(version1(t)))
	require.NoError(t, err)
	require.Equal(t, "lib/libfa2_test_gfx90a.so", m.GetLibrary())
	require.Equal(t, []uint32{128}, m.GetKernels().GetHeadDims())
	require.Equal(t, "6.1", m.GetMinRuntime())
	written, err := Format(m)
	require.NoError(t, err)
	require.Equal(t, version1(t), string(written))
}

func TestHarmlessChangesAreAccepted(t *testing.T) {
	for name, text := range map[string]string{
		"saved on Windows": "\uFEFF" + strings.ReplaceAll(version1(t), "\n", "\r\n"),
		"a later field":    strings.Replace(version1(t), "{", `{"signature": {"kind": 1},`, 1),
	} {
		m, err := Parse([]byte(text))
		require.NoError(t, err, name)
		written, err := Format(m)
		require.NoError(t, err, name)
		require.Equal(t, version1(t), string(written), name)
	}
}

func TestBadManifestsAreRefused(t *testing.T) {
	good := version1(t)
	change := func(old, new string) string { return strings.Replace(good, old, new, 1) }
	for message, text := range map[string]string{
		"has format 2, and this rules_rocm reads up to 1; upgrade": `{"format_version": 2, "files": []}`,
		"format_version must be 1":                                 `{}`,
		"unexpected end of JSON input":                             good[:len(good)/2],
		"over the limit of 1 MiB":                                  good + strings.Repeat(" ", MaxSize),
		`duplicate field "rocm"`:                                   change("{", `{"rocm": "6.4",`),
		`min_runtime is "six"`:                                     change(`"6.1"`, `"six"`),
		`library is "lib/lib$(id).so"`:                             change("libfa2_test_gfx90a", "lib$(id)"),
		"files lacks the library":                                  change("libfa2_test_gfx90a", "libother"),
		"not a plain relative path":                                change(`"include/`, `"../`),
		"not a sha256":                                             change(`.pc": "`, `.pc": "0`),
		"kernels must have archs":                                  change(`"gfx90a"`, ""),
	} {
		_, err := Parse([]byte(text))
		require.ErrorContains(t, err, message)
	}
}

func TestTheABIVersionFollowsTheHeader(t *testing.T) {
	header, err := os.ReadFile("../../../../../kernels/include/rocm_flash_attention.h")
	require.NoError(t, err)
	declarations := regexp.MustCompile(`//.*|\s`).ReplaceAll(header, nil)
	require.Equal(t, map[int]string{
		1: "ef5435a396f1b7d637954b395de664c71eed09ebf0338f7e7a2c9b13f821c28b",
		2: "263a35bbec4953bbcae74e06c3a3ecc8f43717fee6c864b6b5315d84ca94729c",
		3: "4fa956cb3bd8645d8fb42c74925d5d5bf782d899536ec4add6ebb05eba3b6b7a",
	}[ABIVersion], fmt.Sprintf("%x", sha256.Sum256(declarations)),
		"the header's declarations have changed: raise ABIVersion, and add the new hash here")
}
