package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Linux allows one argument 128 KiB.
const maxNameBytes = 100_000

type program struct {
	format  format
	command []string
	// prefix comes before the names of its cases, and sets them apart from other programs'.
	prefix   string
	patience time.Duration
}

type result struct {
	name    string
	outcome outcome
	output  string
	took    time.Duration
}

func (p program) with(args []string) *exec.Cmd {
	return exec.Command(p.command[0], slices.Concat(p.command[1:], args)...)
}

// list returns each case's name once.
func (p program) list() (cases []string, err error) {
	command := p.with(p.format.listArgs)
	var messages strings.Builder
	command.Stderr = &messages
	listing, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s%s", err, listing, &messages)
	}
	seen := map[string]bool{}
	for _, name := range p.format.parseList(string(listing)) {
		if !seen[name] {
			seen[name] = true
			cases = append(cases, p.prefix+name)
		}
	}
	return cases, nil
}

// run reports every one of the cases. If one ends the program, it starts that again for the rest.
func (p program) run(cases []string, report func(result)) error {
	for len(cases) > 0 {
		var batch []string
		for size := 0; len(batch) < len(cases) && size < maxNameBytes; {
			name := strings.TrimPrefix(cases[len(batch)], p.prefix)
			batch, size = append(batch, name), size+len(name)+1
		}
		done, err := p.runOnce(batch, report)
		if err != nil {
			return err
		}
		cases = cases[done:]
	}
	return nil
}

// runOnce returns how many of the cases it has reported, which is at least one.
func (p program) runOnce(cases []string, report func(result)) (done int, err error) {
	command := p.with(p.format.runArgs(cases))
	pipe, writer, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer pipe.Close()
	command.Stdout, command.Stderr = writer, writer
	err = command.Start()
	writer.Close()
	if err != nil {
		return 0, err
	}

	var output strings.Builder
	var last result
	anyFailed, start := false, time.Now()
	// Each result is held back until the next, since the last depends on how the program ends.
	next := func(outcome outcome) {
		if done > 0 {
			report(last)
		}
		last = result{p.prefix + cases[done], outcome, output.String(), time.Since(start)}
		done, start = done+1, time.Now()
		output.Reset()
	}
	lines := bufio.NewReader(pipe)
	for err == nil {
		var line string
		if err = pipe.SetReadDeadline(start.Add(p.patience)); err == nil {
			line, err = lines.ReadString('\n')
		}
		output.WriteString(line)
		name, outcome, found := p.format.parseReport(strings.TrimSuffix(line, "\n"))
		if found && done < len(cases) && name == cases[done] {
			anyFailed = anyFailed || outcome == failed
			next(outcome)
		}
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		fmt.Fprintf(&output, "\nStopped after %s with no result.", p.patience)
		command.Process.Kill()
	}
	ending := command.Wait()
	fmt.Fprintf(&output, "\nThe program ended with %s.\n", command.ProcessState)
	if done < len(cases) {
		next(failed)
	} else if strings.Contains(output.String(), " in all. ") { // the findings are judged one by one
		last.output += output.String()
	} else if ending != nil && (!anyFailed || command.ProcessState.ExitCode() != 1) {
		last.outcome, last.output = failed, last.output+output.String()
	}
	report(last)
	return done, nil
}
