package queue

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"

// Ticket names a packet by the address of its queue and its number there, or a copy by a number alone.
type Ticket struct{ Queue, Number uint64 }

// Follower relates the devices' work to the HIP calls that have asked for it.
type Follower interface {
	QueueCopy(call uint64, b *protocol.Block) Ticket
	// Begin comes before a kernel or a copy runs, and returns the host's stack at its call.
	Begin(Ticket) []uint64
	// Finish comes after each packet and copy, before anyone can tell that it is done.
	Finish(Ticket)
}

// Unfollowed is the follower that does nothing.
type Unfollowed struct{}

func (Unfollowed) QueueCopy(uint64, *protocol.Block) Ticket { return Ticket{} }
func (Unfollowed) Begin(Ticket) []uint64                    { return nil }
func (Unfollowed) Finish(Ticket)                            {}

// IsDispatch tells whether a packet runs a kernel.
func IsDispatch(packet []byte) bool { return packet[0] == dispatchType }
