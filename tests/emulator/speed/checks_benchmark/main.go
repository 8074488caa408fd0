// Command checks_benchmark prints what the emulator's default checks cost, at two sizes.
//
// Usage: checks_benchmark EMULATOR KERNELS_BENCHMARK FORWARD_BENCHMARK
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

var row = regexp.MustCompile(`emulated +([\d.]+) ms.*peak (\d+) MiB`)

func measure(checks string, command ...string) (milliseconds, mebibytes float64) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "RULES_ROCM_EMULATOR_CHECKS="+checks), os.Stderr
	output, err := cmd.Output()
	figures := row.FindSubmatch(output)
	if err != nil || figures == nil {
		log.Fatalf("%s failed: %v\n%s", command, err, output)
	}
	// The expression admits only numbers.
	milliseconds, _ = strconv.ParseFloat(string(figures[1]), 64)
	mebibytes, _ = strconv.ParseFloat(string(figures[2]), 64)
	return milliseconds, mebibytes
}

func main() {
	if log.SetFlags(0); len(os.Args) != 4 {
		log.Fatal("usage: checks_benchmark EMULATOR KERNELS_BENCHMARK FORWARD_BENCHMARK")
	}
	emulator, err := filepath.Abs(os.Args[1]) // by which it finds its runfiles
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("work       size  ms without  ms with  ratio  MiB without  MiB with")
	for _, work := range []string{"saxpy", "sparse", "reduction", "matmul", "attention"} {
		program := os.Args[2]
		if work == "attention" {
			program = os.Args[3]
		}
		for _, scale := range []string{"1", "10"} {
			plainTime, plainPeak := measure("none", emulator, program, work, scale)
			time, peak := measure("", emulator, program, work, scale)
			fmt.Printf("%-10s %4s %11.1f %8.1f %6.2f %12.0f %9.0f\n", work, scale, plainTime, time, time/plainTime, plainPeak, peak)
		}
	}
}
