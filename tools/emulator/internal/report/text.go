package report

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/debuginfo"
)

// Prefix starts each message of the emulator.
const Prefix = "rules_rocm emulator: "

// Bounds on a report's length.
const (
	deviceFrames  = 12
	hostFrames    = 4
	libraryFrames = 3
	kernelWidth   = 600
	functionWidth = 100
)

const (
	howToGetDeviceLines = "The kernel has no line tables. Build with --@rules_rocm//rocm_toolchain:line_tables=all (for attention kernels, :attention_line_tables), or outside Bazel with -g."
	howToGetHostLines   = "The host code has no line tables. Build with --copt=-g --strip=never, or outside Bazel with -g."
)

// page is a report being written.
type page struct {
	strings.Builder
	indent                           string
	lacksDeviceLines, lacksHostLines bool
}

func (p *page) line(text string) { p.WriteString(p.indent + text + "\n") }

// field continues the last one if it has no label.
func (p *page) field(label, format string, args ...any) {
	if label != "" {
		label += ":"
	}
	p.line(fmt.Sprintf("%-14s", label) + fmt.Sprintf(format, args...))
}

func (p *page) finish() string {
	if p.lacksDeviceLines {
		p.line(howToGetDeviceLines)
	} else if p.lacksHostLines {
		p.line(howToGetHostLines)
	}
	return p.String()
}

func place(f debuginfo.Frame) string {
	switch {
	case f.File == "" && f.Binary != "":
		return strings.TrimSpace(fmt.Sprintf("%s+%#x (%s)", cut(f.Function, functionWidth), f.Offset, path.Base(f.Binary)))
	case f.File == "":
		return fmt.Sprintf("%s+%#x", cut(f.Function, functionWidth), f.Offset)
	case f.Number == 0:
		return f.File
	case f.Near:
		return fmt.Sprintf("near %s:%d", f.File, f.Number)
	}
	return fmt.Sprintf("%s:%d", f.File, f.Number)
}

func describe(f debuginfo.Frame) string {
	if f.File == "" || f.Function == "" {
		return place(f)
	}
	return place(f) + " in " + cut(f.Function, functionWidth)
}

func cut(name string, width int) string {
	if len(name) <= width {
		return name
	}
	return strings.ToValidUTF8(name[:width], "") + "..."
}

func (p *page) frames(label string, frames []debuginfo.Frame, most int) {
	for i, frame := range frames {
		// The last is the kernel's own line, which says most.
		if i < most-1 || i == len(frames)-1 {
			p.field(label, "%s", describe(frame))
		} else if i == most-1 {
			p.field("", "... %d more", len(frames)-most)
		}
		label = ""
	}
}

func (p *page) deviceStack(s stack) {
	if len(s.own) == 0 {
		return
	}
	p.lacksDeviceLines = p.lacksDeviceLines || s.lacksLines()
	alternatives := func(label string) {
		for i, frame := range s.oneOf[:min(len(s.oneOf), deviceFrames)] {
			if i > 0 {
				label = "or"
			}
			p.field(label, "%s", describe(frame))
		}
	}
	if !isOwn(s.own[0]) && len(s.oneOf) > 0 {
		alternatives("at")
		s.library = s.own
	} else {
		p.frames("at", s.own[:1], 1)
		p.frames("called from", s.own[1:], deviceFrames)
		alternatives("called from")
	}
	// From what the user's line calls, inwards. Whole paths into the SDK would only be noise.
	var inside []debuginfo.Frame
	for i := range s.library {
		frame := s.library[len(s.library)-1-i]
		if frame.File != "" {
			frame.File = path.Base(frame.File)
		}
		inside = append(inside, frame)
	}
	p.frames("inside", inside, libraryFrames)
}

func (p *page) hostStack(label string, s stack) {
	p.lacksHostLines = p.lacksHostLines || s.lacksLines()
	for _, frame := range s.own[:min(len(s.own), hostFrames)] {
		p.field(label, "%s", describe(frame))
		label = ""
	}
}

func (p *page) event(e *located) {
	if !e.onDevice() {
		p.hostStack("host", e.host)
		return
	}
	name := e.name.Whole
	if len(name) > kernelWidth {
		name = cut(e.name.Qualified, kernelWidth)
	}
	p.field("kernel", "%s", name)
	p.deviceStack(e.device)
	lane := fmt.Sprint("lane ", e.Lane)
	if e.Lane == NoLane {
		lane = "all lanes"
	}
	p.field("where", "workgroup (%d, %d, %d), wave %d, %s", e.Workgroup[0], e.Workgroup[1], e.Workgroup[2], e.Wave, lane)
	p.field("instruction", "%#x  %s", e.PC, e.Instruction)
	p.hostStack("launched at", e.host)
}

func (r *Reporter) memory(p *page, m Memory, events []*located) {
	switch {
	case m.Space == InScratch:
		p.field("memory", "offset %d of the lane's scratch memory, which holds its local arrays", m.Address)
	case m.Space == InLDS:
		r.shared(p, m.Address, events)
	case m.Space == InDevice && m.Region == nil:
		p.field("memory", "%#x", m.Address)
	case m.Space == InDevice:
		offset := cmp.Or(m.Address, m.Region.Address) - m.Region.Address
		if code := r.code(r.loaded[m.Region.Address]); code != nil {
			if symbol := code.Symbol(offset); symbol != nil {
				p.field("memory", "offset %d of __device__ %s (%d bytes)", offset-symbol.Value, debuginfo.NameOf(symbol.Name).Whole, symbol.Size)
				return
			}
		}
		p.field("memory", "offset %d of %s", offset, m.Region)
		p.hostStack("allocated at", r.hostStack(m.Region.HostStack))
	}
}

func (r *Reporter) shared(p *page, address uint64, events []*located) {
	var variables []debuginfo.Shared
	if len(events) > 0 && events[0].Kernel != nil {
		kernel := events[0].Kernel
		if code := r.code(kernel.Object); code != nil {
			if fixed := code.FixedLDS(kernel.Name); address >= fixed {
				p.field("memory", "offset %d of the extern __shared__ array, whose size the launch gives", address-fixed)
				return
			}
			variables = code.SharedAt(kernel.Name, address)
		}
	}
	if variables == nil {
		p.field("memory", "offset %d of the workgroup's __shared__ memory (LDS)", address)
	}
	label := "memory"
	for _, v := range variables[:min(len(variables), hostFrames)] {
		p.field(label, "offset %d of __shared__ %s (%d bytes), declared at %s", address-v.Offset, v.Name, v.Size, place(debuginfo.Frame{Line: v.Declared}))
		label = "or"
	}
}
