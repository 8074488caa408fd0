package space

import (
	"bytes"
	"encoding/binary"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	// line is the number of bytes whose bits make one word.
	line = 64
	// widestScan is the widest range about which it is quick to ask line by line.
	widestScan = 32 * line
	// longestAdvance bounds what one question does for later ones.
	longestAdvance = 4096 * line
)

// sharedPoison is NaN in every floating-point type, like Poison, but no program writes it by chance.
var sharedPoison = bytes.Repeat(binary.LittleEndian.AppendUint64(nil, 0xfff9_ffa5_fffb_ffc9), line/8)

// writes knows which bytes of a storage have been written. Device memory has a bit for each byte.
// The host writes shared memory unseen, so a line of that is unwritten while it has no bit and is all poison.
type writes struct {
	onlyBits bool
	doubtful uint64        // the bytes from here on count as written
	certain  atomic.Uint64 // so do those before here

	once sync.Once
	bits []uint64 // 1 for written, so that they take no RAM before
}

// PoisonShared fills the start of wrapped memory with NaN, which counts as unwritten.
func (s *Storage) PoisonShared(size uint64) {
	for rest := s.data[:size]; len(rest) > 0; {
		rest = rest[copy(rest, sharedPoison):]
	}
	if s.doubtful = size; size%line < 4 { // so few bytes may equal the poison by chance
		s.doubtful -= size % line
	}
}

func (s *Storage) bitsOf(index uint64) *uint64 {
	s.once.Do(func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		words := (s.doubtful + line - 1) / line
		s.bits = unsafe.Slice((*uint64)(unsafe.Pointer(&s.allocate(8 * words)[0])), words)
	})
	return &s.bits[index]
}

// unwrittenIn returns a bit for each byte of a line.
func (s *Storage) unwrittenIn(index uint64) uint64 {
	switch start := index * line; {
	case start >= s.doubtful:
		return 0
	case s.onlyBits:
		return ^atomic.LoadUint64(s.bitsOf(index))
	case s.data[start] == sharedPoison[0] && bytes.HasPrefix(sharedPoison, s.data[start:min(start+line, s.doubtful)]) &&
		atomic.LoadUint64(s.bitsOf(index)) == 0:
		return ^uint64(0)
	}
	return 0
}

// within is the bits of a line's bytes that lie in a range, which must meet the line.
func within(index, start, end uint64) uint64 {
	first := index * line
	return ^uint64(0) << (max(start, first) - first) &^ (^uint64(0) << (end - first))
}

// writtenUpTo returns end, or else the start of the first line with an unwritten byte of the range.
func (s *Storage) writtenUpTo(start, end uint64) uint64 {
	for index := start / line; index*line < end; index++ {
		if unwritten := s.unwrittenIn(index); unwritten != 0 && unwritten&within(index, start, end) != 0 {
			return index * line
		}
	}
	return end
}

// advance moves certain on, and returns it.
func (s *Storage) advance() uint64 {
	start := s.certain.Load()
	if s.writtenUpTo(start, min(start+line, s.size)) > start {
		s.bitsOf(0) // its first call takes the lock
		s.mutex.Lock()
		defer s.mutex.Unlock()
		start = s.certain.Load()
		s.certain.Store(s.writtenUpTo(start, min(start+longestAdvance, s.size)))
	}
	return s.certain.Load()
}

// markLine sets the state of some bytes of a line, while other cores may set that of the others.
func (s *Storage) markLine(index, chosen, unwritten uint64) {
	if index*line >= s.doubtful {
		return
	}
	word := s.bitsOf(index)
	old := atomic.LoadUint64(word)
	if set := chosen &^ unwritten; set == ^uint64(0) {
		*word = set
	} else if set&^old != 0 {
		atomic.OrUint64(word, set)
	}
	if chosen&unwritten&old != 0 {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		atomic.AndUint64(word, ^(chosen & unwritten))
		s.certain.Store(min(s.certain.Load(), index*line))
	}
}

func (r *Region) offsetOf(address uint64) uint64 { return address - r.Address + r.Offset }

// SurelyWritten tells quickly whether all of a range has been written. For a wide range it may
// wrongly say no.
func (r *Region) SurelyWritten(address, size uint64) bool {
	s, start := r.Storage, r.offsetOf(address)
	switch end := start + size; {
	case s == nil || start >= s.doubtful || end <= s.certain.Load():
		return true
	case size > widestScan:
		return end <= s.advance()
	case s.writtenUpTo(start, end) != end:
		return false
	default:
		s.advance()
		return true
	}
}

// Unwritten returns a bit for each of up to 64 bytes.
func (r *Region) Unwritten(address, size uint64) uint64 {
	if r.Storage == nil {
		return 0
	}
	start := r.offsetOf(address)
	unwritten := r.Storage.unwrittenIn(start/line) >> (start % line)
	if start%line+size > line {
		unwritten |= r.Storage.unwrittenIn(start/line+1) << (line - start%line)
	}
	return unwritten & (1<<size - 1)
}

// RecordsWrites tells whether marking the region has any effect.
func (r *Region) RecordsWrites() bool { return r.Storage != nil && r.Storage.doubtful > 0 }

// Mark takes what Unwritten is to return.
func (r *Region) Mark(address, size, unwritten uint64) {
	if !r.RecordsWrites() {
		return
	}
	start := r.offsetOf(address)
	index, end := start/line, start+size
	r.Storage.markLine(index, within(index, start, end), unwritten<<(start%line))
	if start%line+size > line {
		r.Storage.markLine(index+1, within(index+1, start, end), unwritten>>(line-start%line))
	}
}

func (r *Region) markAll(address, size, unwritten uint64) {
	if !r.RecordsWrites() {
		return
	}
	start := r.offsetOf(address)
	for index, end := start/line, min(start+size, r.Storage.doubtful); index*line < end; index++ {
		r.Storage.markLine(index, within(index, start, end), unwritten)
	}
}

// MarkWritten marks a range of any size.
func (r *Region) MarkWritten(address, size uint64) { r.markAll(address, size, 0) }

// MarkUnwritten is for memory that the runtime hands out again.
func (s *Space) MarkUnwritten(address, size uint64) {
	for end := address + size; s.RecordsWrites && address < end; {
		r := s.Find(address, 1)
		if r == nil {
			return
		}
		r.markAll(address, min(end, r.end())-address, ^uint64(0))
		address = r.end()
	}
}

// MarkCopy gives the target of a copy the state of its source. Each lies in one region, or in none.
func (s *Space) MarkCopy(to, from, size uint64) {
	if !s.RecordsWrites {
		return
	}
	target, source := s.Find(to, size), s.Find(from, size)
	switch {
	case target == nil || !target.RecordsWrites():
	case source == nil || source.SurelyWritten(from, size):
		target.MarkWritten(to, size)
	default:
		for done := uint64(0); done < size; done += line {
			count := min(line, size-done)
			target.Mark(to+done, count, source.Unwritten(from+done, count))
		}
	}
}
