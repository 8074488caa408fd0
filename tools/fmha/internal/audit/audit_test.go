package audit_test

import (
	"testing"

	"github.com/rules-rocm/rules_rocm/tools/fmha/internal/audit"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPortableLibraryPasses(t *testing.T) {
	faults, err := audit.Faults("testdata/libportable.so")
	require.NoError(t, err)
	assert.Empty(t, faults)
}

func TestEveryFaultIsNamed(t *testing.T) {
	faults, err := audit.Faults("testdata/libfaulty.so")
	require.NoError(t, err)
	assert.Subset(t, faults, []string{
		"it leaves hipInit undefined",
		"it needs gettid@GLIBC_2.30, which glibc 2.28 lacks",
		"it needs libstdc++.so.6, which is no part of glibc",
		"it exports leaked, which is no part of the C ABI",
		"it exports no rfa_ function",
		"it asks for an executable stack",
	})
}

func TestAFileThatIsNoLibraryIsAnError(t *testing.T) {
	_, err := audit.Faults("/dev/null")
	assert.ErrorContains(t, err, "reading /dev/null")
}
