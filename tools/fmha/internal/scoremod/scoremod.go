// Package scoremod turns a BUILD file's score modifier into the C++ header that kernels and the
// reference include. It compiles the modifier alone first, so that a mistake shows in a second.
package scoremod

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"text/template"
)

// Stage is score_mod or pre_softmax.
type Stage struct {
	Attribute    string
	Value, Slope string // C++ expressions. The slope may be empty.
	OnlyAdds     bool   // Header finds this out.
}

// Modifier is what a library declares.
type Modifier struct {
	Label      string
	Headers    []string
	Params     []Param
	Stages     []Stage
	NeedsSlope bool
}

// Compiler checks a HIP source for the host and a GPU, and returns its messages.
type Compiler func(source string) (messages string, ok bool, err error)

//go:embed header.h.tmpl
var headerText string

var headerTemplate = template.Must(template.New("header").Parse(headerText))

// uses makes both sides instantiate every stage.
const uses = `
#line 1 "the check of the score modifier"
RFA_EVERYWHERE float rfa_use(rfa::score::Params params) { return rfa_generated::Modifier(params).Apply(0, {}).slope; }
__global__ void rfa_on_the_gpu(float* result, rfa::score::Params params) { *result = rfa_use(params); }
float rfa_on_the_host() { return rfa_use({}); }
`

// Where returns, as a string literal, what the compiler's messages call an attribute.
func (m Modifier) Where(attribute string) string { return strconv.Quote(attribute + " of " + m.Label) }

func (m Modifier) source() string {
	var text strings.Builder
	if err := headerTemplate.Execute(&text, m); err != nil {
		panic(err) // Only a fault of the template itself can fail.
	}
	return text.String()
}

// Header returns the header of a modifier that compiles, and has a derivative if it needs one.
func (m Modifier) Header(compile Compiler) (string, error) {
	check := func() (string, bool, error) {
		return compile(strings.Replace(m.source(), "#pragma once", "", 1) + uses)
	}
	if messages, ok, err := check(); err != nil {
		return "", err
	} else if !ok {
		return "", fmt.Errorf("the score modifier of %s does not compile.\n%s\n%s", m.Label, m.expressions(), messages)
	}
	for i := range m.Stages {
		stage := &m.Stages[i]
		if stage.Slope != "" {
			continue
		}
		stage.OnlyAdds = true
		_, ok, err := check()
		if err != nil {
			return "", err
		}
		if stage.OnlyAdds = ok; !ok && m.NeedsSlope {
			return "", fmt.Errorf("%s has \"backward\", but its %s does more than add to the score or mask it.\n%s\n"+
				"Give its derivative by the score as %[2]s_grad, or remove \"backward\". "+
				"A functor that only adds needs none if it is a template of the score's type", m.Label, stage.Attribute, m.expressions())
		}
	}
	return m.source(), nil
}

func (m Modifier) expressions() (text string) {
	for _, stage := range m.Stages {
		text += fmt.Sprintf("  %s = %s\n", stage.Attribute, stage.Value)
		if stage.Slope != "" {
			text += fmt.Sprintf("  %s_grad = %s\n", stage.Attribute, stage.Slope)
		}
	}
	return text
}
