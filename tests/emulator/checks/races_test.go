package checks

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRacesInLDS(t *testing.T) {
	assertReported(t, "races",
		bug{"read after write", "lds_race", `read of 4 bytes.*Shift<false>.*races.hip:16.*wave 1, lane 0.*write of 4 bytes.*races.hip:13.*wave 0, lane 0.*tile`},
		bug{"read before write", "lds_race", `write of 4 bytes.*races.hip:13.*wave 1, lane 0.*read of 4 bytes.*races.hip:16.*wave 0, lane 0`},
		bug{"broadcast", "lds_race", `Broadcast<false>.*shared`},
		bug{"write after read", "lds_race", `Refill`},
		bug{"two writes", "lds_race", `Two waves write to the same bytes`},
		bug{"some store one value", "lds_race", `read of 4 bytes.*wave 2`},
		bug{"write pending at barrier", "lds_race", `still pending at the barrier`},
	)
	assertReportedOn(t, cdna, "races",
		bug{"direct load of another wave", "lds_race", `Two waves.*load straight to LDS.*s_waitcnt vmcnt`},
		bug{"own direct load", "lds_race", `Two instructions of a wave.*s_waitcnt vmcnt`},
	)
}

func TestRacesInDeviceMemory(t *testing.T) {
	assertReported(t, "races",
		bug{"count", "memory_race", `Two workgroups.*Count<false>.*24576 bytes`},
		bug{"between waves", "memory_race", `Two waves.*Reverse<false>`},
		bug{"first changes", "memory_race", `workgroup \(0, 0, 0\)`},
		bug{"last changes", "memory_race", `workgroup \(11, 0, 0\)`},
		bug{"zero while adding", "memory_race", `atomic update`},
		bug{"no fence", "memory_race", `LastGroupSums<false>.*__threadfence`},
		bug{"relaxed flag", "memory_race", `Relay`},
		bug{"no release", "memory_race", `Relay`},
		bug{"beside malloc", "memory_race", `Allocate<true>`},
		bug{"beside printf", "memory_race", `Print<true>`},
		bug{"one grid barrier", "memory_race", `Rotate`},
	)
}

func TestWhatOnlyLooksLikeARace(t *testing.T) { assertClean(t, "races", "ok*") }

func TestTheCountOfCoresMakesNoDifference(t *testing.T) {
	for _, cores := range []string{"1", "3", "16"} {
		onEachGPU(t, cores, func(t *testing.T, settings []string) {
			o := emulate(t, append(settings, "GOMAXPROCS="+cores), "./races", "ok*", "count", "last changes", "no fence", "one grid barrier")
			assert.Equal(t, []string{"memory_race", "memory_race", "memory_race", "memory_race"}, o.kinds, o.output)
		})
	}
}
