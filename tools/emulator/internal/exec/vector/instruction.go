package vector

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// Source i owns wave.Temp[2*i] and the one after it. Results come next.
const (
	tempLow  = 6
	tempHigh = 7
)

// instruction is a definition bound to operands.
type instruction struct {
	calculation
	destination
	dpp *permutation
}

func bindDefinition(in *isa.Inst, def definition) wave.Op {
	x := &instruction{calculation: newCalculation(in, def), destination: newDestination(in, def)}
	for i := range x.sources {
		x.sources[i] = newSource(sourceOperand(in, i), def.src[i], selectedPart(in, i))
	}
	return x.bind(in)
}

func (x *instruction) bind(in *isa.Inst) wave.Op {
	if in.DPP != nil {
		if x.dpp = newPermutation(in.DPP); x.dpp == nil {
			return nil
		}
		x.sources[0].dpp = x.dpp
	}
	if simple := newDirect(&x.calculation, x.destination); simple != nil {
		return simple.or(x.run)
	}
	return x.run
}

// sourceOperand gives an opcode that accumulates its destination as the third source.
func sourceOperand(in *isa.Inst, i int) isa.Operand {
	if i == 2 && in.ReadsDst && !in.Src[2].Present() {
		return in.Dst
	}
	return in.Src[i]
}

func selectedPart(in *isa.Inst, i int) isa.Select {
	switch {
	case in.SDWA != nil && i < len(in.SDWA.SrcSel):
		return in.SDWA.SrcSel[i]
	case i == 0 && strings.HasPrefix(in.Name, "v_cvt_f32_") && in.HasByteSelect():
		return in.ByteSelect()
	case in.Family != isa.VOP3P && in.OpSel>>i&1 != 0:
		return isa.Word1
	}
	return isa.Dword
}

func (x *instruction) run(w *wave.Wave) {
	active := w.Exec()
	if x.dpp != nil {
		active = x.dpp.written(active)
	}
	if active == w.AllLanes() && x.isWholeRegister && !x.route.partial {
		x.compute(w, active, &w.V[x.register], nil)
		return
	}
	low, high := &w.Temp[tempLow], &w.Temp[tempHigh]
	flags := x.compute(w, active, low, high)
	x.store(w, active, low, high, flags)
}

// calculation turns sources into a result.
type calculation struct {
	definition
	shortcut shortcut
	sources  [3]source
	clamp    bool
	omod     uint8
}

func newCalculation(in *isa.Inst, def definition) calculation {
	c := calculation{definition: def, clamp: in.Clamp && def.dst != laneMask, omod: in.OMod}
	if def.words != nil || !c.clamp && c.omod == 0 {
		c.shortcut = newShortcut(def)
	}
	return c
}

// compute fills at least the active lanes of low. If the result has 64 bits, it fills high, which is
// the next vector. It returns the flags of at least those lanes.
func (c *calculation) compute(w *wave.Wave, active uint64, low, high *vector) uint64 {
	switch s := &c.sources; {
	case c.shortcut.kernel != 0 && c.shortcut.serves(w):
		if c.route.partial {
			return c.computeInParts(w, active, low)
		}
		return c.computeByKernel(w, low)
	case c.words != nil:
		c.words(low, s[0].read(w, 0, 0), s[1].read(w, 0, 2), s[2].read(w, 0, 4))
		return 0
	}
	return c.computeByLane(w, active, low, high)
}

func (c *calculation) computeByLane(w *wave.Wave, active uint64, low, high *vector) (flags uint64) {
	m := mode(w.Mode) &^ modeVCC
	var in [3][wave.MaxLanes]value
	for i := range c.sources {
		c.sources[i].readValues(w, m, 2*i, &in[i])
	}
	var vcc uint64
	if c.readsVCC {
		vcc = w.VCC()
	}
	modified, isFloat, isLong := c.clamp || c.omod != 0, c.dst.isFloat(), c.dst.bits() == 64
	for ; active != 0; active &= active - 1 {
		lane := wave.FirstLane(active)
		result, flag := c.lane(m|mode(vcc>>lane&1)*modeVCC, in[0][lane], in[1][lane], in[2][lane])
		if c.dst == laneMask {
			flag = result != 0
		}
		flags |= wave.Bit(flag) << lane
		if modified {
			result = c.modify(m, result)
		}
		if isFloat {
			result = value(c.dst.encode(m, result.float()))
		}
		low[lane] = uint32(result)
		if isLong {
			high[lane] = uint32(result >> 32)
		}
	}
	return flags
}

var outputFactors = [4]float64{1, 2, 4, 0.5}

// modify applies omod and clamp.
func (c *calculation) modify(m mode, result value) value {
	if !c.dst.isFloat() {
		if c.clamp {
			return c.dst.saturate(result)
		}
		return result
	}
	x := result.float()
	// The hardware ignores omod in IEEE mode, and where results may be denormal.
	if c.omod != 0 && m&wave.ModeIEEE == 0 && !m.allowsDenormal(c.dst, denormalResults) {
		if x *= outputFactors[c.omod&3]; x == 0 {
			x = 0 // loses its sign
		}
	}
	if c.clamp {
		if isNaN(x) && m&wave.ModeDX10Clamp != 0 {
			return 0
		}
		x = min(max(x, 0), 1)
	}
	return floatValue(x)
}
