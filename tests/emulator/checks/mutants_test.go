package checks

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	seed   = flag.Uint64("seed", 1, "chooses the data, and the sample of waits")
	sample = flag.Int("waits", 20, "how many s_waitcnt instructions to remove on each GPU")
)

// mutant is a case of a program that lacks one barrier, atomic or wait.
type mutant struct {
	name, run string
	removeAt  int // the offset of an s_waitcnt in the program, or 0
}

var wholeKernel = regexp.MustCompile(`^_Z\d+(\w+)ILi0EE`)

const nop = 0xbf800000

// waitOpcodes has the high half of each wait for a load.
var waitOpcodes = map[string][]uint16{
	"gfx90a": {0xbf8c}, "gfx942": {0xbf8c}, "gfx1100": {0xbf89}, "gfx1201": {0xbfc0, 0xbfc6, 0xbfc7, 0xbfc8, 0xbfc9},
}

// waitsIn lists the s_waitcnt instructions that the compiler put into the correct kernels.
func waitsIn(t *testing.T, program []byte, gpu string) (all []mutant) {
	for start := 0; ; start++ {
		next := bytes.Index(program[start:], []byte("\x7fELF\x02\x01\x01\x40"))
		require.GreaterOrEqual(t, next, 0, "no code for %s", gpu)
		start += next
		object, err := elf.NewFile(bytes.NewReader(program[start:]))
		require.NoError(t, err)
		notes, err := object.Section(".note").Data()
		require.NoError(t, err)
		if !bytes.Contains(notes, []byte(gpu)) {
			continue
		}
		symbols, err := object.DynamicSymbols()
		require.NoError(t, err)
		text := object.Section(".text")
		for _, symbol := range symbols {
			kernel := wholeKernel.FindStringSubmatch(symbol.Name)
			for at := uint64(0); kernel != nil && elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && at < symbol.Size; at += 4 {
				if offset := start + int(text.Offset+symbol.Value-text.Addr+at); slices.Contains(waitOpcodes[gpu], binary.LittleEndian.Uint16(program[offset+2:])) {
					all = append(all, mutant{fmt.Sprintf("%s's wait at %#x", kernel[1], symbol.Value+at), kernel[1] + " 0", offset})
				}
			}
		}
		slices.SortFunc(all, func(a, b mutant) int { return a.removeAt - b.removeAt })
		return all
	}
}

func (m mutant) program(t *testing.T, original []byte) string {
	if m.removeAt == 0 {
		return "./mutants"
	}
	changed, path := slices.Clone(original), filepath.Join(t.TempDir(), "mutant")
	binary.LittleEndian.PutUint32(changed[m.removeAt:], nop)
	require.NoError(t, os.WriteFile(path, changed, 0o700))
	return path
}

func TestTheChecksCatchMutants(t *testing.T) {
	original, err := os.ReadFile("mutants")
	require.NoError(t, err)
	onEachGPU(t, "mutants", func(t *testing.T, settings []string) {
		_, gpu, _ := strings.Cut(settings[0], "=")
		settings = append(settings, fmt.Sprint("SEED=", *seed))
		whole, mutants := []string{"./mutants"}, []mutant{}
		for name := range strings.SplitSeq(strings.TrimSpace(emulate(t, settings, "./mutants").output), "\n") {
			if strings.HasSuffix(name, " 0") {
				whole = append(whole, name)
			} else {
				mutants = append(mutants, mutant{name: name, run: name})
			}
		}
		o := emulate(t, settings, whole...)
		require.Zero(t, o.status, o.output)

		waits := waitsIn(t, original, gpu)
		rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(waits), func(i, j int) { waits[i], waits[j] = waits[j], waits[i] })
		mutants = append(mutants, waits[:min(*sample, len(waits))]...)
		var missed []string
		for _, m := range mutants {
			if o := emulate(t, settings, m.program(t, original), m.run); len(o.kinds) == 0 {
				missed = append(missed, m.name)
			}
		}
		t.Logf("%s: caught %d of %d, and missed %q", gpu, len(mutants)-len(missed), len(mutants), missed)
		assert.LessOrEqual(t, 20*len(missed), len(mutants))
	})
}
