package unwritten

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/matrix"
	exec "github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/scalar"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// encodings has the fixed bits of the ALU's families, and how many follow them.
var encodings = []struct{ start, free uint32 }{
	{0xbe800000, 23}, {0xbf000000, 23}, {0xb0000000, 28}, {0x80000000, 29}, {0x80000000, 30},
	{0x7e000000, 15}, {0x7e000000, 25}, {0x7c000000, 25}, {0, 31}, {0xd0000000, 26}, {0xd1c00000, 22}, {0xd2800000, 22}, {0xd3800000, 23},
	{0xd4000000, 26}, {0xd6000000, 23}, {0xcc000000, 23},
}

// eachInstruction visits random instructions with the modifiers that compilers use, whose result is
// none of their sources.
func eachInstruction(t *testing.T, visit func(r *rand.Rand, in *isa.Inst, run wave.Op) bool) {
	r, seen := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	const most, sdwa, dpp = 12, 249, 250
	for range 400_000 {
		e := encodings[r.IntN(len(encodings))]
		first := e.start | r.Uint32()&(1<<e.free-1)
		if first>>31 == 0 && r.IntN(2) == 0 {
			first = first&^511 | sdwa + r.Uint32N(dpp-sdwa+1)
		}
		in, err := isa.Decode(gpu.All[r.IntN(len(gpu.All))].Wide, le.AppendUint64(le.AppendUint32(nil, first), r.Uint64()))
		if err != nil || seen[in.Name] >= most || !makeUsual(in) {
			continue
		}
		var run wave.Op
		switch {
		case in.Family < isa.SOPP:
			run = exec.Bind(in)
		case in.Family.IsVALU():
			run = vector.Bind(in)
		case in.Family == isa.MFMA:
			run = matrix.Bind(in)
		}
		if run == nil {
			continue
		}
		if seen[in.Name]++; !visit(r, in, run) {
			seen[in.Name] = most
		}
	}
	assert.Greater(t, len(seen), 500)
}

func makeUsual(in *isa.Inst) bool {
	var used []isa.Code
	for _, o := range in.Operands() {
		if !o.IsVector() && !o.IsConstant() && o.Code+isa.Code(o.Dwords) > isa.TTMP0 {
			return false
		}
		if o.IsNull() {
			return false
		}
		o.Sext = false
		if !strings.Contains(in.Name, "_f") {
			o.Neg, o.Abs = false, false
		}
		for code := range codesOf(o) {
			if slices.Contains(used, code) {
				return false
			}
			used = append(used, code)
		}
	}
	if in.Family == isa.VOP3 && in.GPU.IsRDNA() {
		for i, o := range []*isa.Operand{&in.Src[0], &in.Src[1], &in.Src[2], &in.Dst} {
			in.OpSel &^= uint8(wave.Bit(!o.IsHalf())) << i
		}
	} else if in.Family == isa.VOP3 && !strings.HasSuffix(in.Name, "16") {
		in.OpSel = 0
	}
	if in.SDWA != nil && in.SDWA.DstUnused == isa.UnusedSext {
		in.SDWA.DstUnused = isa.UnusedPad
	}
	valid := !in.Dst.IsConstant() && !in.SDst.IsConstant() && (in.SDWA == nil || !in.ReadsDst)
	valid = valid && (!hasAny(in.Name, "_swap_", "permlane") || in.Src[0].IsVector())
	return valid && !hasAny(in.Name, "v_mac_f16", "exec", "cmpx", "pc_", "s_call", "movrel", "_idx", "reg_")
}

// rig is a traced wave.
type rig struct {
	*observer
	wave check.Wave
}

func newRig() *rig {
	o, _ := New(nil).Start(nil).Observer()
	b := &rig{observer: o.(*observer)}
	b.StartWorkgroup(&check.Workgroup{Waves: []*check.Wave{&b.wave}})
	return b
}

func (b *rig) prepare(r *rand.Rand, in *isa.Inst) {
	b.waves[0].reset()
	b.wave.SCC = r.IntN(2) == 0
	b.wave.SetExec(r.Uint64() | -r.Uint64N(2))
	for _, o := range in.Operands() {
		for code := range codesOf(o) {
			for lane := range wave.MaxLanes {
				*b.register(code, lane) = r.Uint32() >> r.IntN(33)
			}
		}
	}
}

func (b *rig) register(code isa.Code, lane int) *uint32 {
	if code < isa.VGPR0 {
		return &b.wave.S[code]
	}
	return &b.wave.V[code-isa.VGPR0][lane]
}

