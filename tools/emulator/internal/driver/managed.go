package driver

import (
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/streams"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/heap"
)

// mostRemapped keeps the program well within the kernel's default count of mappings. Any further
// managed memory stays the program's own, as registered memory does, which is only slower.
const mostRemapped = 20_000

const managedName = "a managed allocation"

// attribute is an hsa_amd_svm_attribute_pair_t.
type attribute struct{ Name, Value uint64 }

// These name an agent with their value. A query is answered by one of the others.
const (
	accessible  = 0x200
	noAccess    = 0x202
	accessQuery = 0x203
)

// advice is an attribute of some pages. Nothing migrates, so it only answers later questions.
type advice struct {
	start, end uint64
	attribute
}

// managed is memory that the runtime has mapped itself, and then handed to the driver.
type managed struct {
	block  *heap.Block // nil unless it is remapped
	advice []advice    // oldest first
}

func (d *Driver) managedAround(address, size uint64) *managed {
	if region := d.Heap.Space.Find(address, size); region != nil {
		return d.managed[region.Address]
	}
	return nil
}

// key is the same for attributes that replace each other, and answer is what differs.
func (a attribute) key() (key attribute, answer uint64) {
	if a.Name >= accessible && a.Name <= accessQuery {
		return attribute{accessQuery, a.Value}, a.Name
	}
	return attribute{Name: a.Name}, a.Value
}

func (a attribute) sameKey(b attribute) bool {
	mine, _ := a.key()
	theirs, _ := b.key()
	return mine == theirs
}

func pages(address, size uint64) (start, end uint64) {
	return address &^ (heap.PageSize - 1), (address + size + heap.PageSize - 1) &^ (heap.PageSize - 1)
}

func (d *Driver) manage(address, size uint64, holdsData bool, attributes []attribute) (reply message, err error) {
	m := d.managedAround(address, 1)
	switch {
	case m != nil:
	case len(attributes) == 0 || attributes[0].Name != accessible || address%heap.PageSize != 0 || d.Heap.Space.Find(address, 1) != nil:
		return reply, nil // advice on other memory
	case !holdsData && d.remapped < mostRemapped:
		m = new(managed)
		if m.block, err = d.Heap.Shared(address, size, managedName); err != nil {
			return reply, err
		}
		m.block.Poison()
		d.remapped++
		d.managed[address], reply.Words = m, [4]uint64{1, m.block.ArenaOffset}
	default:
		m = new(managed)
		d.managed[address], reply.Words[0], err = m, 1, d.Heap.Pin(address, size, managedName)
	}
	if reply.Words[0] != 0 && err == nil {
		d.track(d.Heap.Space.Find(address, size), streams.OwnPages)
	}
	start, end := pages(address, size)
	for _, a := range attributes {
		m.advice = slices.DeleteFunc(m.advice, func(old advice) bool { return a.sameKey(old.attribute) && start <= old.start && old.end <= end })
		m.advice = append(m.advice, advice{start, end, a})
	}
	return reply, err
}

func (d *Driver) unmanage(address uint64) error {
	m := d.managed[address]
	delete(d.managed, address)
	switch {
	case m == nil:
		return invalidAllocation
	case m.block == nil:
		return d.Heap.Unpin(address)
	}
	d.remapped--
	d.Heap.Free(m.block)
	return nil
}

// at returns what holds for one page, which is 0 if nothing was said.
func (m *managed) at(page uint64, question attribute) uint64 {
	for _, a := range slices.Backward(m.advice) {
		if a.sameKey(question) && a.start <= page && page < a.end {
			_, answer := a.key()
			return answer
		}
	}
	return 0
}

// managedInfo answers with 0, or no access, where the pages of the range differ.
func (d *Driver) managedInfo(address, size uint64, questions []attribute) any {
	m := d.managedAround(address, size)
	if m == nil {
		return nil
	}
	start, end := pages(address, size)
	for i, question := range questions {
		answer := m.at(start, question)
		for _, a := range m.advice {
			for _, edge := range []uint64{a.start, a.end} {
				if start < edge && edge < end && m.at(edge, question) != answer {
					answer = 0
				}
			}
		}
		switch {
		case question.Name != accessQuery:
			questions[i].Value = answer
		case answer == 0:
			questions[i].Name = noAccess
		default:
			questions[i].Name = answer
		}
	}
	return questions
}
