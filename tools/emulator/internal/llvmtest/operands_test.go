package llvmtest

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
)

// typeProbes tell a source's type: it is the first whose constants the assembler all accepts there.
// Each of them must become the inline 1.0, except for the literal.
var typeProbes = []struct {
	name      string
	constants []string
}{
	{"f64", []string{"0x3ff00000"}},
	{"i64", []string{"0x3ff0000000000000"}},
	{"f16x2", []string{"0x3c00", wideLiteral}},
	{"f16", []string{"0x3c00"}},
	{"bf16x2", []string{"0x3f80", wideLiteral}},
	{"bf16", []string{"0x3f80"}},
	{"b32", []string{"0x3f800000"}},
	{"i16", []string{"1.0"}},
}

const wideLiteral = "0x12345"

// untied holds the opcodes that read their destination by AMD's manuals, though LLVM does not say so.
var untied = regexp.MustCompile(`^(s_bitset|s_cmov|v_pk_fmac_f16|v_cvt_pkaccum)`)

var (
	probeLabel      = regexp.MustCompile(`(?m)^probe\d+:$`)
	internalOperand = regexp.MustCompile(`<MCOperand (Reg:\w+)`)
)

// attempt assembles lines that may be wrong. For each it returns the text and LLVM's own operands, or
// nothing.
func attempt(t *testing.T, g *gpu.GPU, lines []string) map[string]string {
	var source strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&source, "probe%d:\n%s\n", i, line)
	}
	output, _ := exec.Command(paths(t, "LLVM_MC")[0], "-triple=amdgcn-amd-amdhsa", "-mcpu="+g.Name, features(g), "-show-inst",
		writeTemporary(t, []byte(source.String()))).Output()
	parts, results := probeLabel.Split(string(output), -1)[1:], map[string]string{}
	require.Equal(t, len(lines), len(parts), "llvm-mc stopped at %s", lines[max(len(parts), 1)-1])
	for i, line := range lines {
		results[line] = strings.TrimSpace(parts[i])
	}
	return results
}

// withSource puts a constant in place of a source's register.
func withSource(text, role, constant string) string {
	if strings.Contains(text, "scalef32") { // a constant in its wide operands crashes LLVM
		return ""
	}
	words := strings.Fields(text)
	for i, word := range words {
		if match := registerPattern.FindStringSubmatch(word); match != nil && match[2] == fmt.Sprint(registerOf[role]) {
			words[i] = constant + word[len(match[0]):]
		}
	}
	return strings.Join(words, " ")
}

func typeOf(results map[string]string, text, role string) string {
	for _, probe := range typeProbes {
		if !slices.ContainsFunc(probe.constants, func(constant string) bool {
			result := results[withSource(text, role, constant)]
			return result == "" || constant != wideLiteral && !strings.Contains(result, " 1.0")
		}) {
			return probe.name
		}
	}
	return ""
}

// readsDestination tells whether LLVM has the destination among an instruction's operands twice.
func readsDestination(result string) bool {
	registers := internalOperand.FindAllString(result, -1)
	return len(registers) > 0 && slices.Contains(registers[1:], registers[0])
}

// addOperandFacts adds to the rows of an ALU's opcodes, of each of which texts has an example.
func addOperandFacts(t *testing.T, g *gpu.GPU, rows, texts []string) {
	lines := slices.Clone(texts)
	for _, text := range texts {
		for _, role := range []string{"src0", "src1", "src2"} {
			for _, probe := range typeProbes {
				for _, constant := range probe.constants {
					lines = append(lines, withSource(text, role, constant))
				}
			}
		}
	}
	slices.Sort(lines)
	results := attempt(t, g, slices.Compact(lines))
	for opcode, text := range texts {
		words := strings.Fields(rows[opcode])
		for i, word := range words {
			switch role, _, _ := strings.Cut(word, ":"); {
			case role == "dst" && (readsDestination(results[text]) || untied.MatchString(text)):
				words[i] += ":read"
			case strings.HasPrefix(role, "src"):
				words[i] = strings.TrimSuffix(word+":"+typeOf(results, text, role), ":")
			}
		}
		rows[opcode] = strings.Join(words, " ")
	}
}
