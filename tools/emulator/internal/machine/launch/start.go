package launch

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"
)

// undefined is NaN in every float type.
const undefined = ^uint32(0)

// start gives a wave its initial state. Registers that the ABI leaves undefined hold NaN.
func (k *kernel) start(w *wave.Wave, workgroup [3]uint32, index int) {
	k.startVectors(w, index)
	w.SetLanes(int(k.lanes))

	w.FillScalars(undefined)
	copy(w.S[:], k.userSGPRs)
	if k.gpu.Generation == gpu.GFX12 {
		w.S[isa.TTMP0+7], w.S[isa.TTMP0+8], w.S[isa.TTMP0+9] = workgroup[1]&0xffff|workgroup[2]<<16, uint32(index)<<25|1<<30, workgroup[0]
	} else {
		k.startSystemSGPRs(w, workgroup, index)
	}
	w.SetExec(1<<min(k.items-uint64(index)*k.lanes, k.lanes) - 1)

	w.Mode = field(k.Rsrc1, 12, 8) | field(k.Rsrc1, 26, 1)*wave.ModeFP16Ovfl
	if k.gpu.Generation == gpu.GFX12 { // it always clamps NaN to 0, and has opcodes in place of IEEE mode
		w.Mode |= wave.ModeDX10Clamp
	} else {
		w.Mode |= field(k.Rsrc1, 21, 1)*wave.ModeDX10Clamp | field(k.Rsrc1, 23, 1)*wave.ModeIEEE
	}
	w.PC, w.SCC, w.Clock = k.entry, false, 0
	w.Scratch = wave.Scratch{Bytes: w.Scratch.Bytes[:0], Limit: k.scratch}
}

// registers returns how many VGPRs and accumulator registers the kernel has.
func (k *kernel) registers() (vgprs, accumulators uint32) {
	granules := field(k.Rsrc1, 0, 6) + 1
	switch {
	case k.gpu.IsRDNA():
		return min(granules*256/uint32(k.lanes), 256), 0
	case k.gpu.SeparateAccumulators:
		return 4 * granules, 4 * granules
	}
	vgprs = min(4*(field(k.Rsrc3, 0, 6)+1), 8*granules)
	return vgprs, min(8*granules-vgprs, 256)
}

func (k *kernel) startVectors(w *wave.Wave, index int) {
	vgprs, accumulators := k.registers()
	simd.Fill(w.V[1:vgprs], undefined)
	simd.Fill(w.V[256:][:accumulators], undefined)
	ids := &k.workItemIDs[index]
	if !k.gpu.SeparateWorkItemIDs {
		w.V[0].Copy(ids)
		return
	}
	for axis := range min(field(k.Rsrc2, 11, 2), 2) + 1 {
		(&simd.Reshaping{Rotate: 10 * axis, Field: 1<<10 - 1}).Apply(&w.V[axis], ids, ids)
	}
}

func (k *kernel) startSystemSGPRs(w *wave.Wave, workgroup [3]uint32, index int) {
	system := w.S[:field(k.Rsrc2, 1, 5)]
	for axis, id := range workgroup {
		if field(k.Rsrc2, 7+axis, 1) != 0 {
			system = append(system, id)
		}
	}
	if field(k.Rsrc2, 10, 1) != 0 {
		system = append(system, uint32(wave.Bit(index == 0))<<31|uint32(index)<<6|uint32(len(k.workItemIDs)))
	}
	if !k.gpu.IsRDNA() {
		w.S[len(system)] = 0 // the wave's offset into scratch memory, on gfx90a
		w.SetPair(isa.FlatScratch, wave.ScratchBase)
	}
}
