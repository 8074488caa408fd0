package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/scoremod"
	"github.com/rules-rocm/rules_rocm/tools/internal/text/patch"
)

// writeScoreMod takes the modifier's attributes as flags, and then a command that checks a HIP source.
func writeScoreMod(output string, args []string) error {
	m := scoremod.Modifier{Stages: []scoremod.Stage{{Attribute: "score_mod"}, {Attribute: "pre_softmax"}}}
	flags := flag.NewFlagSet("scoremod", flag.ContinueOnError)
	flags.StringVar(&m.Label, "label", "", "")
	flags.BoolVar(&m.NeedsSlope, "backward", false, "")
	flags.Func("header", "", func(path string) error { m.Headers = append(m.Headers, path); return nil })
	flags.Func("params", "", func(text string) (err error) { m.Params, err = scoremod.ParseParams(text); return err })
	for i := range m.Stages {
		flags.StringVar(&m.Stages[i].Value, m.Stages[i].Attribute, "", "")
		flags.StringVar(&m.Stages[i].Slope, m.Stages[i].Attribute+"_grad", "", "")
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if m.Stages[1].Value == "" {
		m.Stages = m.Stages[:1]
	}
	header, err := m.Header(scoremod.CompilerAt(output+".hip", flags.Args()))
	if err != nil {
		return err
	}
	return os.WriteFile(output, []byte(header), outputMode)
}

// patchHeader writes a copy of one of CK's headers with its part of a patch applied.
func patchHeader(patchPath, original, output string) error {
	diff, patchErr := os.ReadFile(patchPath)
	text, textErr := os.ReadFile(original)
	files, _, err := gitdiff.Parse(strings.NewReader(string(diff)))
	if err := errors.Join(patchErr, textErr, err); err != nil {
		return err
	}
	for _, file := range files {
		if !strings.HasSuffix(original, file.NewName) {
			continue
		}
		patched, err := patch.Apply(file, string(text))
		if err != nil {
			return fmt.Errorf("%s does not fit the pinned Composable Kernel: %s %w. Score modifiers, and the backward pass of the soft cap, need a pin that it fits", patchPath, file.NewName, err)
		}
		return os.WriteFile(output, []byte(patched), outputMode)
	}
	return fmt.Errorf("%s does not change %s", patchPath, original)
}
