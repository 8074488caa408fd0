package isa

import "strings"

// noBase in the scalar address field of a global or scratch instruction is written "off".
const noBase Code = 0x7f

func (in *Inst) decodeSMEM(e encoding) {
	data := register(e.code(6, 7), in.form.dwords("dst"))
	in.Base = register(2*e.code(0, 6), in.form.dwords("base"))
	in.GLC = e.flag(16)
	if strings.Contains(in.Name, "_store_") || strings.Contains(in.Name, "_atomic_") {
		in.Data[0] = data
		in.setAtomicResult(data.Code)
	} else {
		in.Dst = data
	}
	if !in.Base.Present() {
		return
	}
	if in.HasOffset = e.flag(17); in.HasOffset {
		in.Offset = e.signed(32, 21)
	}
	if e.flag(14) {
		in.ScalarOffset = register(e.code(57, 7), 1)
	} else if !in.HasOffset {
		in.ScalarOffset = register(e.code(32, 7), 1)
	}
}

func (in *Inst) decodeDS(e encoding) {
	file := vectorFile(e.flag(25))
	if in.Offset, in.GDS = int32(e.bits(0, 16)), e.flag(16); in.GPU.IsRDNA() {
		file, in.GDS = VGPR0, e.flag(17)
	}
	in.Address = register(VGPR0+e.code(32, 8), in.form.dwords("address"))
	in.Data[0] = register(file+e.code(40, 8), in.form.dwords("data0"))
	in.Data[1] = register(file+e.code(48, 8), in.form.dwords("data1"))
	in.Dst = register(file+e.code(56, 8), in.form.dwords("dst"))
}

// setAtomicResult gives an atomic its destination, which it has only if GLC is set.
func (in *Inst) setAtomicResult(code Code) {
	if !in.GLC || !strings.Contains(in.Name, "_atomic_") {
		return
	}
	in.Dst = register(code, in.Data[0].Dwords)
	if strings.Contains(in.Name, "cmpswap") {
		in.Dst.Dwords /= 2
	}
}

func (in *Inst) decodeMUBUF(e encoding) {
	data := register(vectorFile(e.flag(55))+e.code(40, 8), in.form.dwords("data0"))
	if data.Present() || in.GPU.ScopedCaches { // where these bits also give a cache operation's scope
		in.GLC, in.SCC, in.SLC = e.flag(14), e.flag(15), e.flag(17)
	}
	if !data.Present() {
		return // it acts on a cache
	}
	in.Offset, in.OffEn, in.IdxEn, in.LDS = int32(e.bits(0, 12)), e.flag(12), e.flag(13), e.flag(16)
	in.setBufferOperands(data, e.code(32, 8), 4*e.code(48, 5), e.code(56, 8))
}

func (in *Inst) setBufferOperands(data Operand, address, descriptor, offset Code) {
	for _, enabled := range []bool{in.OffEn, in.IdxEn} {
		if enabled {
			in.Address = register(VGPR0+address, in.Address.Dwords+1)
		}
	}
	in.Base, in.ScalarOffset = register(descriptor, 4), register(offset, 1)
	if in.ScalarOffset.IsConstant() {
		in.ScalarOffset.Value = ConstantValue(in.ScalarOffset.Code, B32, 0)
	}
	switch {
	case in.LDS:
	case strings.Contains(in.Name, "_load_"):
		in.Dst = data
	default:
		in.Data[0] = data
		in.setAtomicResult(data.Code)
	}
}

func (in *Inst) decodeFlat(e encoding) {
	file := vectorFile(e.flag(55))
	in.GLC, in.SLC, in.SCC = e.flag(16), e.flag(17), e.flag(25)
	in.LDS = strings.Contains(in.Name, "_lds_") || in.GPU.FlatLDSBit && e.flag(13)
	if in.Offset = e.signed(0, 13); in.Family == FLAT {
		in.Offset = int32(e.bits(0, 12))
	}
	base := e.code(48, 7)
	in.setFlatOperands(flatFields{
		dst: file + e.code(56, 8), data: file + e.code(40, 8), address: e.code(32, 8), base: base, hasBase: base != noBase,
		hasScratchAddress: in.GPU.ArchitectedScratch && e.flag(13) || !in.GPU.ArchitectedScratch && base == noBase,
	})
}

type flatFields struct {
	dst, data, address, base   Code
	hasBase, hasScratchAddress bool
}

func (in *Inst) setFlatOperands(f flatFields) {
	in.Data[0] = register(f.data, in.form.dwords("data0"))
	if !in.LDS {
		in.Dst = register(f.dst, in.form.dwords("dst"))
	}
	in.setAtomicResult(f.dst)
	in.Address = register(VGPR0+f.address, 2)
	switch {
	case in.Family == GLOBAL && f.hasBase:
		in.Base, in.Address.Dwords = register(f.base, 2), 1
	case in.Family == SCRATCH:
		if in.Address.Dwords = 1; f.hasBase {
			in.Base = register(f.base, 1)
		}
		if !f.hasScratchAddress {
			in.Address = Operand{}
		}
	}
}
