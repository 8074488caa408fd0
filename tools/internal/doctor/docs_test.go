package doctor

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualHasEveryRow(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/failures.md")
	require.NoError(t, err)
	for _, s := range signs {
		assert.Contains(t, string(manual), fmt.Sprintf("\n| %d | `%s` |", s.fault.Row, s.fault.ID))
		assert.Contains(t, logs, s.fault.Row, "no test has a log of it")
	}
}
