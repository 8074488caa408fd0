// Compares the modelled cycles of the kernels that are not scheduled with upstream's flags.
package scheduling

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// overBound reads each kernel's cycles over their bound from a spill report.
func overBound(t *testing.T, library string) map[string]float64 {
	const cycles, bound, batch = 8, 9, 10
	report, err := os.ReadFile(library + "_spills.txt")
	require.NoError(t, err)
	ratios := map[string]float64{}
	for line := range strings.Lines(string(report)) {
		if cells := strings.Fields(line); strings.Contains(line, " Fwd ") {
			taken, takenErr := strconv.ParseFloat(cells[cycles], 64)
			least, leastErr := strconv.ParseFloat(cells[bound], 64)
			require.True(t, takenErr == nil && leastErr == nil, line)
			ratios[cells[0]+" "+strings.Join(cells[batch:], " ")] = taken / least
		}
	}
	require.NotEmpty(t, ratios)
	return ratios
}

func TestNoLoopIsModelledAsLongerThanWithUpstreamsFlags(t *testing.T) {
	upstream := overBound(t, "upstream")
	for kernel, ratio := range overBound(t, "tuned") {
		t.Logf("%.2f against %.2f: %s", ratio, upstream[kernel], kernel)
		assert.LessOrEqual(t, ratio, upstream[kernel], kernel)
		if strings.HasPrefix(kernel, "gfx90a ") && strings.Contains(kernel, "_d128 ") {
			assert.LessOrEqual(t, ratio, 1.6, kernel)
		}
	}
}
