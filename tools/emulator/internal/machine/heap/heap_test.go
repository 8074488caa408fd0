package heap

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func newHeap(t *testing.T, addresses int, capacity uint64) *Heap {
	arena, err := syscall.Mmap(-1, 0, addresses, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED|syscall.MAP_ANON)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, syscall.Munmap(arena)) })
	return New(Layout{Arena: arena, ArenaAddress: 1 << 41, DeviceAddress: 1 << 40, DeviceSize: uint64(addresses)}, []uint64{capacity})
}

func contents(b *Block) []byte { return b.Storage.Bytes(0, b.Size) }

func TestBlocksKeepTheirBytesWhileAddressesWrapAround(t *testing.T) {
	h := newHeap(t, 30<<20, 1<<20)
	random := rand.New(rand.NewPCG(1, 2))
	var live [12]*Block
	for range 2000 {
		slot := random.IntN(len(live))
		if old := live[slot]; old != nil {
			require.Equal(t, bytes.Repeat([]byte{byte(slot)}, int(old.Size)), contents(old))
			require.Same(t, &old.Region, h.Space.Find(old.Address+old.Size-1, 1))
			require.Nil(t, h.Space.Find(old.Address+old.Size, 1))
			require.Nil(t, h.Space.Find(old.Address+old.Size+guardSize-1, 1))
			h.Free(old)
			require.Nil(t, h.Space.Find(old.Address, 1))
		}
		size := 1 + random.Uint64N(9000)
		block, err := h.OnDevice(0, size, "")
		if slot%2 == 0 {
			h.Free(block)
			block, err = h.Shared(0, size, "")
			block.Poison()
		}
		require.NoError(t, err)
		require.Greater(t, slices.Min(contents(block)), byte(0x80), "it holds only poison")
		copy(contents(block), bytes.Repeat([]byte{byte(slot)}, int(size)))
		live[slot] = block
	}
}

func TestLimits(t *testing.T) {
	h := newHeap(t, 8<<20, 3*PageSize)
	_, err := h.OnDevice(0, PageSize+1, "")
	require.NoError(t, err)
	require.EqualValues(t, PageSize, h.Available(0))
	_, err = h.OnDevice(0, PageSize+1, "")
	require.ErrorIs(t, err, ErrFull)
	for _, size := range []uint64{7 << 20, 1<<64 - 1} {
		_, err = h.Shared(0, size, "")
		require.ErrorIs(t, err, ErrFull)
	}
}

func TestMappedMemoryOutlivesItsHandle(t *testing.T) {
	h := newHeap(t, 8<<20, PageSize)
	address, err := h.Reserve(2*PageSize, 0)
	require.NoError(t, err)
	handle, err := h.Create(0, PageSize)
	require.NoError(t, err)
	require.NoError(t, h.Map(address, PageSize, 0, handle))
	require.NoError(t, h.Map(address+PageSize, PageSize, 0, handle))
	require.NoError(t, h.Release(handle))
	require.Nil(t, h.Space.Cursor(0).Bytes(address, 1))

	require.NoError(t, h.SetAccess(address, 2*PageSize, 0, 3))
	h.Space.Cursor(0).Bytes(address, 1)[0] = 5
	require.Equal(t, []byte{5}, h.Space.Cursor(0).Bytes(address+PageSize, 1))
	require.ErrorContains(t, h.Copy(address+PageSize, address, PageSize+1), "outside any allocation")

	require.Zero(t, h.Available(0))
	require.NoError(t, h.Unmap(address, 2*PageSize))
	require.EqualValues(t, PageSize, h.Available(0))
}
