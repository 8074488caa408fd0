// These tests need the pinned llvm-mc and llvm-objdump: they hold the decoder against them, and run
// small programs in assembly.
package llvmtest

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// paths reads the files that the BUILD file names in a variable.
func paths(t *testing.T, variable string) []string {
	files := strings.Fields(os.Getenv(variable))
	require.NotEmpty(t, files, "%s is not set; run this test with Bazel", variable)
	for i, file := range files {
		if !filepath.IsAbs(file) {
			files[i] = filepath.Join(os.Getenv("TEST_SRCDIR"), file)
		}
	}
	return files
}

func runTool(t *testing.T, variable string, args ...string) string {
	var stderr strings.Builder
	command := exec.Command(paths(t, variable)[0], args...)
	command.Stderr = &stderr
	output, err := command.Output()
	require.NoError(t, err, stderr.String())
	return string(output)
}

// line is an instruction in llvm-objdump's listing.
type line struct {
	text    string
	address uint64
	bytes   []byte
}

func (l line) valid() bool { return !strings.HasPrefix(l.text, ".long") }

// features tells LLVM's tools the width of a wave, and to name the halves of registers.
func features(g *gpu.GPU) string {
	if !g.IsRDNA() {
		return "--mattr=+wavefrontsize64"
	}
	return fmt.Sprintf("--mattr=+real-true16,+wavefrontsize%d", g.Lanes)
}

func disassemble(t *testing.T, g *gpu.GPU, object string) []line {
	var lines []line
	for row := range strings.Lines(runTool(t, "LLVM_OBJDUMP", "-dz", features(g), object)) {
		at := strings.LastIndex(row, "// ")
		if at < 0 || row[0] != '\t' {
			continue
		}
		fields := strings.Fields(row[at+3:])
		address, err := strconv.ParseUint(strings.TrimSuffix(fields[0], ":"), 16, 64)
		require.NoError(t, err, row)
		parsed := line{text: strings.TrimSpace(row[:at]), address: address}
		for _, field := range fields[1:] {
			word, err := strconv.ParseUint(field, 16, 32)
			if err != nil {
				break // a branch's target
			}
			parsed.bytes = binary.LittleEndian.AppendUint32(parsed.bytes, uint32(word))
		}
		lines = append(lines, parsed)
	}
	return lines
}

func writeTemporary(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "input")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// assemble returns the listing of assembly source.
func assemble(t *testing.T, g *gpu.GPU, source string) []line {
	path := writeTemporary(t, []byte(source))
	runTool(t, "LLVM_MC", "-triple=amdgcn-amd-amdhsa", "-mcpu="+g.Name, features(g), "-filetype=obj", "-o", path+".o", path)
	return disassemble(t, g, path+".o")
}
