package protocol

// Roles say what a HIP call means for the order of work. Each comment names an entry's Object and Other.
const (
	// RoleLaunch runs a kernel: an event that it records, or 0.
	RoleLaunch = iota
	// RoleGraph runs a graph.
	RoleGraph
	// RoleAsyncCopy copies, and waits only if the target is pageable memory.
	RoleAsyncCopy
	// RoleAsyncFill fills or prefetches.
	RoleAsyncFill
	// RoleBlocking copies or fills, and waits.
	RoleBlocking
	// RoleCopy waits unless it stays on the devices: target, source.
	RoleCopy
	// RoleFill waits unless it starts where a device allocation does: target.
	RoleFill
	// RoleCallback has a stream call the host.
	RoleCallback
	// RoleAwaitValue has a stream wait for a value in memory.
	RoleAwaitValue
	// RoleWriteValue has a stream store one. It is the last role that queues work.
	RoleWriteValue

	// RoleRecordEvent: event.
	RoleRecordEvent
	// RoleAwaitEvent has a stream wait: event, flags.
	RoleAwaitEvent
	// RoleDestroyEvent: event.
	RoleDestroyEvent
	// RoleBeginCapture and RoleEndCapture enclose calls that may only add to a graph.
	RoleBeginCapture
	RoleEndCapture
	// RoleEventNode puts an event in a graph: event.
	RoleEventNode
	// RoleHostNode may put a host function in a graph.
	RoleHostNode

	// RoleWaitForStream and the next six let the host know that work is done.
	RoleWaitForStream
	RoleQueryStream
	RoleDestroyStream
	// RoleWaitForEvent: event.
	RoleWaitForEvent
	// RoleQueryEvents: event, another or 0.
	RoleQueryEvents
	RoleWaitForDevice
	RoleWaitForAll

	// RoleAllocate and the next three hand out memory: address, size or 0.
	RoleAllocate
	RoleAllocateShared
	RoleAllocateFromPool
	// RoleCreateHandle has a handle for an address.
	RoleCreateHandle
	// RoleRegister: address.
	RoleRegister
	// RoleFree frees or unregisters, and waits for all work: address.
	RoleFree
	// RoleFreeToPool: address.
	RoleFreeToPool
	// RoleReleaseHandle: handle.
	RoleReleaseHandle
	// RoleReset frees everything.
	RoleReset
)

// Moments of a call that an entry can be about.
const (
	// MomentEntered is noted only for calls that queue work or free memory.
	MomentEntered = iota
	// MomentClaimed is when it takes a packet: Stream is the queue, Object the packet's number and Other its address.
	MomentClaimed
	MomentSucceeded
	MomentFailed
)

// Entry is a moment of a HIP call.
type Entry struct {
	// Call numbers the calls, and Thread the threads, from 1.
	Call, Thread uint64
	// Stream is 0 for the null stream of Device.
	Stream        uint64
	Object, Other uint64
	Moment, Role  uint8
	Device        uint8
	// NonBlocking is 1 for a stream that the null stream does not wait for.
	NonBlocking uint8
	StackDepth  uint32
	Name        [48]uint8
	Stack       [32]uint64
}

// CallLog is a ring in which the library notes HIP calls. The server reads it when it needs to know.
type CallLog struct {
	Written, Read uint64
	Entries       [256]Entry
}

// Range is pages of the program, and what the host may do there without a fault.
type Range struct {
	Address, Size uint64
	Protection    uint64
}

// What the host does to memory.
const (
	HostReads = iota
	HostWrites
	HostUpdates
	// HostCallsSystem is added where a system call does it.
	HostCallsSystem = 4
)

// Verdicts on an access of the host.
const (
	// VerdictAskAgain is for as long as the devices work on what the access may conflict with.
	VerdictAskAgain = iota
	// VerdictOpen lets it go on, and the rest of a range.
	VerdictOpen
	// VerdictGuardAnew does that too, and says that other guards may have changed.
	VerdictGuardAnew
	// VerdictStep lets one instruction go on.
	VerdictStep
)

// When the library is to ask for guards.
const (
	// GuardsCoverAll need no change when more work is queued.
	GuardsCoverAll = 1
	// GuardsAtEntry asks before each call too.
	GuardsAtEntry = 2
)

// MostGuards is the count of ranges that may be guarded at once.
const MostGuards = 4096
