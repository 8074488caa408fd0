package unwritten

import (
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/access"
)

// rows returns the shadows of the dwords of scratch memory that an access lies in.
func (s *state) rows(a *access.Access) []shadow {
	start, end := a.Bounds()
	for uint64(len(s.scratch))*4 < end {
		if len(s.scratch) == cap(s.scratch) {
			s.scratch = append(s.scratch, shadow{})
		} else {
			s.scratch = s.scratch[:len(s.scratch)+1] // it keeps its planes
		}
		s.scratch[len(s.scratch)-1].fill(^uint64(0), allCopied, origin{})
	}
	return s.scratch[start/4 : (end+3)/4]
}

// isByRows tells whether an access moves whole rows, as spills and most local variables do.
func isByRows(a *access.Access) bool {
	return a.Lowest == a.Highest && (a.Base+uint64(a.Lowest)|a.Size)%4 == 0
}

// piece is the part of a lane's dword that lies in one row.
type piece struct {
	row        *shadow
	dword      int
	inRow      uint64 // shifts
	inRegister uint64
	mask       uint32 // before those
}

func (s *state) eachPiece(a *access.Access, lane int, visit func(piece)) {
	for done := uint64(0); done < a.Size; {
		address := a.Address(lane) + done
		count := min(a.Size-done, 4-address%4, 4-done%4)
		visit(piece{&s.scratch[address/4], int(done / 4), address % 4 * 8, done % 4 * 8, ones(int(8 * count))})
		done += count
	}
}

// with replaces some bits of a word by those of another.
func (w word) with(other word, from, to uint64, mask uint32) word {
	return word{
		w.unknown&^(mask<<to) | other.unknown>>from&mask<<to,
		w.computed&^(mask<<to) | other.computed>>from&mask<<to,
	}
}

// partOfRow returns the bits of one row that all lanes reach, or else 0.
func partOfRow(a *access.Access) uint32 {
	if within := (a.Base + uint64(a.Lowest)) % 4; a.Lowest == a.Highest && within+a.Size <= 4 {
		return ones(int(8*a.Size)) << (8 * within)
	}
	return 0
}

func (s *state) isWrittenInScratch(a *access.Access) bool {
	rows := s.rows(a)
	if part := partOfRow(a); part != 0 {
		return rows[0].lanesWith(part)&a.Mask == 0
	}
	for i := range rows {
		if rows[i].lanes&a.Mask != 0 {
			return false
		}
	}
	return true
}

func (s *state) markWrittenInScratch(a *access.Access) {
	if s.isWrittenInScratch(a) {
		return
	}
	rows := s.rows(a)
	switch part := partOfRow(a); {
	case isByRows(a):
		for i := range rows {
			rows[i].merge(&known, a.Mask)
		}
	case part != 0:
		rows[0].keepOnly(^part, a.Mask)
	default:
		for lane := range each(a.Mask) {
			s.eachPiece(a, lane, func(p piece) {
				if p.row.lanes>>lane&1 != 0 {
					p.row.set(lane, p.row.at(lane).with(word{}, 0, p.inRow, p.mask))
				}
			})
		}
	}
}

func (s *state) loadFromScratch(a *access.Access, into []shadow) {
	if rows := s.rows(a); isByRows(a) {
		for i := range rows {
			into[i].merge(&rows[i], a.Mask)
		}
		return
	}
	for lane := range each(a.Mask) {
		s.eachPiece(a, lane, func(p piece) {
			if from, to := p.row.at(lane), &into[p.dword]; from.unknown>>p.inRow&p.mask != 0 {
				if to.set(lane, to.at(lane).with(from, p.inRow, p.inRegister, p.mask)); to.load == nil {
					to.origin = p.row.origin
				}
			}
		})
	}
}

func (s *state) storeToScratch(a *access.Access, from []shadow) {
	if rows := s.rows(a); isByRows(a) {
		for i := range rows {
			rows[i].merge(&from[i], a.Mask)
		}
		return
	}
	for lane := range each(a.Mask) {
		s.eachPiece(a, lane, func(p piece) {
			w := from[p.dword].at(lane).shifted(a)
			if p.row.set(lane, p.row.at(lane).with(w, p.inRegister, p.inRow, p.mask)); w.unknown>>p.inRegister&p.mask != 0 {
				p.row.origin = from[p.dword].origin
			}
		})
	}
}
