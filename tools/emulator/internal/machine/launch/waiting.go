package launch

import (
	"runtime"
	"sync"
	"time"
)

const (
	shortestPause = 20 * time.Microsecond
	// longWait is the number of pauses in a row after which a workgroup may be waiting for one that
	// has not started.
	longWait = 8
)

// resident is how many of the kernel's workgroups the GPU can hold at once.
func (g *grid) resident() int {
	board, k := &g.Code.gpu.Board, g.shapes[0]
	// RDNA's compute units work in pairs.
	perPair := min(2*uint64(board.WavesPerUnit)/uint64(len(k.workItemIDs)), 2*g.Code.gpu.LDSSize/max(k.lds, 1))
	return int(board.ComputeUnits/2) * int(perPair)
}

// pause is for a workgroup in which every wave sleeps. If all cores only wait, another core starts
// the next workgroup, as it would long have started on a GPU.
func (c *core) pause() {
	c.pausesInARow++
	c.mutex.Lock()
	c.pauses++
	if c.pausesInARow == longWait {
		c.waiting++
	}
	if c.waiting == c.live && c.next.Load() < c.workgroups && c.live < c.resident() {
		c.live++
		c.cores.Go(c.grid.work)
	}
	live := c.live
	c.mutex.Unlock()
	if c.pausesInARow <= longWait {
		runtime.Gosched() // a timer would take far longer than most waits
	} else {
		time.Sleep(shortestPause * time.Duration(min(c.pausesInARow-longWait, live)))
	}
}

// resume ends a row of pauses.
func (c *core) resume() {
	if c.pausesInARow >= longWait {
		c.mutex.Lock()
		c.waiting--
		c.mutex.Unlock()
	}
	c.pausesInARow = 0
}

// gridBarrier is the counter of the global wave sync unit, with which a cooperative launch on gfx90a
// synchronizes its grid.
type gridBarrier struct {
	mutex   sync.Mutex
	missing uint32 // waves, less one
	opened  uint64
}

func (b *gridBarrier) set(wavesLessOne uint32) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.missing = wavesLessOne
}

// arrive returns the number of the opening to wait for. The last wave sets the count for the next.
func (b *gridBarrier) arrive(wavesLessOne uint32) uint64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.missing > 0 {
		b.missing--
		return b.opened + 1
	}
	b.missing = wavesLessOne
	b.opened++
	return b.opened
}

func (b *gridBarrier) hasOpened(opening uint64) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.opened >= opening
}
