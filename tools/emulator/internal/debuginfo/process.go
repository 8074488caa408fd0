package debuginfo

import (
	"debug/elf"
	"fmt"
	"os"
	"strings"
)

// Process is a program on the host.
type Process struct {
	pid      int
	mappings []mapping
	files    map[string]*File
	frames   map[uint64][]Frame
}

// mapping is a part of a file that holds code.
type mapping struct {
	start, end, offset uint64
	path               string
}

// NewProcess notes what a process has loaded.
func NewProcess(pid int) *Process {
	p := &Process{pid: pid, files: map[string]*File{}, frames: map[uint64][]Frame{}}
	p.Refresh()
	return p
}

// Refresh notes that again, unless the process has ended.
func (p *Process) Refresh() {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", p.pid))
	if len(text) == 0 {
		return
	}
	p.mappings, p.frames = nil, map[uint64][]Frame{}
	for line := range strings.Lines(string(text)) {
		slash := strings.IndexByte(line, '/')
		if slash < 0 || !strings.Contains(line[:slash], "xp ") {
			continue
		}
		m := mapping{path: strings.TrimSuffix(line[slash:], "\n")}
		if _, err := fmt.Sscanf(line, "%x-%x %s %x", &m.start, &m.end, new(string), &m.offset); err == nil {
			p.mappings = append(p.mappings, m)
		}
	}
}

func (p *Process) mappingAt(address uint64) mapping {
	for _, m := range p.mappings {
		if m.start <= address && address < m.end {
			return m
		}
	}
	return mapping{}
}

// Binary returns the path of the file whose code is at an address, or "".
func (p *Process) Binary(address uint64) string { return p.mappingAt(address).path }

// Frames is like File.Frames, for the call that returns to an address.
func (p *Process) Frames(returnAddress uint64) []Frame {
	if frames, known := p.frames[returnAddress]; known {
		return frames
	}
	m := p.mappingAt(returnAddress)
	offset := returnAddress - 1 - m.start + m.offset
	frames := []Frame{{Offset: offset}}
	if file := p.open(m.path); file != nil {
		for _, segment := range file.elf.Progs {
			if segment.Type == elf.PT_LOAD && offset-segment.Off < segment.Filesz {
				frames = p.framesIn(file, m.path, offset-segment.Off+segment.Vaddr)
			}
		}
	}
	for i := range frames {
		frames[i].Binary = m.path
	}
	p.frames[returnAddress] = frames
	return frames
}

func (p *Process) framesIn(file *File, path string, pc uint64) []Frame {
	frames := file.Frames(pc)
	if frames[0].File == "" {
		if kept := keptFrames(file, p.keptFor(path), pc); kept != nil {
			return kept
		}
	}
	return frames
}

func (p *Process) open(path string) *File {
	if _, tried := p.files[path]; !tried {
		p.files[path] = nil
		if contents, err := elf.Open(path); err == nil {
			defer contents.Close()
			p.files[path] = NewFile(contents)
		}
	}
	return p.files[path]
}
