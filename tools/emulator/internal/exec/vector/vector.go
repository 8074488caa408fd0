// Package vector computes what the vector ALU's instructions compute.
//
// An opcode is a definition: the kinds of its operands and its arithmetic. All else is shared by
// every opcode. A source applies DPP, sub-dword selects and sign modifiers; a calculation applies the
// MODE register, omod and clamp; a destination places the result under the execution mask.
//
// Definitions are plain Go. The common ones also have a shortcut through the host's vector
// instructions, which gives the same bits.
package vector

import (
	"maps"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

type vector = wave.Vector

// A wordsFunc computes all lanes of a 32-bit result at once. Its result may be one of its sources.
type wordsFunc func(d, a, b, c *vector)

// A laneFunc computes one lane, and its bit of the mask that a carry or v_div_scale writes.
type laneFunc func(m mode, a, b, c value) (value, bool)

// definition is the meaning of an opcode. It has a wordsFunc or a laneFunc.
type definition struct {
	dst   kind
	src   [3]kind
	words wordsFunc
	lane  laneFunc
	route route

	keepsHalf  bool // a 16-bit result leaves the register's other half alone
	readsVCC   bool // the lane's bit of VCC comes as modeVCC
	writesExec bool
}

type table map[string]definition

func (d definition) to(dst kind) definition       { d.dst = dst; return d }
func (d definition) from(a, b, c kind) definition { d.src = [3]kind{a, b, c}; return d }
func (d definition) keepingHalf() definition      { d.keepsHalf = true; return d }

func (d definition) through(r route) definition { d.route = r; return d }

// on gives the result and all sources one kind.
func (d definition) on(k kind) definition { return d.to(k).from(k, k, k) }

var definitions = func() table {
	all := table{}
	for _, family := range []table{
		bitOps(), shiftOps(), integerOps(), carryOps(), shortOps(), longOps(), byteOps(),
		floatOps(f16), floatOps(f32), floatOps(f64), irregularFloatOps(), divisionOps(),
		conversionOps(), packingOps(), eightBitOps(amdFloats), comparisonOps(),
		extremeOps(f16), extremeOps(f32), extremeOps(f64),
	} {
		maps.Copy(all, family)
	}
	for r, names := range routes {
		for name := range strings.FieldsSeq(names) {
			all[name] = all[name].through(r)
		}
	}
	return all
}()

// Bind prepares an instruction for running. It returns nil if the instruction is not emulated.
func Bind(in *isa.Inst) wave.Op {
	if IsUniform(in) {
		return bindUniform(in)
	}
	if def, ok := ocpDefinitions[in.Name]; ok && in.GPU.OCPFloats {
		return bindDefinition(in, def)
	}
	if bind, ok := laneMoves[in.Name]; ok {
		return bind(in)
	}
	if bind, ok := packedOps[in.Name]; ok {
		return bind(in)
	}
	if def, ok := definitions[in.Name]; ok {
		return bindDefinition(in, def)
	}
	return nil
}
