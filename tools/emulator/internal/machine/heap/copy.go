package heap

import (
	"fmt"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
)

// pieceSize bounds what a copy holds between two places in the program.
const pieceSize = 1 << 20

// piece returns the memory from an address on: as many bytes as lie together, up to size. The data
// is nil for the program's own memory.
func (h *Heap) piece(address, size uint64) ([]byte, uint64, error) {
	switch r := h.Space.Find(address, 1); {
	case r != nil && r.Storage != nil:
		size = min(size, r.Address+r.Size-address)
		return r.Storage.Bytes(address-r.Address+r.Offset, size), size, nil
	case h.Owns(address):
		return nil, 0, fmt.Errorf("a copy reaches %#x, outside any allocation, %s", address, h.Space.Describe(address))
	}
	return nil, size, nil
}

// Copy moves bytes between any memory of the devices or the program. Any goroutine may call it.
func (h *Heap) Copy(to, from, size uint64) error {
	for size > 0 {
		source, count, err := h.piece(from, min(size, pieceSize))
		if err != nil {
			return err
		}
		target, count, err := h.piece(to, count)
		if err != nil {
			return err
		}
		if err := move(h.Space.Program, to, from, target, source, count); err != nil {
			return fmt.Errorf("a copy from %#x to %#x failed: %w", from, to, err)
		}
		h.Space.MarkCopy(to, from, count)
		to, from, size = to+count, from+count, size-count
	}
	return nil
}

func move(program space.Program, to, from uint64, target, source []byte, size uint64) error {
	switch {
	case source != nil && target != nil:
		copy(target, source)
		return nil
	case target != nil:
		return program.Read(from, target)
	case source == nil:
		source = make([]byte, size)
		if err := program.Read(from, source); err != nil {
			return err
		}
	}
	return program.Write(to, source[:size])
}
