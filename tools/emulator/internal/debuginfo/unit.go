package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"path"
	"slices"
	"sort"
	"strings"
)

// unit is a compilation unit, which is read when it is first needed.
type unit struct {
	data   *dwarf.Data
	entry  *dwarf.Entry
	ranges ranges

	isRead    bool
	files     []*dwarf.LineFile
	rows      []Span   // by address
	functions []*scope // those with code of their own
	statics   []static
}

// scope is a function's code: its own, or a copy that is inlined at a call.
type scope struct {
	entry   *dwarf.Entry
	ranges  ranges
	call    Line
	inlined []*scope
}

// static is a variable that is not on a stack and has no address. function is nil outside one.
type static struct{ entry, function *dwarf.Entry }

func (u *unit) read() *unit {
	if !u.isRead {
		u.isRead = true
		u.readRows()
		reader := u.data.Reader()
		reader.Seek(u.entry.Offset)
		if _, err := reader.Next(); err == nil && u.entry.Children {
			u.readChildren(reader, nil)
		}
	}
	return u
}

func (u *unit) readRows() {
	reader, _ := u.data.LineReader(u.entry)
	if reader == nil {
		return
	}
	var next dwarf.LineEntry
	var dropped bool
	for last := (dwarf.LineEntry{EndSequence: true}); reader.Next(&next) == nil; last = next {
		if last.EndSequence {
			dropped = next.Address <= 1
		} else if !dropped && next.Address > last.Address && last.File != nil {
			u.rows = append(u.rows, Span{last.Address, next.Address, Line{fileName(last.File), last.Line}})
		}
	}
	u.files = reader.Files()
	slices.SortStableFunc(u.rows, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
}

// fileName drops the name under which a precompiled header knows the build's folder.
func fileName(file *dwarf.LineFile) string {
	return strings.TrimPrefix(path.Clean(file.Name), "/proc/self/cwd/")
}

func (u *unit) readChildren(reader *dwarf.Reader, outer *scope) {
	for {
		entry, _ := reader.Next()
		if entry == nil || entry.Tag == 0 {
			return
		}
		inner := outer
		switch {
		case entry.Tag == dwarf.TagSubprogram:
			if inner = (&scope{entry: entry, ranges: rangesOf(u.data, entry)}); len(inner.ranges) > 0 {
				u.functions = append(u.functions, inner)
			}
		case entry.Tag == dwarf.TagInlinedSubroutine && outer != nil:
			inner = &scope{entry: entry, ranges: rangesOf(u.data, entry), call: u.line(entry.Val(dwarf.AttrCallFile), entry.Val(dwarf.AttrCallLine))}
			outer.inlined = append(outer.inlined, inner)
		case isStatic(entry) && outer == nil:
			u.statics = append(u.statics, static{entry: entry})
		case isStatic(entry):
			u.statics = append(u.statics, static{entry, outer.entry})
		}
		if entry.Children {
			u.readChildren(reader, inner)
		}
	}
}

// isStatic tells such a variable from a local one that was optimised away. They differ only in
// that LLVM writes the type of the first before its line.
func isStatic(entry *dwarf.Entry) bool {
	if entry.Tag != dwarf.TagVariable {
		return false
	}
	index := func(attribute dwarf.Attr) int {
		return slices.IndexFunc(entry.Field, func(f dwarf.Field) bool { return f.Attr == attribute })
	}
	return index(dwarf.AttrName) >= 0 && index(dwarf.AttrType) < index(dwarf.AttrDeclLine) &&
		max(index(dwarf.AttrLocation), index(dwarf.AttrConstValue), index(dwarf.AttrDeclaration)) < 0
}

func (u *unit) line(file, number any) (line Line) {
	if index, given := file.(int64); given && uint64(index) < uint64(len(u.files)) && u.files[index] != nil {
		line.File = fileName(u.files[index])
	}
	value, _ := number.(int64)
	line.Number = int(value)
	return line
}

// attribute also looks in the entries that an entry is a copy or the definition of.
func (u *unit) attribute(entry *dwarf.Entry, attribute dwarf.Attr) any {
	const longestChain = 4
	for range longestChain {
		if entry == nil {
			break
		}
		if value := entry.Val(attribute); value != nil {
			return value
		}
		entry = u.follow(cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)))
	}
	return nil
}

func (u *unit) follow(reference any) *dwarf.Entry {
	offset, isReference := reference.(dwarf.Offset)
	if !isReference {
		return nil
	}
	reader := u.data.Reader()
	reader.Seek(offset)
	entry, _ := reader.Next()
	return entry
}

func (u *unit) text(entry *dwarf.Entry, attribute dwarf.Attr) string {
	text, _ := u.attribute(entry, attribute).(string)
	return text
}

// scopesAt returns the scopes that hold an instruction, the outermost first.
func (u *unit) scopesAt(pc uint64) (scopes []*scope) {
	for level := u.functions; ; {
		i := slices.IndexFunc(level, func(s *scope) bool { return s.ranges.hold(pc) })
		if i < 0 {
			return scopes
		}
		scopes, level = append(scopes, level[i]), level[i].inlined
	}
}

func (u *unit) frames(pc uint64) (frames []Frame) {
	i := sort.Search(len(u.rows), func(i int) bool { return u.rows[i].End > pc })
	if i == len(u.rows) || u.rows[i].Start > pc {
		return nil
	}
	scopes := u.scopesAt(pc)
	frame := Frame{Line: u.rows[i].Line}
	if frame.Number == 0 {
		frame.Line, frame.Near = u.neighbour(i, scopes), true
	}
	if scopes == nil { // line tables alone leave out a function that has nothing inlined
		return []Frame{frame}
	}
	for _, s := range slices.Backward(scopes) {
		frame.Function = u.text(s.entry, dwarf.AttrName)
		frames, frame = append(frames, frame), Frame{Line: s.call}
	}
	return frames
}

// neighbour finds a line for a row that has none, as when the compiler has merged two statements.
func (u *unit) neighbour(i int, scopes []*scope) Line {
	const farthest = 64
	for distance := 1; distance <= farthest; distance++ {
		for _, j := range [...]int{i - distance, i + distance} {
			if j >= 0 && j < len(u.rows) && u.rows[j].Number != 0 && slices.Equal(u.scopesAt(u.rows[j].Start), scopes) {
				return u.rows[j].Line
			}
		}
	}
	return u.rows[i].Line
}
