package reports

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// cover returns the count of each FILE:LINE.
func cover(t *testing.T, words ...string) map[string]string {
	folder := t.TempDir()
	o := run(t, []string{"COVERAGE_DIR=" + folder}, append([]string{rocmctl, "emulate"}, words...)...)
	require.Zero(t, o.status, o.output)
	paths, _ := filepath.Glob(folder + "/device_*.dat")
	require.Len(t, paths, 1)
	text, err := os.ReadFile(paths[0])
	require.NoError(t, err)
	counts, file := map[string]string{}, ""
	for record := range strings.SplitSeq(string(text), "\n") {
		switch key, value, _ := strings.Cut(record, ":"); key {
		case "SF":
			file = value
		case "DA":
			number, count, _ := strings.Cut(value, ",")
			counts[file+":"+number] = count
		}
	}
	return counts
}

func TestCoverageCountsLanes(t *testing.T) {
	counts := cover(t, "./covered")
	for comment, count := range map[string]string{"all": "100", "some": "10", "helper": "10", "none": "0", "never launched": "0", "host": ""} {
		assert.Equal(t, count, counts[line(t, "covered.hip", comment)], comment)
	}
}

func TestCoverageHasCodeThatWasNeverLoaded(t *testing.T) {
	assert.Equal(t, "0", cover(t, "./covered", "no HIP call")[line(t, "covered.hip", "all")])
	assert.Equal(t, "0", cover(t, "./bugs", "9", "exit raw")[line(t, "library.cu", "claim")])
}
