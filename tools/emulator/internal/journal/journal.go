// Package journal carries what the servers of a command's processes find to the command's
// supervisor. It is one file, with a line of JSON for each entry.
package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"syscall"
	"time"
)

// Variable holds the file's path.
const Variable = "RULES_ROCM_EMULATOR_JOURNAL"

// Entry has one of its fields.
type Entry struct {
	// Started is the process of a program whose server has started.
	Started int `json:",omitempty"`
	// Matched is a suppression that has hidden a finding.
	Matched string  `json:",omitempty"`
	Report  *Report `json:",omitempty"`
}

// Report is a finding or a fault.
type Report struct {
	// Kind is empty for a fault.
	Kind string
	// Key is the same for reports of one bug.
	Key  string
	Text string
	// Case is googletest's, as Suite.Name.
	Case string
	// PrintedTo is the Stderr of the process that printed the text.
	PrintedTo [2]uint64
}

// Stderr identifies the file to which this process prints errors.
func Stderr() [2]uint64 {
	var file syscall.Stat_t
	_ = syscall.Fstat(syscall.Stderr, &file) // a closed one is like no other
	return [2]uint64{file.Dev, file.Ino}
}

// Journal may be nil, and then keeps nothing.
type Journal struct{ file *os.File }

// Create makes an empty journal.
func Create() (*Journal, error) {
	file, err := os.CreateTemp(cmp.Or(os.Getenv("TEST_TMPDIR"), os.TempDir()), "rules_rocm_journal_")
	return &Journal{file}, err
}

// Path is the value for Variable.
func (j *Journal) Path() string { return j.file.Name() }

// Inherited opens the journal of the command that this process is part of, or returns nil.
func Inherited() *Journal {
	file, err := os.OpenFile(os.Getenv(Variable), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil
	}
	return &Journal{file}
}

// Add appends an entry.
func (j *Journal) Add(entry Entry) error {
	if j == nil {
		return nil
	}
	return json.NewEncoder(j.file).Encode(entry)
}

// Serve tells readers that this process may add entries about a program for as long as it lives.
func (j *Journal) Serve(program int) error {
	if j == nil {
		return nil
	}
	return cmp.Or(j.lock(program, syscall.F_SETLKW), j.Add(Entry{Started: program}))
}

func (j *Journal) lock(program, command int) error {
	return syscall.FcntlFlock(j.file.Fd(), command, &syscall.Flock_t{Type: syscall.F_WRLCK, Start: int64(program), Len: 1})
}

// Finish waits for the servers whose programs have ended, deletes the journal, and returns its entries.
func (j *Journal) Finish() []Entry {
	const patience = 30 * time.Second
	defer os.Remove(j.Path())
	deadline := time.Now().Add(patience)
	for _, entry := range j.read() {
		for entry.Started != 0 && syscall.Kill(entry.Started, 0) == syscall.ESRCH &&
			j.lock(entry.Started, syscall.F_SETLK) != nil && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
	}
	return j.read()
}

// read passes over an entry whose writer was killed.
func (j *Journal) read() (entries []Entry) {
	text, _ := io.ReadAll(io.NewSectionReader(j.file, 0, 1<<62))
	for line := range bytes.Lines(text) {
		var entry Entry
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}
