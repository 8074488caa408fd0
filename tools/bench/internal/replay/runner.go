package replay

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// maxLogSize is how much of a failed command's output is shown: CK's errors run to megabytes.
const maxLogSize = 8 << 10

// Runner gives each action a folder of links to its declared inputs, as Bazel's sandbox does. That
// matters to the result: which patched headers a batch uses depends on which it can see.
type Runner struct {
	// Scratch is an absolute path. Nothing is written elsewhere.
	Scratch string
	Jobs    int
	// Locate returns the absolute path of an input that no action of the run makes.
	Locate func(path string) string
}

// Output returns where the output of a finished action is kept.
func (r *Runner) Output(path string) string {
	return filepath.Join(r.Scratch, "outputs", path)
}

func (r *Runner) run(ctx context.Context, a *Action, made map[string]bool) (usage Usage, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s %s: %w", a.Mnemonic, a.ID(), err)
		}
	}()
	folder, err := os.MkdirTemp(r.Scratch, "action")
	if err != nil {
		return usage, err
	}
	root := filepath.Join(folder, "root")
	if err := r.layOut(root, a, made); err != nil {
		return usage, err
	}
	if usage, err = measure(ctx, a, root, folder); err != nil {
		return usage, err
	}
	for _, output := range a.Outputs {
		if err := place(os.Rename, filepath.Join(root, output), r.Output(output)); err != nil {
			return usage, fmt.Errorf("an output is missing: %w", err)
		}
	}
	return usage, os.RemoveAll(folder)
}

func (r *Runner) layOut(root string, a *Action, made map[string]bool) error {
	for _, input := range slices.Concat(a.Sources, a.Generated) {
		locate := r.Locate
		if made[input] {
			locate = r.Output
		}
		if err := place(os.Symlink, locate(input), filepath.Join(root, input)); err != nil {
			return err
		}
	}
	for _, output := range a.Outputs {
		if err := os.MkdirAll(filepath.Join(root, filepath.Dir(output)), 0o755); err != nil {
			return err
		}
	}
	return nil
}

// place links or moves a file, and makes the folders on the way.
func place(put func(from, to string) error, from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return put(from, to)
}

func measure(ctx context.Context, a *Action, root, temporary string) (Usage, error) {
	arguments := a.Argv[1:]
	if a.ParameterFile {
		path := filepath.Join(temporary, "parameters")
		if err := os.WriteFile(path, []byte(strings.Join(arguments, "\n")+"\n"), 0o644); err != nil {
			return Usage{}, err
		}
		arguments = []string{"@" + path}
	}
	var log bytes.Buffer
	command := exec.CommandContext(ctx, a.Argv[0], arguments...)
	command.Dir, command.Stdout, command.Stderr = root, &log, &log
	command.Env = []string{"TMPDIR=" + temporary}
	for name, value := range a.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	// The work is done by clang's children, so the whole group must die.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }

	start := time.Now()
	if err := command.Run(); err != nil {
		return Usage{}, fmt.Errorf("%w\n%s", err, log.Next(maxLogSize))
	}
	state := command.ProcessState
	return Usage{
		CPUSeconds:  (state.UserTime() + state.SystemTime()).Seconds(),
		WallSeconds: time.Since(start).Seconds(),
		PeakBytes:   state.SysUsage().(*syscall.Rusage).Maxrss << 10,
	}, nil
}
