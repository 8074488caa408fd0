// Command server runs one program's kernels. The emulator's HIP library starts it, with a socket
// to that program and the file of its device memory.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
)

const socketFD, arenaFD = 3, 4

func main() {
	// Ctrl-C is for the program to handle; we end when it does.
	signal.Ignore(os.Interrupt)
	socket := os.NewFile(socketFD, "socket")
	requests := make(chan protocol.Message)
	// Reading goes on during a launch, so that an endless kernel does not outlive its program.
	go func() {
		for reader := bufio.NewReader(socket); ; {
			request, err := protocol.Read(reader)
			if err != nil {
				os.Exit(0)
			}
			requests <- request
		}
	}()
	var device machine
	for request := range requests {
		if protocol.Write(socket, replyFor(device.handle(request))) != nil {
			return
		}
	}
}

// replyFor turns a Status into the HIP function's result, and any other error into the program's end.
func replyFor(reply protocol.Message, err error) protocol.Message {
	var status protocol.Status
	switch {
	case err == nil:
		return reply
	case !errors.As(err, &status):
		return protocol.Message{Code: uint64(protocol.Fatal), Payload: []byte(err.Error())}
	}
	return protocol.Message{Code: uint64(status)}
}

// explained prints the cause, which a status alone would hide, and returns the status.
func explained(status protocol.Status, cause error) error {
	fmt.Fprintln(os.Stderr, "rules_rocm emulator:", cause)
	return status
}
