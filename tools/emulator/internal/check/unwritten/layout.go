package unwritten

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
)

// input is a field of a register that an instruction reads.
type input struct {
	code   isa.Code // isa.Zero for a constant
	shift  uint8
	mask   uint32 // after the shift
	source int    // its index in Inst.Src
	dword  int    // of that operand
}

// element is a field of a result, with what it is computed from.
type element struct {
	dword  int
	shift  uint8
	mask   uint32
	inputs []input
}

func ones(width int) uint32 { return 1<<min(width, 32) - 1 }

// fieldOf takes what SDWA selects.
func fieldOf(part isa.Select) (shift uint8, width int) {
	switch {
	case part <= isa.Byte3:
		return 8 * uint8(part), 8
	case part <= isa.Word1:
		return 16 * uint8(part-isa.Word0), 16
	}
	return 0, 32
}

// sourceOf gives an opcode that accumulates its destination as the third source.
func sourceOf(in *isa.Inst, i int) *isa.Operand {
	if i == 2 && in.ReadsDst && !in.Src[2].Present() && !strings.HasPrefix(in.Name, "v_cvt_") {
		return &in.Dst
	}
	return &in.Src[i]
}

func isLaneMask(in *isa.Inst, i int) bool {
	return i == 2 && (strings.HasPrefix(in.Name, "v_cndmask_") || strings.Contains(in.Name, "_co_"))
}

// inputOf is the low bits of a source, from where SDWA or op_sel says.
func inputOf(in *isa.Inst, i, width int) input {
	from := input{code: dwordOf(sourceOf(in, i), 0), source: i}
	if in.SDWA != nil && i < len(in.SDWA.SrcSel) {
		var selected int
		from.shift, selected = fieldOf(in.SDWA.SrcSel[i])
		width = min(width, selected)
	} else if i == 0 && in.HasByteSelect() {
		from.shift, _ = fieldOf(in.ByteSelect())
	} else if in.Family != isa.VOP3P && in.OpSel>>i&1 != 0 {
		from.shift, width = 16, min(width, 16)
	}
	from.mask = ones(width)
	return from
}

// halfOf is the low or the high element of a source that holds two.
func halfOf(in *isa.Inst, i, width int, high bool) input {
	from := input{source: i, mask: ones(width)}
	if high && width == 32 {
		from.dword = 1
	} else if high {
		from.shift = 16
	}
	from.code = dwordOf(sourceOf(in, i), from.dword)
	return from
}

var typeName = regexp.MustCompile(`_(?:[biuf]|bf|fp)(\d+)|_ubyte(\d)`)

// widthsOf reads the bits of the result and of the sources from a mnemonic.
func widthsOf(name string) (result, source int) {
	result, source = 32, 32
	for i, match := range typeName.FindAllStringSubmatch(name, -1) {
		if source, _ = strconv.Atoi(match[1]); i == 0 {
			result = source
		}
	}
	return result, source
}

// elementsOf lays out what a vector instruction computes. It also returns the bits of the
// destination that stay. Where that is in doubt they count as known, which raises no false alarm.
func elementsOf(in *isa.Inst) (elements []element, kept uint32) {
	name := in.Name
	resultWidth, sourceWidth := widthsOf(name)
	whole := element{mask: ones(resultWidth)}
	switch {
	case strings.HasPrefix(name, "v_pk_"):
		return packedElements(in, sourceWidth), 0
	case strings.Contains(name, "_mix"):
		for i := range in.Src {
			half := in.OpSelHi>>i&1 != 0
			whole.inputs = append(whole.inputs, halfOf(in, i, 32>>(in.OpSelHi>>i&1), half && in.OpSel>>i&1 != 0))
		}
		if strings.Contains(name, "_mixhi") {
			whole.shift = 16
		}
		return []element{whole}, ^(whole.mask << whole.shift)
	case strings.HasPrefix(name, "v_cvt_f32_ubyte"):
		from := inputOf(in, 0, 32)
		skipped := 8 * (name[len(name)-1] - '0')
		from.shift, from.mask = from.shift+skipped, from.mask>>skipped&0xff
		return []element{{mask: allBits, inputs: []input{from}}}, 0
	case strings.HasPrefix(name, "v_cvt_pk_f32_"):
		low := inputOf(in, 0, 8)
		high := low
		high.shift += 8
		return []element{{mask: allBits, inputs: []input{low}}, {dword: 1, mask: allBits, inputs: []input{high}}}, 0
	case strings.HasPrefix(name, "v_cvt_pk") && !strings.HasSuffix(name, "_u8_f32"):
		var start uint8
		if resultWidth == 8 {
			start = 16 * (in.OpSel >> 3 & 1)
			kept = ^(uint32(0xffff) << start)
		}
		for i := range 2 {
			elements = append(elements, element{0, start + uint8(i*resultWidth), whole.mask, []input{inputOf(in, i, sourceWidth)}})
		}
		return elements, kept
	case strings.HasPrefix(name, "v_dot") || strings.HasPrefix(name, "v_ashr_pk_") || strings.Contains(name, "sad_") || strings.Contains(name, "_u8"):
		resultWidth, sourceWidth, whole.mask = 32, 32, allBits
	}
	for i := range in.Src {
		width := sourceWidth
		if i == 2 {
			width = max(width, resultWidth) // an addend
		}
		for dword := 0; dword < int(sourceOf(in, i).Dwords) && !isLaneMask(in, i); dword++ {
			from := inputOf(in, i, width)
			from.code, from.dword = dwordOf(sourceOf(in, i), dword), dword
			whole.inputs = append(whole.inputs, from)
		}
	}
	if in.SDWA != nil && in.SDWA.DstSel != isa.Dword {
		shift, width := fieldOf(in.SDWA.DstSel)
		if whole.shift, whole.mask = shift, whole.mask&ones(width); in.SDWA.DstUnused == isa.UnusedPreserve {
			kept = ^(ones(width) << shift)
		}
	} else if in.Dst.IsHalf() || in.OpSel&8 != 0 && resultWidth == 16 && in.Dst.Present() || strings.HasPrefix(name, "v_ashr_pk_") {
		whole.shift, whole.mask = 16*(in.OpSel>>3), 0xffff
		kept = 0xffff0000 >> whole.shift
	}
	for dword := range max(int(in.Dst.Dwords), 1) {
		whole.dword = dword
		elements = append(elements, whole)
	}
	return elements, kept
}

func packedElements(in *isa.Inst, width int) []element {
	selects := [2]uint8{in.OpSel, in.OpSelHi}
	if in.Family != isa.VOP3P {
		selects = [2]uint8{0, 7}
	}
	halves := make([]element, 2)
	for half := range halves {
		halves[half] = element{dword: half * width / 32, shift: uint8(half * width % 32), mask: ones(width)}
		for i := range in.Src {
			if sourceOf(in, i).Present() {
				halves[half].inputs = append(halves[half].inputs, halfOf(in, i, width, selects[half]>>i&1 != 0))
			}
		}
	}
	return halves
}
