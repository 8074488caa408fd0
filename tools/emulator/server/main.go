// Command server runs one program's kernels. The emulator's HSA library starts it, with the
// descriptors that the package protocol names. Given "--" and a command, it supervises that.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/driver"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/protocol"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/supervisor"
)

// asked reads what the rules ask for, which does not hold for the program's children.
func asked(variable string) bool {
	defer os.Unsetenv(variable)
	return os.Getenv(variable) != ""
}

func supervise(command []string) error {
	if len(command) == 0 {
		return errors.New("name a command to run")
	}
	var gpus []string
	var err error
	if checksCode := asked("RULES_ROCM_CHECK_CODE"); os.Getenv("RULES_ROCM_EMULATOR_ARCH") == "each" {
		gpus, err = driver.EachGPU(command[0])
	} else if checksCode {
		err = driver.CheckCode(command[0])
	}
	if err != nil {
		return err
	}
	return supervisor.Run(command, gpus, asked("RULES_ROCM_IS_TEST"), func() { driver.CoverUnused(command[0]) })
}

func main() {
	if len(os.Args) > 1 {
		fmt.Fprintln(os.Stderr, report.Prefix+supervise(os.Args[2:]).Error())
		os.Exit(1)
	}
	// Ctrl-C is for the program to handle; we end when it does.
	signal.Ignore(os.Interrupt, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
	socket := os.NewFile(protocol.RequestsFD, "requests")
	devices := driver.New(&driver.Program{
		Memory: os.NewFile(protocol.MemoryFD, "the program's memory"),
		Events: os.NewFile(protocol.EventsFD, "events"),
	})
	defer devices.WriteCoverage()
	for reader := bufio.NewReader(socket); ; {
		request, err := protocol.Read(reader)
		if err != nil || protocol.Write(socket, devices.Answer(request)) != nil {
			devices.Close()
			return
		}
	}
}
