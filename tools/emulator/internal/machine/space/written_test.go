package space

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func recordingSpace(t *testing.T, size uint64) (*Space, *Region) {
	s, r := NewSpace(), &Region{Address: 1 << 20, Size: size, Storage: NewStorage(size)}
	s.RecordsWrites = true
	require.NoError(t, s.Add(r))
	return s, r
}

func TestWrittenBytesMatchAPlainModel(t *testing.T) {
	const size = 3*widestScan + 37
	s, region := recordingSpace(t, size)
	r, unwritten := rand.New(rand.NewPCG(3, 4)), slices.Repeat([]bool{true}, size)
	for range 3000 {
		count := 1 + r.Uint64N(size)>>r.IntN(12)
		offset := r.Uint64N(size - count + 1)
		address, part := region.Address+offset, unwritten[offset:][:count]
		switch from := r.Uint64N(size - count + 1); {
		case r.IntN(8) == 0:
			s.MarkUnwritten(address, count)
			copy(part, slices.Repeat([]bool{true}, size))
		case r.IntN(2) == 0 && (from+count <= offset || offset+count <= from):
			s.MarkCopy(address, region.Address+from, count)
			copy(part, unwritten[from:])
		case r.IntN(2) == 0:
			region.MarkWritten(address, count)
			clear(part)
		case region.SurelyWritten(address, count):
			require.NotContains(t, part, true)
		case count <= widestScan:
			require.Contains(t, part, true)
		}
		var want uint64
		for i, is := range part[:min(count, line)] {
			if is {
				want |= 1 << i
			}
		}
		require.Equal(t, want, region.Unwritten(address, min(count, line)))
	}
}

func TestCoresMayWriteNeighbouringBytes(t *testing.T) {
	const size, cores = 1 << 16, 4
	_, region := recordingSpace(t, size)
	var all sync.WaitGroup
	for core := range uint64(cores) {
		all.Go(func() {
			for offset := core; offset < size; offset += cores {
				region.MarkWritten(region.Address+offset, 1)
			}
		})
	}
	all.Wait()
	assert.True(t, region.SurelyWritten(region.Address, size))
}

func TestALineOfSharedMemoryIsUnwrittenUntilAByteOfItChanges(t *testing.T) {
	data := make([]byte, 3*line+2)
	region := &Region{Size: uint64(len(data)), Storage: Wrap(data)}
	region.Storage.PoisonShared(region.Size)
	data[line+9] = 0
	assert.EqualValues(t, 0b0011, region.Unwritten(line-2, 4))
	assert.EqualValues(t, 0b0001, region.Unwritten(3*line-1, 3), "two bytes are too few to tell")
}

func TestAKernelMayStoreThePoisonsValue(t *testing.T) {
	region := &Region{Size: 3 * line, Storage: Wrap(make([]byte, 3*line))}
	region.Storage.PoisonShared(2 * line)
	region.MarkWritten(line+1, 1)
	region.Mark(2*line, 4, 0)
	assert.EqualValues(t, 0b0011, region.Unwritten(line-2, 4))
}

func TestSharedMemoryThatTheHostHasPartlyWritten(t *testing.T) {
	data := make([]byte, 3*line)
	region := &Region{Size: 3 * line, Storage: Wrap(data)}
	region.Storage.PoisonShared(region.Size)
	data[0] = 0
	assert.True(t, region.SurelyWritten(0, 4))
	assert.False(t, region.SurelyWritten(line, 4))
}
