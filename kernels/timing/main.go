// Command bench compares flash attention with plain attention. See docs/attention/kernel-sets.md.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/go/hip"
)

var (
	gpuShape      = shape{batch: 4, heads: 16, length: 2048}
	emulatorShape = shape{batch: 1, heads: 2, length: 64}
)

// meter runs queue at least once, and gives a figure for one run.
type meter interface {
	unit() string
	measure(queue func() error, flops float64) (string, error)
}

func main() {
	var asked shape
	flag.IntVar(&asked.batch, "batch", 0, fmt.Sprintf("sequences (default %d; %d on the emulator)", gpuShape.batch, emulatorShape.batch))
	flag.IntVar(&asked.heads, "heads", 0, fmt.Sprintf("heads (default %d; %d on the emulator)", gpuShape.heads, emulatorShape.heads))
	flag.IntVar(&asked.length, "length", 0, fmt.Sprintf("sequence length (default %d; %d on the emulator)", gpuShape.length, emulatorShape.length))
	library := flag.String("library", "", "measure the attention library at this `path` in place of plain attention")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "bench: unexpected argument %q; see -help\n", flag.Arg(0))
		os.Exit(2)
	}
	if err := run(os.Stdout, asked, *library); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, asked shape, library string) error {
	const device = hip.Device(0)
	if err := flashattn.CheckDevice(device); err != nil {
		return err
	}
	properties, err := device.Properties()
	if err != nil {
		return err
	}
	stream := device.DefaultStream()
	s, m := gpuShape, meter(eventTimer(stream, 20*time.Millisecond))
	if counter, emulated := emulatorCounter(); emulated {
		s, m = emulatorShape, counter
	}
	s = shape{cmp.Or(asked.batch, s.batch), cmp.Or(asked.heads, s.heads), cmp.Or(asked.length, s.length)}
	if err := s.check(); err != nil {
		return err
	}
	fmt.Fprintf(w, "Device: %s, %s\nShape: %v, head size %d, bf16, no mask\n\n", properties.Name, properties.Architecture, s, headDim)
	if library != "" {
		return reportLibrary(w, stream, s, m, library)
	}
	if err := report(w, stream, s, m); err != nil {
		return err
	}
	other, isBuilt := os.LookupEnv("UPSTREAM_FLAGS_LIBRARY")
	if !isBuilt {
		return nil
	}
	fmt.Fprint(w, "\nThe same kernels, compiled with upstream's flags:\n")
	return reportLibrary(w, stream, s, m, filepath.Join(os.Getenv("RUNFILES_DIR"), other))
}

// report prints nothing unless every pass has run and both ways agree.
func report(w io.Writer, stream *hip.Stream, s shape, m meter) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s\tflash\tplain\n", m.unit())
	kernels := "\nKernels:\n"
	for _, group := range []struct {
		queries int
		passes  func(*problem) []pass
	}{{s.length, (*problem).trainingPasses}, {1, (*problem).decodingPasses}} {
		p := newProblem(stream, s, group.queries)
		for _, pass := range group.passes(p) {
			fmt.Fprintf(table, "%s\t%s\n", pass.name, p.measure(pass, m))
			for _, instance := range pass.instances {
				kernels += fmt.Sprintf("  %-8s  %s\n", pass.name, instance)
			}
		}
		if err := errors.Join(p.err, p.free()); err != nil {
			return err
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(w, kernels)
	return err
}

// measure returns a pass's cells of the table.
func (p *problem) measure(pass pass, m meter) string {
	if p.err != nil {
		return ""
	}
	flash, flashErr := m.measure(pass.flash, pass.flops)
	plain, plainErr := m.measure(pass.plain, pass.flops)
	if err := cmp.Or(flashErr, plainErr, p.checkAgreement(pass)); err != nil {
		p.note(fmt.Errorf("%s: %w", pass.name, err))
	}
	return flash + "\t" + plain
}
