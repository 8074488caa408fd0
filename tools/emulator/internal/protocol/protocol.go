// Package protocol is what the emulator's HSA library and its server say to each other. The
// library's header is generated from this package, so both always agree.
package protocol

import (
	"encoding/binary"
	"io"
)

// The descriptors with which the server starts.
const (
	// RequestsFD is a socket on which the library asks, and the server replies.
	RequestsFD = 3
	// EventsFD is a socket on which the server asks, and the library replies.
	EventsFD = 4
	// ArenaFD is the file of the memory that both map.
	ArenaFD = 5
	// MemoryFD is the program's /proc/self/mem.
	MemoryFD = 6
)

// Requests. Each comment gives the words and the payload, then those of the reply. A reply's code
// is an hsa_status_t, or End.
const (
	// Start: size and address of the arena, size and address of device memory; the paths of the
	// program's files, each ending in a zero byte. Reply: count of agents, address of the Changes.
	Start = iota
	// StartCase: the name of the test case that starts, or none. Reply: count of all findings; a line
	// for each since the last such request.
	StartCase
	// SystemInfo: attribute. Reply: its value as the payload, as for the next four.
	SystemInfo
	// AgentInfo: agent, attribute.
	AgentInfo
	// ISAInfo: agent, attribute.
	ISAInfo
	// PoolInfo: pool, attribute.
	PoolInfo
	// LinkInfo: agent, pool, attribute.
	LinkInfo
	// ListPools: agent. Reply: pools, up to the first 0.
	ListPools

	// Allocate: pool, size. Reply: address.
	Allocate
	// Free: address.
	Free
	// AllowAccess: address; agents.
	AllowAccess
	// Pin: address, size.
	Pin
	// Unpin: address.
	Unpin
	// PointerInfo: address. Reply: the payload is an hsa_amd_pointer_info_t.
	PointerInfo
	// Copy: completion signal, number of the HIP call; a Block to copy, then the signals to wait for first.
	Copy

	// Manage: address, size, 1 if it holds data; attributes. Reply: 1 if the memory has become
	// managed, and its offset in the arena, which the library must map there unless it is 0.
	Manage
	// Unmanage: address.
	Unmanage
	// ManagedInfo: address, size; attributes. Reply: the attributes, filled in.
	ManagedInfo

	// Reserve: size, alignment. Reply: address.
	Reserve
	// Unreserve: address.
	Unreserve
	// CreateHandle: pool, size. Reply: handle.
	CreateHandle
	// RetainHandle: address. Reply: handle.
	RetainHandle
	// ReleaseHandle: handle.
	ReleaseHandle
	// Map: address, size, offset, handle.
	Map
	// Unmap: address, size.
	Unmap
	// SetAccess: address, size, agent, permissions.
	SetAccess
	// GetAccess: address, agent. Reply: permissions.
	GetAccess

	// DefineVariable: executable, address; name.
	DefineVariable
	// Load: executable, agent; a code object. Reply: count of symbols; that many Symbols, sorted by
	// name, and then their names.
	Load
	// Unload: executable.
	Unload

	// AllocateSignals: size. Reply: address.
	AllocateSignals
	// CreateQueue: agent, packets, type. Reply: address of the Queue.
	CreateQueue
	// DestroyQueue: address.
	DestroyQueue
	// Activity. Reply: 1 if the devices have work that can go on, and the instructions run so far.
	Activity

	// OpenCallLog: 1 if the program makes system calls without the C library. Reply: address of the
	// CallLog, or 0 if no check needs one; 1 if the host's accesses are checked.
	OpenCallLog
	// ReadCallLog makes room in it.
	ReadCallLog
	// Guard: number of the HIP call that has just queued work, or 0; with a stack before a call. Reply: 1 to ask again, Guards
	// bits; the Ranges to protect.
	Guard
	// Touch: address, size, kind of access plus the thread times 256, number of the latest HIP call; with a
	// stack. Reply: verdict; then the range to open, or for a step an address, a bit for each of its 8
	// bytes that the instruction must see replaced, and their values.
	Touch
	// Exit comes after all of the program's exit handlers.
	Exit
)

// Events.
const (
	// End makes the library print the payload and end the program.
	End = 1 << 30
	// Exchange: size; an address, an old and a new value for each atomic update. Reply: how many
	// were made before the first whose old value was not there.
	Exchange = 1<<30 + 1
)

// Header starts a request, a reply or an event.
type Header struct {
	Code        uint64
	Words       [4]uint64
	PayloadSize uint64
	// StackDepth counts the return addresses that follow the payload.
	StackDepth uint64
}

// Message is a header with its payload.
type Message struct {
	Code    uint64
	Words   [4]uint64
	Payload []byte
	// Stack is where the program made a request, the innermost call first.
	Stack []uint64
}

// Read waits for a message.
func Read(r io.Reader) (Message, error) {
	var h Header
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return Message{}, err
	}
	message := Message{h.Code, h.Words, make([]byte, h.PayloadSize), make([]uint64, h.StackDepth)}
	if _, err := io.ReadFull(r, message.Payload); err != nil {
		return message, err
	}
	return message, binary.Read(r, binary.LittleEndian, message.Stack)
}

// Write sends a message, without its stack.
func Write(w io.Writer, m Message) error {
	data, err := binary.Append(nil, binary.LittleEndian, Header{m.Code, m.Words, uint64(len(m.Payload)), 0})
	if err == nil {
		_, err = w.Write(append(data, m.Payload...))
	}
	return err
}
