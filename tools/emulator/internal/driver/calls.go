package driver

import (
	"bytes"
	"fmt"
	"os"
	"unsafe"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/leak"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/streams"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/unwritten"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/queue"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

// calls is what follows the program's HIP calls.
type calls struct {
	streams    *streams.Check // nil if no check is on
	leaks      leak.Check
	sieve      unwritten.Sieve
	logAddress uint64
	isGo       bool
}

// followCalls is for any check, since all reports say where a kernel was launched.
func (d *Driver) followCalls(settings report.Settings) error {
	if !settings.AnyOn() {
		return nil
	}
	block, err := d.Heap.ForRuntime(uint64(unsafe.Sizeof(protocol.CallLog{})), "the emulator's log of calls")
	if err != nil {
		return err
	}
	d.logAddress = block.Address
	d.streams = streams.New(streams.Options{
		Sink: &d.sieve, Space: d.Heap.Space, Leaks: &d.leaks, Conflicts: settings.On(report.Sync),
		Log: queue.Record[protocol.CallLog](block.Storage.Bytes(0, block.Size)),
	})
	d.Heap.Removed, d.Follower = d.streams.Removed, d.streams
	return nil
}

func (d *Driver) track(r *space.Region, sharing streams.Sharing) {
	if d.streams != nil {
		d.streams.Track(r, sharing)
	}
}

// isTraced tells whether a debugger would stop the program at each guard.
func isTraced(program int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", program))
	return err == nil && !bytes.Contains(status, []byte("TracerPid:\t0\n"))
}

func (d *Driver) openCallLog(isGo bool) message {
	reply := message{Words: [4]uint64{d.logAddress}}
	if d.isGo = isGo; d.streams != nil && d.streams.Conflicts && !isTraced(os.Getppid()) {
		reply.Words[1] = 1
		if isGo {
			d.streams.GuardOnlyWhatIsTouched()
		}
	}
	return reply
}

func (d *Driver) guards(call uint64, stack []uint64) (message, error) {
	ranges, hints, ready := d.streams.Guards(call, stack)
	if !ready {
		return word(1, nil)
	}
	reply, err := encoded(ranges)
	reply.Words[1] = hints
	return reply, err
}

func (d *Driver) touch(w [4]uint64, stack []uint64) message {
	return message{Words: d.streams.Judge(streams.Access{Address: w[0], Size: w[1], Kind: w[2] & 0xff, Thread: w[2] >> 8, Call: w[3], Stack: stack})}
}

func (d *Driver) conclude(exits bool) {
	if d.streams == nil {
		return
	}
	d.streams.Conclude()
	if d.sieve.Conclude(); exits {
		d.leaks.Report(d.reporter, d.reporter.PlaceOf)
	}
}

// Close is for when the program has gone. One in Go runs no exit handlers; any other that has not run
// them has not had its chance to free memory.
func (d *Driver) Close() { d.conclude(d.isGo) }
