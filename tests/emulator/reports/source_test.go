package reports

import (
	"bytes"
	"debug/elf"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var builds = map[string]string{"default": "./bugs", "rdc": "./bugs_rdc", "-O0": "./bugs_unoptimised"}

func TestARaceNamesBothAccessesOnce(t *testing.T) {
	each(t, builds, func(t *testing.T, program string) {
		o := emulate(t, program, "shift", "shift", "shift floats")
		assert.Equal(t, 1, o.findings(), o.output)
		assert.Regexp(t, `kernel: +void shapes::Shift<int>\(int\*\)\n +at: +`+line(t, "bugs.hip", "fill")+` in .*Shift<int>\n +where: +workgroup \(0, 0, 0\), wave \d, lane 0\n`, o.output)
		assert.Regexp(t, `at: +`+line(t, "peek.h", "peek")+` in Peek<int>\n +called from: +`+line(t, "bugs.hip", "shift"), o.output)
		assert.Contains(t, o.output, "of __shared__ tile (512 bytes), declared at "+line(t, "bugs.hip", "tile"))
		assert.NotContains(t, o.output, "no line tables")
	})
}

func TestSharedVariablesAreToldApart(t *testing.T) {
	cases := map[string][3]string{}
	for build, program := range builds {
		for i, memory := range []string{
			"508 of __shared__ zebra ", "508 of __shared__ ant ", "16 of __shared__ odd ", "0 of __shared__ single ", "8 of __shared__ aligned ",
			"508 of __shared__ at_file_scope ", "508 of __shared__ in_helper ", "12 of the extern __shared__ array",
		} {
			cases[build+" "+memory] = [3]string{program, string(rune('0' + i)), memory}
		}
	}
	each(t, cases, func(t *testing.T, c [3]string) {
		o := emulate(t, c[0], c[1])
		assert.Regexp(t, "memory: +offset "+c[2], o.output)
		assert.NotContains(t, o.output, " or: ")
	})
}

func TestADeviceVariableIsNamed(t *testing.T) {
	assert.Contains(t, emulate(t, "./bugs", "total").output, "offset 8 of __device__ totals (16 bytes)")
}

func TestAFaultInAHeaderStartsAtTheUsersLine(t *testing.T) {
	each(t, builds, func(t *testing.T, program string) {
		o := emulate(t, program, "overrun")
		assert.Regexp(t, `kernel: +Overrun\(int\*\)\n +at: +`+line(t, "bugs.hip", "overrun")+` in Overrun\n +inside: +amd_hip_atomic.h:\d+ in atomicAdd`, o.output)
		assert.Regexp(t, `allocated at: +`+line(t, "bugs.hip", "allocate")+` in Zeros`, o.output)
		assert.Regexp(t, `at: +`+line(t, "bugs.hip", "assert")+` in Assert\n`, emulate(t, program, "assert").output)
	})
}

func TestCUDAHasItsOriginalLines(t *testing.T) {
	o := emulate(t, "./bugs", "cuda")
	assert.Regexp(t, `at: +`+line(t, "library.cu", "claim")+` in Claim`, o.output)
	assert.Regexp(t, `\(12 bytes at .*\n +allocated at: +`+line(t, "library.cu", "cuda allocate"), o.output)
}

func TestWithoutLinesAReportSaysHowToGetThem(t *testing.T) {
	o := emulate(t, "./bugs_without_lines", "shift")
	assert.Equal(t, 1, o.findings(), o.output)
	assert.Regexp(t, `at: +shapes::Shift<int>\+0x\w+\n.*\n +instruction: +0x\w+ +ds_(?s:.*)line_tables=all`, o.output)
}

func TestLinesChangeNoInstructionAndHoldNoAbsolutePath(t *testing.T) {
	read := func(path string) (instructions string, file *elf.File) {
		text, err := os.ReadFile(path + ".s")
		require.NoError(t, err)
		bundle, err := os.ReadFile(path + ".hsaco")
		require.NoError(t, err)
		file, err = elf.NewFile(bytes.NewReader(bundle[bytes.Index(bundle, []byte(elf.ELFMAG)):]))
		require.NoError(t, err)
		_, instructions, _ = strings.Cut(string(text), "Disassembly")
		return regexp.MustCompile(`(?m)//.*|^\w+ <`).ReplaceAllString(instructions, ""), file
	}
	with, file := read("with_lines")
	without, bare := read("without_lines")
	assert.Contains(t, with, "s_endpgm")
	assert.Equal(t, without, with)
	assert.Nil(t, bare.Section(".debug_line"))
	for _, name := range []string{".debug_line_str", ".debug_str"} {
		names, err := file.Section(name).Data()
		require.NoError(t, err)
		assert.NotRegexp(t, "(^|\x00)/[a-z]", string(names))
	}
}
