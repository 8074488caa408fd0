package checks

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestComputingWithUnwrittenMemory(t *testing.T) {
	assertReported(t, "unwritten",
		bug{"float", "unwritten", `first use.*AddOne<float>.*unwritten.hip:39.*workgroup \(3, 0, 0\), wave 1, lane 63.*load.*unwritten.hip:38.*offset 2044 of .*2048 bytes`},
		bug{"byte", "unwritten", `AddOne<char>`},
		bug{"long", "unwritten", `AddOne<long>.*offset 4092 `},
		bug{"doubled", "unwritten", `computes a result from device memory.*Double`},
		bug{"uniform", "unwritten", `workgroup \(3, 0, 0\).*s_load.*offset 12 `},
		bug{"reduction", "unwritten", `from LDS.*unwritten.hip:93.*store.*unwritten.hip:95.*offset 400 of __shared__ sums`},
		bug{"scan", "unwritten", `from device memory.*wave 1, lane 6.*load.*unwritten.hip:101.*offset 280 `},
		bug{"shuffles", "unwritten", `lane 21`},
		bug{"local array", "unwritten", `from scratch memory.*unwritten.hip:124.*lane 1\n`},
		bug{"kept", "unwritten", `Discard.*lane 10`},
		bug{"half", "unwritten", `Halves.*lane 3`},
		bug{"row", "unwritten", `Product.*offset 80 `},
		bug{"column", "unwritten", `Product.*offset 144 `},
		bug{"times zero", "unwritten", `Scale`},
		bug{"functions", "unwritten", `Functions.*offset 148 `},
		bug{"packed bytes", "unwritten", `PackedBytes.*lane (37|5)\b`},
		bug{"pool", "unwritten", `AddOne<int>`},
		bug{"managed", "unwritten", `a managed allocation`},
	)
}

func TestDecidingByUnwrittenMemory(t *testing.T) {
	assertReported(t, "unwritten",
		bug{"branch", "unwritten", `branches on device memory.*unwritten.hip:56`},
		bug{"loop", "unwritten", `branches on device memory.*Loop`},
		bug{"chosen", "unwritten", `Choose.*v_cmp.*store of the result`},
		bug{"wild index", "unwritten", `takes an address.*Follow.*outside any allocation`},
		bug{"index", "unwritten", `takes an address.*Gather`},
	)
}

func TestAtomicsOnUnwrittenMemory(t *testing.T) {
	assertReported(t, "unwritten",
		bug{"counter", "unwritten", `An atomic updates device memory.*unwritten.hip:67.*\(4 bytes`},
		bug{"histogram", "unwritten", `An atomic updates LDS.*__shared__ bins`},
		bug{"operand", "unwritten", `gives an atomic a value.*Total`},
	)
}

func TestACopyOfUnwrittenMemoryIsUnwritten(t *testing.T) {
	assertReported(t, "unwritten",
		bug{"after hipMemcpy", "unwritten", `AddOne<int>.*offset 2044 `},
		bug{"after memcpy", "unwritten", `AddOne<int>.*offset 2044 `},
		bug{"short copy from the host", "unwritten", `AddOne<int>`},
	)
}

func TestALoadThatWinsARaceIsOnlyARace(t *testing.T) {
	assertReported(t, "unwritten",
		bug{"race in LDS", "lds_race", `NoBarrier`},
		bug{"race in device memory", "memory_race", `LateWrite`},
		bug{"race of streams", "sync", `Fill`},
	)
}

func TestEachUseOfOtherUnwrittenBytesIsReported(t *testing.T) {
	onEachGPU(t, "three uses", func(t *testing.T, settings []string) {
		o := emulate(t, settings, "./unwritten", "three uses")
		assert.Len(t, o.kinds, 3, o.output)
		assert.Regexp(t, `(?s)unwritten.hip:45.*unwritten.hip:46.*unwritten.hip:47`, o.output)
		assert.NotContains(t, o.output, "unwritten.hip:48")
	})
}

func TestCopyingAndDiscardingUnwrittenMemory(t *testing.T) { assertClean(t, "unwritten", "ok*") }
