package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"regexp"
	"strings"
)

// knownFailure is a paragraph of ../known_failures.txt; ../README.md describes the fields.
type knownFailure struct {
	suites        []string
	cases, output *regexp.Regexp // cases is nil for a finding of the checks
	cause         string
}

func readKnownFailures(path string) (known []*knownFailure, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	paragraphs := textproto.NewReader(bufio.NewReader(file))
	for {
		fields, err := paragraphs.ReadMIMEHeader()
		if err != nil && err != io.EOF {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if len(fields) > 0 {
			entry, err := parseKnownFailure(fields)
			if err != nil {
				return nil, fmt.Errorf("%s, entry %d: %w", path, len(known)+1, err)
			}
			known = append(known, entry)
		}
		if err == io.EOF {
			return known, nil
		}
	}
}

func parseKnownFailure(fields textproto.MIMEHeader) (*knownFailure, error) {
	required := []string{"Suites", "Cases", "Output", "Cause"}
	if fields.Get("Finding") != "" {
		required = []string{"Suites", "Finding", "Cause"}
	}
	for _, name := range required {
		if len(fields[name]) != 1 || fields.Get(name) == "" {
			return nil, fmt.Errorf("it needs one %s field", name)
		}
	}
	if fields.Get("Finding") != "" {
		finding, err := regexp.Compile("(?s)" + fields.Get("Finding"))
		return &knownFailure{strings.Fields(fields.Get("Suites")), nil, finding, fields.Get("Cause")}, err
	}
	cases, casesErr := regexp.Compile(fields.Get("Cases"))
	output, outputErr := regexp.Compile(fields.Get("Output"))
	return &knownFailure{strings.Fields(fields.Get("Suites")), cases, output, fields.Get("Cause")}, errors.Join(casesErr, outputErr)
}
