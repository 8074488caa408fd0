package memory

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// Transposition is what a transposing load does after a plain one. What a group of lanes has loaded, end
// to end, is the rows of a matrix with a column for each of them.
type Transposition struct {
	group, bits int
	plain       string
}

var transpositions = map[string]Transposition{
	"ds_read_b64_tr_b16":  {16, 16, "ds_read_b64"},
	"ds_read_b64_tr_b8":   {16, 8, "ds_read_b64"},
	"global_load_tr_b128": {8, 16, "global_load_b128"},
}

// TranspositionOf finds nothing for other instructions, nor for the forms that are not emulated.
func TranspositionOf(in *isa.Inst) (t Transposition, found bool) {
	t, found = transpositions[in.Name]
	return t, found && (!in.GPU.IsRDNA() || in.GPU.Lanes == 32)
}

// Apply takes up to four registers.
func (t Transposition) Apply(registers []wave.Vector) {
	var loaded [4]wave.Vector
	items, mask := 32*copy(loaded[:], registers)/t.bits, uint32(1)<<t.bits-1
	clear(registers)
	for item := range items {
		to, shift := &registers[item*t.bits/32], item*t.bits%32
		for column := range t.group {
			at := item*t.group + column
			from, fromLane, fromShift := &loaded[at%items*t.bits/32], at/items, at%items*t.bits%32
			for first := 0; first < wave.MaxLanes; first += t.group {
				to[first+column] |= from[first+fromLane] >> fromShift & mask << shift
			}
		}
	}
}

func (t Transposition) bind(in *isa.Inst) wave.Op {
	plain := *in
	plain.Name = t.plain
	load := Bind(&plain)
	return func(w *wave.Wave) {
		if w.Exec() == 0 {
			return
		} else if !w.AllActive() {
			wave.Fail(wave.FirstLane(^w.Exec()), "a transposing load needs all lanes of its wave, and this one is masked out")
		}
		load(w)
		t.Apply(w.V[in.Dst.VectorIndex():][:in.Dst.Dwords])
	}
}
