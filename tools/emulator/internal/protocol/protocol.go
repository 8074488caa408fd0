// Package protocol is what the emulator's HIP library and its server say to each other. The other
// end is //tools/emulator/runtime:connection.h; both always come from one build.
package protocol

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// Operation is the code of a request. Each comment gives its words and payload, then the reply's.
type Operation uint64

const (
	// Start: arena size, device address and host address of the arena; the program's first fat
	// binary, if any. Reply: device count; target ID.
	Start Operation = iota
	// Allocate: size, kind, device, and the address of registered memory. Reply: address, offset
	// in the arena.
	Allocate
	// Free: address, bit set of the kinds that may be freed.
	Free
	// Locate: address, size. Reply: kind and device of the allocation that holds the range.
	Locate
	// MemoryInfo. Reply: free bytes, total bytes.
	MemoryInfo
	// LoadModule: device; a code object or fat binary. Reply: module.
	LoadModule
	// UnloadModule: module.
	UnloadModule
	// FindKernel: module; name. Reply: kernel, size of its arguments; the 32-bit offset and size
	// of each.
	FindKernel
	// FindVariable: module; name. Reply: address, size.
	FindVariable
	// Launch: kernel, workgroups in x, y and z, their size in x, y and z, bytes of LDS; arguments.
	// Reply: instructions run.
	Launch
)

// Status is the code of a reply: a hipError_t.
type Status uint64

// The statuses that the server gives.
const (
	InvalidValue         Status = 1
	OutOfMemory          Status = 2
	InvalidConfiguration Status = 9
	InvalidImage         Status = 200
	NoBinaryForGPU       Status = 209
	NotFound             Status = 500
	AlreadyRegistered    Status = 712
	// Fatal makes the library print the payload and end the program.
	Fatal Status = math.MaxUint64
)

func (s Status) Error() string { return fmt.Sprintf("HIP status %d", uint64(s)) }

// Words are a message's numbers.
type Words [8]uint64

// Message is a request or a reply.
type Message struct {
	Code    uint64
	Words   Words
	Payload []byte
}

type header struct {
	Code        uint64
	Words       Words
	PayloadSize uint64
}

// Read waits for a message.
func Read(r io.Reader) (Message, error) {
	var h header
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return Message{}, err
	}
	message := Message{h.Code, h.Words, make([]byte, h.PayloadSize)}
	_, err := io.ReadFull(r, message.Payload)
	return message, err
}

// Write sends a message.
func Write(w io.Writer, m Message) error {
	data, err := binary.Append(nil, binary.LittleEndian, header{m.Code, m.Words, uint64(len(m.Payload))})
	if err == nil {
		_, err = w.Write(append(data, m.Payload...))
	}
	return err
}
