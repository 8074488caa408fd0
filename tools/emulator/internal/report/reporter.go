package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/debuginfo"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/journal"
)

// MostPrinted is how many findings are printed in full. Of the others, only the count is.
const MostPrinted = 50

// Reporter is the Sink of one program.
type Reporter struct {
	settings Settings
	output   io.Writer
	journal  *journal.Journal

	mutex    sync.Mutex
	program  *debuginfo.Process
	codes    map[*Object]*debuginfo.Code
	loaded   map[uint64]*Object // by address
	seen     map[string]bool    // the keys of findings, and the suppressions that have matched
	count    int
	testCase string
	ofCase   []string
}

// NewReporter returns one that prints to output, and also tells the journal.
func NewReporter(settings Settings, program int, output io.Writer, journal *journal.Journal) *Reporter {
	return &Reporter{
		settings: settings, output: output, journal: journal, program: debuginfo.NewProcess(program),
		codes: map[*Object]*debuginfo.Code{}, loaded: map[uint64]*Object{}, seen: map[string]bool{},
	}
}

// Loaded says where a code object's variables are. With nil, it has been unloaded.
func (r *Reporter) Loaded(address uint64, object *Object) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.codes, r.loaded[address])
	if r.loaded[address] = object; object == nil {
		delete(r.loaded, address)
	} else {
		// A finding may come after the program has gone.
		r.program.Refresh()
	}
}

// StartCase names the test case that runs from now on, or none. It returns a line for each finding
// since the last call, and the count of all.
func (r *Reporter) StartCase(name string) (text string, count int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	text, r.ofCase, r.testCase = strings.Join(r.ofCase, ""), nil, name
	return text, r.count
}

// PlaceOf is equal for the host's stacks that count as one place.
func (r *Reporter) PlaceOf(hostStack []uint64) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.refreshFor(&Finding{Events: []Event{{HostStack: hostStack}}})
	return r.hostStack(hostStack).key()
}

// located is an event with its source.
type located struct {
	*Event
	name         debuginfo.Name
	device, host stack
}

// onDevice takes the runtime's own kernels for the HIP calls that they serve.
func (e *located) onDevice() bool {
	return e.Kernel != nil && !strings.HasPrefix(e.Kernel.Name, "__amd_rocclr_")
}

func (r *Reporter) locate(e *Event) *located {
	l := &located{Event: e, host: r.hostStack(e.HostStack)}
	if l.onDevice() {
		l.name, l.device = debuginfo.NameOf(e.Kernel.Name), r.deviceStack(e)
	}
	return l
}

// Report prints a finding, unless it is suppressed or repeats an earlier one.
func (r *Reporter) Report(f *Finding) {
	if !r.settings.On(f.Kind) {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.refreshFor(f)
	var events []*located
	for i := range f.Events {
		events = append(events, r.locate(&f.Events[i]))
	}
	var allocated stack
	if f.Memory.Region != nil && !slices.ContainsFunc(events, (*located).onDevice) {
		allocated = r.hostStack(f.Memory.Region.HostStack)
	}
	key := keyOf(f.Kind, events, allocated)
	if r.suppresses(f.Kind, events, allocated) || r.seen[key] {
		return
	}
	r.seen[key] = true
	r.count++
	text := fmt.Sprintf("%s%s: %s\n", Prefix, f.Kind, f.Summary)
	if r.count <= MostPrinted {
		text += r.body(f, events) + r.caseLine()
		fmt.Fprint(r.output, text)
	} else if r.count == MostPrinted+1 {
		fmt.Fprintf(r.output, "%sfindings after the first %d are only counted\n", Prefix, MostPrinted)
	}
	if len(r.ofCase) < MostPrinted {
		r.ofCase = append(r.ofCase, f.Summary+"\n")
	}
	r.record(journal.Entry{Report: &journal.Report{Kind: string(f.Kind), Key: key, Text: text, Case: r.testCase, PrintedTo: journal.Stderr()}})
}

// refreshFor looks for libraries that the program has loaded since.
func (r *Reporter) refreshFor(f *Finding) {
	var addresses []uint64
	if f.Memory.Region != nil {
		addresses = append(addresses, f.Memory.Region.HostStack...)
	}
	for _, e := range f.Events {
		addresses = append(addresses, e.HostStack...)
	}
	if slices.ContainsFunc(addresses, func(address uint64) bool { return r.program.Binary(address) == "" }) {
		r.program.Refresh()
	}
}

func (r *Reporter) body(f *Finding, events []*located) string {
	var p page
	for _, e := range events {
		p.indent = "  "
		p.line(e.What)
		p.indent = "    "
		p.event(e)
	}
	p.indent = "  "
	r.memory(&p, f.Memory, events)
	if f.Advice != "" {
		p.line(f.Advice)
	}
	return p.finish()
}

func (r *Reporter) caseLine() string {
	if r.testCase == "" {
		return ""
	}
	return Prefix + "in the test case " + r.testCase + "\n"
}

func (r *Reporter) record(entry journal.Entry) {
	if err := r.journal.Add(entry); err != nil {
		fmt.Fprintf(r.output, "%scannot record a finding: %v\n", Prefix, err)
	}
}

// keyOf leaves out template arguments, since the instances of a template share its bugs.
func keyOf(kind Kind, events []*located, allocated stack) string {
	parts := []string{allocated.key()}
	for _, e := range events {
		switch {
		case !e.onDevice():
			parts = append(parts, e.host.key())
		case e.device.lacksLines():
			parts = append(parts, e.name.Whole+" "+e.device.key())
		default:
			parts = append(parts, e.name.Template+" "+e.device.key())
		}
	}
	slices.Sort(parts)
	return string(kind) + "\n" + strings.Join(parts, "\n")
}

// suppresses matches a finding that has no kernel by the host's functions.
func (r *Reporter) suppresses(kind Kind, events []*located, allocated stack) (found bool) {
	var names []debuginfo.Name
	onHost := allocated.own
	for _, e := range events {
		if onHost = slices.Concat(onHost, e.host.own); e.onDevice() {
			names = append(names, e.name)
		}
	}
	if names == nil {
		for _, frame := range onHost {
			template, _, _ := strings.Cut(frame.Function, "<")
			names = append(names, debuginfo.Name{Qualified: frame.Function, Template: template})
		}
		names = append(names, debuginfo.Name{}) // for "*"
	}
	for _, s := range r.settings.Suppressions {
		if s.Kind == kind && slices.ContainsFunc(names, s.matches) {
			if found = true; !r.seen[s.String()] {
				r.seen[s.String()] = true
				r.record(journal.Entry{Matched: s.String()})
			}
		}
	}
	return found
}

// Fault describes what ends the program, for it to print. The event, and the region that is
// nearest to the memory that it touches, may be nil.
func (r *Reporter) Fault(reason string, e *Event, m Memory) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	p := page{indent: "  "}
	if e != nil {
		r.program.Refresh()
		p.event(r.locate(e))
	}
	if m.Space != Nowhere {
		p.field("address", "%#x", m.Address)
	}
	if m.Region != nil && r.loaded[m.Region.Address] == nil {
		p.hostStack("allocated at", r.hostStack(m.Region.HostStack))
	}
	text := reason + "\n" + p.finish()
	r.record(journal.Entry{Report: &journal.Report{Key: text, Text: Prefix + text + r.caseLine(), Case: r.testCase, PrintedTo: journal.Stderr()}})
	return strings.TrimSuffix(text, "\n")
}
