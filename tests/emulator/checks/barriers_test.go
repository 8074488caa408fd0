package checks

import "testing"

func TestBarriersThatSomeThreadsGoAround(t *testing.T) {
	assertReported(t, "barriers",
		bug{"lanes", "barrier", `Some\(.*barriers.hip:12.*barriers.hip:13.*Move the barrier`},
		bug{"waves", "barrier", `barriers.hip:12.*wave 0, lane 0.*barriers.hip:13.*wave 2, lane 0`},
		bug{"one wave", "barrier", `barriers.hip:12.*wave 0, lane 30`},
		bug{"lanes that share", "barrier", `barriers.hip:21.*barriers.hip:24`},
		bug{"waves that share", "barrier", `barriers.hip:21.*barriers.hip:24`},
		bug{"trip counts", "barrier", `barriers.hip:31.*barriers.hip:33.*wave 3, lane 40`},
		bug{"both branches", "barrier", `BothBranches.*s_barrier.*s_barrier`},
		bug{"lanes at one of two", "barrier", `barriers.hip:47.*barriers.hip:48`},
		bug{"waves at one of two", "barrier", `barriers.hip:47.*barriers.hip:50`},
		bug{"end of a loop", "barrier", `barriers.hip:56`},
		bug{"lanes in a call", "barrier", `barriers.hip:60.*barriers.hip:66.*barriers.hip:62.*barriers.hip:67`},
		bug{"waves in a call", "barrier", `barriers.hip:66.*barriers.hip:67.*wave 3`},
	)
}

func TestEarlyReturnsAndRolesAreCorrect(t *testing.T) { assertClean(t, "barriers", "ok*") }