func (b *rig) spoil(code isa.Code, lane int, unknown uint32) {
	s, from := b.waves[0], origin{trail: trail{load: new(load)}}
	if code < isa.VGPR0 {
		s.setScalar(code, word{unknown: unknown}, from)
		return
	}
	s.vector(code).set(lane, word{unknown: unknown})
	s.vector(code).origin = from
	s.note(code, true)
}

// outcome runs an instruction with other values for the unknown bits, and returns its results.
func (b *rig) outcome(in *isa.Inst, run wave.Op, noise func() uint32) (results []uint32) {
	saved := b.wave.Wave
	defer func() { b.wave.Wave = saved }()
	for _, o := range in.Operands() {
		for code := range codesOf(o) {
			for lane := range wave.MaxLanes {
				*b.register(code, lane) ^= b.waves[0].wordOf(code, lane).unknown & noise()
				if code < isa.VGPR0 {
					break
				}
			}
		}
	}
	run(&b.wave.Wave)
	return append(resultsOf(in, func(code isa.Code, lane int) uint32 { return *b.register(code, lane) }), uint32(wave.Bit(b.wave.SCC)))
}

func resultsOf(in *isa.Inst, at func(isa.Code, int) uint32) (results []uint32) {
	for _, o := range []*isa.Operand{&in.Dst, &in.SDst} {
		for code := range codesOf(o) {
			for lane := range wave.MaxLanes {
				results = append(results, at(code, lane))
			}
		}
	}
	return results
}

// unknownResults applies the instruction's rule.
func (b *rig) unknownResults(in *isa.Inst) []uint32 {
	site := &check.Site{Inst: in}
	b.check.Prepare(&check.Block{Sites: []*check.Site{site}})
	b.Step(&b.wave, site)
	s := b.waves[0]
	return append(resultsOf(in, func(code isa.Code, lane int) uint32 { return s.wordOf(code, lane).unknown }), s.scalars[isa.SCC].unknown)
}

func TestBitsThatCountAsKnownDoNotDependOnUnknownOnes(t *testing.T) {
	b := newRig()
	eachInstruction(t, func(r *rand.Rand, in *isa.Inst, run wave.Op) bool {
		b.prepare(r, in)
		source := sourceOf(in, r.IntN(len(in.Src)))
		for code := range codesOf(source) {
			for range 3 {
				b.spoil(code, r.IntN(wave.MaxLanes), []uint32{allBits, 0xffff0000, 0xffff, 0xff00, 1 << r.IntN(32)}[r.IntN(5)])
			}
		}
		one, other := b.outcome(in, run, func() uint32 { return 0 }), b.outcome(in, run, r.Uint32)
		for i, unknown := range b.unknownResults(in) {
			if !assert.Zero(t, (one[i]^other[i])&^unknown, "%s with %s unknown", in, source) {
				return false
			}
		}
		return true
	})
}

func TestAResultOfKnownSourcesIsKnown(t *testing.T) {
	b := newRig()
	eachInstruction(t, func(r *rand.Rand, in *isa.Inst, run wave.Op) bool {
		if in.ReadsDst && !in.Src[2].Present() {
			return true
		}
		b.prepare(r, in)
		for _, o := range []*isa.Operand{&in.Dst, &in.SDst} {
			for code := range codesOf(o) {
				for lane := range wave.MaxLanes {
					b.spoil(code, lane, allBits)
				}
			}
		}
		one, other := b.outcome(in, run, func() uint32 { return 0 }), b.outcome(in, run, func() uint32 { return allBits })
		for i, unknown := range b.unknownResults(in) {
			if !assert.Zero(t, unknown&^(one[i]^other[i]), "%s", in) {
				return false
			}
		}
		return true
	})
}

func TestAnUnknownChoiceLeavesTheOtherHalfOfARegisterKnown(t *testing.T) {
	b, tried := newRig(), 0
	eachInstruction(t, func(r *rand.Rand, in *isa.Inst, _ wave.Op) bool {
		if in.Name != "v_cndmask_b16" || in.Src[2].IsVector() || in.Src[2].IsConstant() {
			return true
		}
		b.prepare(r, in)
		b.wave.SetExec(1)
		b.spoil(in.Src[2].Code, 0, allBits)
		tried++
		return assert.Equal(t, uint32(0xffff)<<(16*(in.OpSel>>3)), b.unknownResults(in)[0], "%s", in)
	})
	assert.NotZero(t, tried)
}
