package selection_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The values of rfa::dispatch's enumerations.
const (
	forward, splitKV, backward = 0, 1, 2
	cdna, rdna                 = 0, 1
	fp16, bf16                 = 0, 1
)

type request struct {
	gpus, family, dtype, headDim, seqlenQ, seqlenK              int
	varlen, mask, alibi, dropout, softcap, deterministic, paged bool
}

// ask returns a probe's answer to each request.
func ask(t *testing.T, probe string, requests []request) []string {
	t.Helper()
	var input bytes.Buffer
	for _, r := range requests {
		fmt.Fprintln(&input, strings.Trim(fmt.Sprint(r), "{}"))
	}
	command := exec.Command("../probe/" + probe)
	command.Stdin = &input
	output, err := command.Output()
	require.NoError(t, err)
	var answers []string
	for line := range strings.Lines(string(output)) {
		answers = append(answers, strings.TrimSpace(line))
	}
	require.Len(t, answers, len(requests))
	return answers
}

// variants returns every combination of flags for which there are kernels.
func variants() (all []request) {
	for bits := range 1 << 7 {
		on := func(bit int) bool { return bits>>bit&1 == 1 }
		r := request{varlen: on(0), mask: on(1), alibi: on(2), dropout: on(3), softcap: on(4),
			deterministic: on(5), paged: on(6)}
		for family, exists := range map[int]bool{
			forward:  !r.deterministic && !r.paged,
			splitKV:  !r.deterministic && !r.dropout && (r.paged || !r.varlen),
			backward: !r.paged,
		} {
			if r.family = family; exists && !(r.alibi && r.softcap) {
				all = append(all, r)
			}
		}
	}
	return all
}

// calls returns every variant at lengths on and off the multiples of each tile size.
func calls(gpus int, dtypes, headDims []int) (all []request) {
	for _, r := range variants() {
		r.gpus = gpus
		for _, r.dtype = range dtypes {
			for _, r.headDim = range headDims {
				for _, r.seqlenQ = range []int{1, 16, 32, 64, 128} {
					for _, r.seqlenK = range []int{0, 7, 64, 128} {
						all = append(all, r)
					}
				}
			}
		}
	}
	return all
}
