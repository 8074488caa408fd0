package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDoctorFailsOnlyIfItFindsSomething(t *testing.T) {
	log := t.TempDir() + "/build.log"
	write(t, log, "all well\n")
	output, err := run("doctor", "--log", log, "--json")
	require.NoError(t, err)
	assert.JSONEq(t, `{"format_version": 1, "findings": []}`, output)

	write(t, log, "error: cannot find ROCm device library\n")
	output, err = run("doctor", "--log", log, "--json")
	require.ErrorContains(t, err, "faults found: 1")
	var report struct{ Findings []map[string]any }
	require.NoError(t, json.Unmarshal([]byte(output), &report))
	assert.Subset(t, report.Findings[0], map[string]any{"id": "no-bitcode", "row": 2.0})
	assert.Contains(t, report.Findings[0]["cause"], "DEVICE_LIB_PATH")
	assert.Contains(t, report.Findings[0]["fix"], "ocml.bc")

	_, err = run("doctor", "--root", log)
	require.ErrorContains(t, err, "give the folder")
}
