package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/binary/codeobject"
)

// Shared is a __shared__ variable.
type Shared struct {
	Name         string
	Declared     Line
	Offset, Size uint64 // in the workgroup's LDS
}

// FixedLDS returns the bytes of LDS that a kernel has before its dynamic ones.
func (c *Code) FixedLDS(kernel string) uint64 {
	if i := slices.IndexFunc(c.object.Kernels, func(k codeobject.Kernel) bool { return k.Name == kernel }); i >= 0 {
		return uint64(c.object.Kernels[i].LDSSize)
	}
	return 0
}

// SharedAt returns the variable at an address in a kernel's LDS, or several if it could be any of them.
//
// LLVM merges these variables into one block, and DWARF keeps their names and types but no address.
// So this works out which of them fill the block, and lays them out as LLVM does.
func (c *Code) SharedAt(kernel string, address uint64) (found []Shared) {
	for _, layout := range likeliestLayouts(c.declarations(kernel), c.FixedLDS(kernel)) {
		for _, v := range layout {
			same := func(other Shared) bool { return other.Name == v.Name && other.Declared == v.Declared }
			if address-v.Offset < v.Size && !slices.ContainsFunc(found, same) {
				found = append(found, v.Shared)
			}
		}
	}
	return found
}

// use is how a kernel runs a function.
type use struct {
	symbol string      // the function's mangled name
	holder *elf.Symbol // the function whose code it is in
}

// declarations returns all variables that a kernel may have in LDS.
func (c *Code) declarations(kernel string) (all []*declaration) {
	uses := map[dwarf.Offset]use{}
	useAt := map[Line]use{}
	var units []*unit
	for _, function := range c.reachedFrom(kernel) {
		u := c.unitAt(function.Value)
		if u == nil {
			continue
		}
		if !slices.Contains(units, u) {
			units = append(units, u)
		}
		for pending := slices.Clone(u.scopesAt(function.Value)); len(pending) > 0; pending = pending[1:] {
			entry := pending[0].entry
			pending = append(pending, pending[0].inlined...)
			origin, _ := entry.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset)
			if _, seen := uses[origin]; seen && entry.Tag != dwarf.TagSubprogram {
				continue
			}
			how := use{cmp.Or(u.text(entry, dwarf.AttrLinkageName), mangled(u.text(entry, dwarf.AttrName))), function}
			uses[entry.Offset], uses[origin], useAt[u.declared(entry)] = how, how, how
		}
	}
	for _, u := range units {
		starts := u.functionStarts()
		for _, s := range u.statics {
			v := u.variable(s.entry)
			if v.Size == 0 {
				continue
			}
			v.isLocal = s.function != nil
			var owner use
			if s.function != nil && len(s.function.Field) == 0 { // LLVM 21 has lost which inlined function it was
				owner = useAt[startBefore(starts, v.Declared)]
			} else if s.function != nil {
				if owner = uses[s.function.Offset]; owner.holder == nil {
					continue
				}
			}
			if owner.holder != nil {
				v.symbol = fmt.Sprintf("_ZZ%sE%d%s", strings.TrimPrefix(owner.symbol, "_Z"), len(v.Name), v.Name)
				v.ofModule = owner.holder.Name != kernel && c.otherKernelReaches(owner.holder, kernel)
			}
			all = declare(all, v, owner.holder != nil)
		}
	}
	return all
}

func mangled(name string) string { return fmt.Sprint(len(name), name) }

func (c *Code) otherKernelReaches(function *elf.Symbol, kernel string) bool {
	return slices.ContainsFunc(c.object.Kernels, func(k codeobject.Kernel) bool {
		return k.Name != kernel && slices.Contains(c.reachedFrom(k.Name), function)
	})
}

func (u *unit) declared(entry *dwarf.Entry) Line {
	return u.line(u.attribute(entry, dwarf.AttrDeclFile), u.attribute(entry, dwarf.AttrDeclLine))
}

// functionStarts returns where the functions that have code are declared.
func (u *unit) functionStarts() (starts []Line) {
	seen := map[any]bool{}
	for pending := slices.Clone(u.functions); len(pending) > 0; pending = pending[1:] {
		entry := pending[0].entry
		pending = append(pending, pending[0].inlined...)
		if origin := entry.Val(dwarf.AttrAbstractOrigin); origin == nil || !seen[origin] {
			seen[origin], starts = true, append(starts, u.declared(entry))
		}
	}
	return starts
}

func startBefore(starts []Line, line Line) (nearest Line) {
	for _, start := range starts {
		if start.File == line.File && start.Number <= line.Number && start.Number > nearest.Number {
			nearest = start
		}
	}
	return nearest
}

// variable leaves the size 0 for a constant, which cannot be in LDS.
func (u *unit) variable(entry *dwarf.Entry) variable {
	v := variable{Shared: Shared{Name: u.text(entry, dwarf.AttrName), Declared: u.declared(entry)}}
	v.symbol = cmp.Or(u.text(entry, dwarf.AttrLinkageName), v.Name)
	stated, _ := entry.Val(dwarf.AttrAlignment).(int64)
	size, alignment := u.measure(u.follow(entry.Val(dwarf.AttrType)), 0)
	v.Size, v.alignment = size, max(alignment, uint64(stated))
	return v
}

// measure returns a type's size, and any alignment that it asks for. dwarf.Data.Type cannot read
// all of C++'s types.
func (u *unit) measure(kind *dwarf.Entry, depth int) (size, alignment uint64) {
	const deepest, pointerSize, attrVector = 32, 8, 0x2107
	if kind == nil || depth > deepest || kind.Tag == dwarf.TagConstType {
		return 0, 0
	}
	stated, _ := kind.Val(dwarf.AttrAlignment).(int64)
	if bytes, given := kind.Val(dwarf.AttrByteSize).(int64); given {
		return uint64(bytes), uint64(stated)
	}
	if kind.Tag == dwarf.TagPointerType {
		return pointerSize, 0
	}
	size, alignment = u.measure(u.follow(kind.Val(dwarf.AttrType)), depth+1)
	if kind.Tag == dwarf.TagArrayType {
		reader := u.data.Reader()
		reader.Seek(kind.Offset)
		for axis, _ := reader.Next(); axis != nil && axis.Tag != 0; axis, _ = reader.Next() {
			if count, _ := axis.Val(dwarf.AttrCount).(int64); axis.Tag == dwarf.TagSubrangeType {
				size *= uint64(count)
			}
		}
		if kind.Val(attrVector) != nil {
			alignment = size
		}
	}
	return size, max(alignment, uint64(stated))
}
