package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/rules-rocm/rules_rocm/tools/attention/disassembly"
)

// turns is how often the model goes round. The first turn has nothing in flight from the one before.
const turns = 4

// patience is a hundred times what a batch takes. llvm-mca can stall for ever, and must not hold up a build.
const patience = 2 * time.Minute

// Estimate is the model's cycles for one turn of a loop by one wave.
type Estimate struct {
	Cycles int
	// Bound is what the matrix instructions alone would take.
	Bound int
}

// modelled rewrites an instruction as what llvm-mca can take.
func modelled(in disassembly.Instruction) string {
	switch {
	case in.Mnemonic == "s_nop": // It counts any as one cycle.
		return strings.Repeat("s_nop 0\n", int(in.Immediate())+1)
	case in.Is("buffer_load", "buffer_store", "buffer_atomic"): // It aborts on these.
		return asGlobal(in) + "\n"
	case in.Is("v_mad_u64_u32", "v_mad_i64_i32"): // It can stall on these, which have two results.
		return fmt.Sprintf("v_lshlrev_b64 %s, %s, %s\n", in.Words[0], in.Words[2], in.Words[0])
	case in.Is("v_add_co_u32", "v_addc_co_u32"): // Likewise.
		return fmt.Sprintf("v_add_u32 %s, %s, %s\n", in.Words[0], in.Words[2], in.Words[3])
	}
	return in.Text + "\n"
}

func asGlobal(in disassembly.Instruction) string {
	if in.Words[len(in.Words)-1] == "lds" {
		return "global_store_dword v[0:1], v0, off" // It counts like the load, and writes no register either.
	}
	operation := strings.TrimPrefix(in.Mnemonic, "buffer_")
	data, offset := in.Words[0], in.Words[1]
	address := offset + ", s[0:1]"
	if offset == "off" || strings.Contains(offset, ":") {
		address = "v0, s[0:1]"
	}
	if in.Is("buffer_load") {
		return fmt.Sprintf("global_%s %s, %s", operation, data, address)
	}
	offset, base, _ := strings.Cut(address, ", ")
	return fmt.Sprintf("global_%s %s, %s, %s", operation, offset, data, base)
}

// Model runs llvm-mca once for all loops, of which none is empty.
func Model(mca, arch string, loops [][]disassembly.Instruction) ([]Estimate, error) {
	var source strings.Builder
	for _, turn := range loops {
		for _, onlyMatrices := range []bool{false, true} {
			source.WriteString("; LLVM-MCA-BEGIN\n")
			for _, in := range turn {
				if !onlyMatrices || in.IsMatrix() {
					source.WriteString(modelled(in))
				}
			}
			// It reads the marker twice if the instruction before it could have more operands.
			source.WriteString("v_nop\n\n; LLVM-MCA-END\n")
		}
	}
	limited, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(limited, mca, "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+arch, fmt.Sprint("-iterations=", turns),
		"-all-views=false", "-summary-view", "-json")
	command.Stdin, command.Stderr = strings.NewReader(source.String()), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("llvm-mca: %w", err)
	}
	var result struct {
		CodeRegions []struct {
			SummaryView struct{ TotalCycles, BlockRThroughput float64 }
		}
	}
	if err := json.Unmarshal(output, &result); err != nil || len(result.CodeRegions) != 2*len(loops) {
		return nil, fmt.Errorf("llvm-mca gave %d results for %d loops (%v)", len(result.CodeRegions), len(loops), err)
	}
	estimates := make([]Estimate, len(loops))
	for i := range estimates {
		whole, matrices := result.CodeRegions[2*i].SummaryView, result.CodeRegions[2*i+1].SummaryView
		estimates[i] = Estimate{int(whole.TotalCycles / turns), int(matrices.BlockRThroughput)}
	}
	return estimates, nil
}
