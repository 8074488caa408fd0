package hazard

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"

// rule says that two instructions which meet in a register need wait states between them.
type rule struct {
	first, second side
	// waits is how many. For a rule with exactly, it is only a bound.
	waits   int
	exactly func(first, second instruction) int
	on      func(g *gpu.GPU) bool // nil for all GPUs of its table
	// counts is what an instruction between the two is worth, where that is not its wait states.
	counts func(between instruction) int
}

type side struct {
	class  class
	places func(instruction) places
	// does says what the instruction does to the register.
	does string
}

const longestWait = 20

func overlapsVALU(g *gpu.GPU) bool { return g.OverlapsVALU }

func sharesRegisters(g *gpu.GPU) bool { return !g.SeparateAccumulators }

func oneMatrixUnit(g *gpu.GPU) bool { return !g.SeparateXDL }

var (
	writesVector = side{valu, vectorResults, "writes"}
	writesScalar = side{valu, scalarResults, "writes"}
	writesExec   = side{valu, resultsIn(exec), "writes"}
	writesMatrix = side{mfma, vectorResults, "writes"}
	writesDot    = side{dot, vectorResults, "writes"}
	overwrites   = side{valu, vectorResults, "overwrites"}
)

// rules holds the tables "Required Software-inserted Wait States" and "VOP3P-Matrix Opcodes Required
// NOPs" of AMD's ISA manuals for CDNA. Where LLVM's GCNHazardRecognizer asks for less, that counts.
var rules = []rule{
	{first: side{setreg, hardwareRegister, "sets"}, second: side{setreg | getreg, hardwareRegister, "uses"}, waits: 2},
	{first: side{setreg, vskipField, "sets"}, second: side{arithmetic | memory, always(vskip), "depends on"}, waits: 2},
	{first: side{salu, resultsIn(m0), "writes"}, second: side{anything, impliedM0, "depends on"}, waits: 1},

	{first: writesScalar, second: side{valu, zeroFlags, "tests"}, waits: 5},
	{first: writesScalar, second: side{laneSelect, source(1), "selects a lane by"}, waits: 4},
	{first: writesScalar, second: side{divFMAS, always(vcc), "reads"}, waits: 4},
	{first: writesScalar, second: side{vmem, scalarAddress, "takes an address from"}, waits: 5},
	{first: writesVector, second: side{valu, withDPP(sources), "uses DPP on"}, waits: 2},
	{first: writesExec, second: side{valu, withDPP(always(exec)), "uses DPP under"}, waits: 5},
	{first: side{vmem, wideData, "stores"}, second: overwrites, waits: 2, exactly: afterStore},

	{on: overlapsVALU, first: writesScalar, second: side{valu, constants, "reads"}, waits: 2},
	{on: overlapsVALU, first: writesExec, second: side{laneSelect | laneRead, always(exec), "runs under"}, waits: 4},
	{on: overlapsVALU, first: writesVector, second: side{laneRead, source(0), "reads a lane of"}, waits: 1},
	{on: overlapsVALU, first: side{valu, shiftedResult, "writes a part of"}, second: side{arithmetic, sources, "reads"}, waits: 1},
	{on: overlapsVALU, first: side{trans, vectorResults, "writes"}, second: side{arithmetic, sources, "reads"}, waits: 1, exactly: afterTrans},

	{on: overlapsVALU, first: writesVector, second: side{permlane, sources, "permutes"}, waits: 2},
	{on: overlapsVALU, first: side{cmpx, always(exec), "writes"}, second: side{permlane, always(exec), "runs under"}, waits: 4},

	{on: sharesRegisters, first: writesDot, second: side{dot, factors, "reads"}, waits: 3},
	{on: sharesRegisters, first: writesDot, second: side{valu | memory, sources, "reads"}, waits: 3, exactly: afterDot},
	{on: sharesRegisters, first: writesDot, second: side{valu | memory, vectorResults, "overwrites"}, waits: 3, exactly: afterDot},

	{first: writesVector, second: side{mfma, sources, "reads"}, waits: 3, exactly: beforeMatrix},
	{first: writesExec, second: side{mfma, always(exec), "runs under"}, waits: 4},
	{first: writesMatrix, second: side{mfma, addend, "adds to"}, waits: longestWait, exactly: untilAddend},
	{first: writesMatrix, second: side{mfma, factors, "reads"}, waits: longestWait, exactly: untilResult},
	{first: writesMatrix, second: side{valu | memory, sources, "reads"}, waits: longestWait, exactly: untilRead},
	{first: writesMatrix, second: overwrites, waits: longestWait, exactly: untilOverwrite},
	{on: oneMatrixUnit, first: side{xdl, vectorResults, "writes"}, second: side{memory, vectorResults, "loads"}, waits: longestWait, exactly: untilResult},
	{first: side{xdl, addend, "reads"}, second: overwrites, waits: longestWait, exactly: untilAddendIsRead},
}

