package checks

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStreamsThatNothingOrders(t *testing.T) {
	const handOver = `Two streams.*read of 4 bytes on .*Consume.*streams.hip:\d+.*launched at.*write of 4 bytes on .*Produce.*launched at.*1024 bytes.*allocated at`
	assertReported(t, "streams",
		bug{"no event", "sync", handOver},
		bug{"finished by then", "sync", handOver},
		bug{"two blocking streams", "sync", handOver},
		bug{"null and non-blocking", "sync", `on the non-blocking stream.*on the null stream`},
		bug{"own stream of a thread", "sync", `on a thread's own stream`},
		bug{"waits for another stream", "sync", handOver},
		bug{"one hardware queue", "sync", handOver},
		bug{"event recorded too early", "sync", handOver},
		bug{"consumer runs first", "sync", handOver},
		bug{"in a loop", "sync", `Two streams`},
		bug{"overwritten while read", "sync", `write by hipMemsetAsync.*Consume.*lane 5.*offset 20 `},
		bug{"large copy", "sync", `Consume.*write by hipMemcpyAsync.*offset 4000000 `},
		bug{"copy from pageable memory", "sync", `Consume.*write by hipMemcpyAsync`},
		bug{"blocking copy on the null stream", "sync", `read by hipMemcpy on the null stream.*Produce`},
		bug{"memset returns early", "sync", `atomic update.*write by hipMemset .*return before they are done`},
		bug{"variable", "sync", `GetVariable.*SetVariables.*on_device`},
		bug{"graph", "sync", handOver},
		bug{"freed on another stream", "sync", `write by hipFreeAsync.*Produce`},
	)
}

func TestTwoDevicesThatNothingOrders(t *testing.T) {
	o := emulate(t, []string{"RULES_ROCM_EMULATOR_DEVICES=2"}, "./streams", "two devices")
	assert.Equal(t, []string{"sync"}, o.kinds, o.output)
	assert.Contains(t, o.output, "on the null stream of device 1")
}

func TestAHostThatHasNotWaited(t *testing.T) {
	const download = `The host reads memory that hipMemcpyAsync writes.*read by the host.*streams.hip:\d+ in Use.*write by hipMemcpyAsync.*pinned`
	assertReported(t, "streams",
		bug{"early read", "sync", download},
		bug{"early read of much", "sync", download},
		bug{"early read after a pause", "sync", download},
		bug{"early read after the wrong wait", "sync", download},
		bug{"early read of managed memory", "sync", `a kernel writes.*Produce.*managed`},
		bug{"early read of a sum", "sync", `read by the host.*atomic update.*Add`},
		bug{"early read of a variable", "sync", `read by the host.*SetVariables`},
		bug{"early read of registered memory", "sync", `Produce.*wave 1, lane 36.*offset 400 of registered`},
		bug{"early read by the system", "sync", `read by the host.*Produce`},
		bug{"buffer reused", "sync", `The host changes memory that hipMemcpyAsync reads`},
		bug{"part of a registered page reused", "sync", `write by the host, at some time before this call.*offset 32 `},
	)
}

func TestWhatOnlyLooksUnsynchronised(t *testing.T) { assertClean(t, "streams", "ok*") }

func TestLeaks(t *testing.T) {
	asked := []string{"RULES_ROCM_EMULATOR_CHECKS=+leak"}
	for name, report := range map[string]string{
		"first call":  `An allocation of 100 bytes.*by hipMalloc\n.*leaks.hip:\d+`,
		"in a loop":   `3 allocations of 60 bytes in all`,
		"pinned":      `24 bytes.*hipHostMalloc`,
		"managed":     `32 bytes.*hipMallocManaged`,
		"from a pool": `48 bytes.*hipMallocAsync`,
	} {
		o := emulate(t, asked, "./leaks", name)
		assert.Equal(t, []string{"leak"}, o.kinds, o.output)
		assert.Regexp(t, "(?s)"+report, o.output)
		assert.Equal(t, failureStatus, o.status)
	}
	for _, o := range []outcome{emulate(t, asked, "./leaks", "ok*"), emulate(t, asked, "./leaks", "reset"), emulate(t, nil, "./leaks", "in a loop")} {
		assert.Empty(t, o.kinds, o.output)
		assert.Zero(t, o.status, o.output)
	}
}
