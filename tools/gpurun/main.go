// Command gpurun runs a test on one of the machine's AMD GPUs, and keeps other tests off that GPU.
//
// Usage: gpurun WITH_PINNED_RUNTIME PROGRAM [ARG...]
package main

import (
	"fmt"
	"os"
	"slices"
	"syscall"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: gpurun WITH_PINNED_RUNTIME PROGRAM [ARG...]")
		os.Exit(2)
	}
	fmt.Fprintln(os.Stderr, "rules_rocm:", run(os.Args[1], os.Args[2:]))
	os.Exit(1)
}

// run returns only if it fails.
func run(withPinnedRuntime string, command []string) error {
	host := machine{root: "/", lookupEnv: os.LookupEnv}
	gpus, err := host.visibleGPUs()
	if err != nil {
		return fmt.Errorf("--@rules_rocm//rocm_toolchain:device=gpu (--config=gpu) needs an AMD GPU, but %w. Drop the flag to use the emulator", err)
	}
	// The command inherits the descriptor, and so holds the lock until it ends.
	chosen, _, err := reserve(gpus)
	if err != nil {
		return err
	}
	if !host.hasRuntime() && isELF(command[0]) {
		command = slices.Insert(command, 0, withPinnedRuntime)
	}
	err = syscall.Exec(command[0], command, showOnly(chosen, os.Environ()))
	return fmt.Errorf("cannot start %s: %w", command[0], err)
}