func unless(exempt bool, waits int) int {
	if exempt {
		return 0
	}
	return waits
}

func afterStore(first, _ instruction) int { return first.GPU.StoreDataWaits }

func afterTrans(_, second instruction) int { return unless(second.is(trans), 1) }

// afterDot lets a row of equal dot products accumulate.
func afterDot(first, second instruction) int { return unless(first.Name == second.Name, 3) }

// beforeMatrix follows LLVM, which puts nothing between a dot product and an MFMA.
func beforeMatrix(first, second instruction) int {
	if !first.GPU.SeparateAccumulators || first.Name != "v_accvgpr_write_b32" {
		return unless(first.is(dot), 2)
	}
	if !vectorSpan(&first.Dst).meet(factors(second)).isEmpty() {
		return 3
	}
	return 1
}

// untilResult is the time until an MFMA's result is in its registers.
func untilResult(first, second instruction) int {
	switch small := first.passes == 4; {
	case first.GPU.SeparateAccumulators && second.is(mfma):
		return 4
	case first.is(xdl) && first.passes == 2:
		return first.passes + min(first.GPU.XDLDelay, 3)
	case first.is(xdl):
		return first.passes + first.GPU.XDLDelay
	case first.is(sgemm):
		return first.passes + 2
	case small && second.is(memory):
		return 9
	case small:
		return 6
	case second.is(memory):
		return 18
	}
	return 11
}

func untilOverwrite(first, second instruction) int {
	if first.GPU.SeparateAccumulators {
		return first.passes - 1
	}
	return untilResult(first, second)
}

// untilRead lets Tensile's kernels for the MI200 pass. They start to copy the result of 16 passes, from
// its first register on, 2 wait states sooner than the manual allows.
func untilRead(first, second instruction) int {
	waits := untilResult(first, second)
	isCopy := second.Name == "v_accvgpr_read_b32" || second.Name == "v_mov_b32"
	if isCopy && first.passes == 16 && !first.GPU.SeparateXDL {
		return min(waits, waits-2+int(second.Src[0].Code-first.Dst.Code))
	}
	return waits
}

// untilAddend is shorter, since the matrix units forward a result to C.
func untilAddend(first, second instruction) int {
	same, separate := spanOf(&first.Dst) == spanOf(&second.Src[2]), first.GPU.SeparateXDL
	switch {
	case first.GPU.SeparateAccumulators:
		return unless(same, 2)
	case !first.is(xdl) && second.is(xdl):
		return 0
	case first.is(dgemm) && first.passes == 4:
		return 4
	case same:
		return unless(!separate || first.passes > 2, 2)
	case first.is(dgemm):
		return 9
	case first.is(xdl) && (separate || second.is(dgemm)):
		return first.passes + 1
	}
	return first.passes
}

// untilAddendIsRead follows LLVM. The MI200's manual asks for 4 more after 8 or 16 passes.
func untilAddendIsRead(first, _ instruction) int {
	if first.GPU.SeparateAccumulators {
		return first.passes - 3
	}
	return first.passes - 1
}
