package space

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
)

const (
	// chunkSize is the unit in which new memory is poisoned, and so comes to take RAM.
	chunkSize = 16 << 10
	// largestOnHeap keeps many small allocations from using up the kernel's count of mappings.
	largestOnHeap = 256 << 10
)

// Storage is the bytes behind regions.
type Storage struct {
	size      uint64
	untouched atomic.Int64 // chunks

	mutex   sync.Mutex // for touching
	data    []byte
	mapped  [][]byte
	touched []atomic.Uint64 // a bit for each chunk

	writes
}

// Wrap returns storage that is data as it stands.
func Wrap(data []byte) *Storage { return &Storage{size: uint64(len(data)), data: data} }

// NewStorage returns memory that reads as NaN, and takes RAM only where it is touched.
func NewStorage(size uint64) *Storage {
	chunks := (size + chunkSize - 1) / chunkSize
	s := &Storage{size: size, touched: make([]atomic.Uint64, (chunks+63)/64)}
	s.untouched.Store(int64(chunks))
	s.onlyBits, s.doubtful = true, size
	return s
}

// Size is the number of bytes.
func (s *Storage) Size() uint64 { return s.size }

func (s *Storage) isTouched(chunk uint64) bool { return s.touched[chunk/64].Load()>>(chunk%64)&1 != 0 }

// ready tells whether all of a range has been touched before.
func (s *Storage) ready(offset, size uint64) bool {
	if s.untouched.Load() == 0 {
		return true
	}
	for chunk := offset / chunkSize; chunk*chunkSize < offset+size; chunk++ {
		if !s.isTouched(chunk) {
			return false
		}
	}
	return true
}

// Bytes touches a range, which is not empty, and returns it.
func (s *Storage) Bytes(offset, size uint64) []byte {
	if !s.ready(offset, size) {
		s.touch(offset, size)
	}
	return s.data[offset:][:size]
}

func (s *Storage) touch(offset, size uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.data == nil {
		s.data = s.allocate(s.size)
	}
	for chunk := offset / chunkSize; chunk*chunkSize < offset+size; chunk++ {
		if !s.isTouched(chunk) {
			Poison(s.data[chunk*chunkSize : min((chunk+1)*chunkSize, s.size)])
			s.touched[chunk/64].Or(1 << (chunk % 64))
			s.untouched.Add(-1)
		}
	}
}

// allocate returns zeros that last as long as the storage.
func (s *Storage) allocate(size uint64) []byte {
	if size <= largestOnHeap {
		return make([]byte, size, (size+63)&^63) // the capacity aligns it
	}
	data, err := syscall.Mmap(-1, 0, int(size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
	if err != nil {
		panic(fmt.Errorf("cannot map %d bytes of device memory (ulimit -v): %w", size, err))
	}
	// Not at Release, since a faulty program may free memory under a running kernel.
	runtime.AddCleanup(s, func(data []byte) { _ = syscall.Munmap(data) }, data)
	s.mapped = append(s.mapped, data)
	return data
}

// Release gives the RAM of new storage back at once, without waiting for the garbage collector.
func (s *Storage) Release() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, data := range s.mapped {
		_ = syscall.Madvise(data, syscall.MADV_DONTNEED) // if it fails, the pages only stay longer
	}
}

// Poison fills memory with what is NaN in every floating-point type, so that reading memory that
// nothing has written shows in results.
func Poison(memory []byte) {
	for filled := copy(memory, "\xff\xff\xff\xff\xff\xff\xff\xff"); filled < len(memory); filled *= 2 {
		copy(memory[filled:], memory[:filled])
	}
}
