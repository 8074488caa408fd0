package llvmtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/internal/codeobject"
)

// agree compares text and length, and reports one difference for each mnemonic.
func agree(t *testing.T, processor isa.Processor, lines []line) {
	require.NotEmpty(t, lines)
	checked, reported := map[string]bool{}, map[string]bool{}
	for _, line := range lines {
		mnemonic, _, _ := strings.Cut(line.text, " ")
		if checked[string(line.bytes)] || reported[mnemonic] {
			continue
		}
		checked[string(line.bytes)] = true
		// What follows an instruction must not change how it decodes.
		in, err := isa.Decode(processor, append(line.bytes[:len(line.bytes):len(line.bytes)], 0xff, 0xff, 0xff, 0xff))
		switch {
		case err != nil:
			t.Errorf("%s at %#x: %v", line.text, line.address, err)
		case in.String() != line.text || int(in.Size) != len(line.bytes):
			t.Errorf("% x on %s\nllvm-objdump: %s\ndecoder:      %s (%d bytes)", line.bytes, processor, line.text, in, in.Size)
		default:
			continue
		}
		reported[mnemonic] = true
	}
}

func TestDecoderAgreesOnEveryKernel(t *testing.T) {
	for _, path := range paths(t, "KERNELS") {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		instructions := 0
		require.NoError(t, codeobject.Walk(data, func(entry codeobject.Entry) error {
			processor, known := isa.ParseProcessor(entry.Target.Processor)
			require.True(t, known, "%s has code for %s", path, entry.Target.Processor)
			lines := disassemble(t, writeTemporary(t, entry.Object.Image))
			agree(t, processor, lines)
			instructions += len(lines)
			return nil
		}))
		assert.NotZero(t, instructions, path)
		t.Logf("%s: %d instructions", filepath.Base(path), instructions)
	}
}
