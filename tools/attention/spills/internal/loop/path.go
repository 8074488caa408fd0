// Package loop finds a kernel's main loop, and models its cycles with llvm-mca.
package loop

import "github.com/rules-rocm/rules_rocm/tools/attention/disassembly"

// Main returns one turn of the loop that has the most matrix instructions, or nil if none has any.
// It takes the shortest way round that has them all, which leaves out the masking of edge tiles.
func Main(f disassembly.Function) (turn []disassembly.Instruction) {
	best := way{}
	for i := range f.Code {
		if !f.Code[i].Is("s_branch", "s_cbranch") || f.Target(i) > i {
			continue
		}
		s := search{f, f.Target(i), map[int]way{}}
		if found := s.onward(s.start); found.matrices > 0 && found.isBetterThan(best) {
			best, turn = found, s.path()
		}
	}
	return turn
}

// way leads from an instruction back to the loop's start. The zero value leads nowhere.
type way struct{ matrices, length, next int }

func (w way) isBetterThan(other way) bool {
	return other.length == 0 || w.matrices > other.matrices || w.matrices == other.matrices && w.length < other.length
}

type search struct {
	disassembly.Function
	start int
	ways  map[int]way
}

// successors assumes that some lane is always active.
func (s search) successors(at int) []int {
	switch in := &s.Code[at]; {
	case in.Is("s_endpgm", "s_setpc"):
		return nil
	case in.Is("s_branch"), in.Is("s_cbranch_execnz") && s.Target(at) > at:
		return []int{s.Target(at)}
	case in.Is("s_cbranch") && !(in.Is("s_cbranch_execz") && s.Target(at) > at):
		return []int{at + 1, s.Target(at)}
	}
	return []int{at + 1}
}

func (s search) onward(at int) way {
	best, visited := s.ways[at]
	if visited || at >= len(s.Code) {
		return best
	}
	s.ways[at] = way{} // An inner loop is not gone round again.
	for _, next := range s.successors(at) {
		rest := way{}
		if next != s.start {
			if rest = s.onward(next); rest.length == 0 {
				continue
			}
		}
		if rest.length, rest.next = rest.length+1, next; s.Code[at].IsMatrix() {
			rest.matrices++
		}
		if rest.isBetterThan(best) {
			best = rest
		}
	}
	s.ways[at] = best
	return best
}

func (s search) path() (turn []disassembly.Instruction) {
	for at := s.start; len(turn) < s.ways[s.start].length; at = s.ways[at].next {
		turn = append(turn, s.Code[at])
	}
	return turn
}
