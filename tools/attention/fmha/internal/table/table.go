// Package table writes the C++ definition of one library's instance table, which
// kernels/private/ck/dispatch.h declares.
package table

import (
	"bytes"
	_ "embed"
	"slices"
	"strconv"
	"text/template"

	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/instance"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/scoremod"
)

// Library holds a flash_attention_library's validated attributes and the instances they bring.
type Library struct {
	Archs, PossibleArchs, GPUs []string
	DTypes, HeadDims, Features []string
	Instances                  []instance.Instance
	ScoreParams                []scoremod.Param
}

// HasScoreMod says whether the library has a modifier of its own, as opposed to the soft cap's.
func (l Library) HasScoreMod() bool {
	return slices.ContainsFunc(l.Instances, func(in instance.Instance) bool { return in.ScoreMod && in.Family == instance.Forward })
}

// Undeclared says whether an instance is in the library's batches only because its siblings are.
func (l Library) Undeclared(in instance.Instance) bool {
	if in.Varlen && !slices.Contains(l.Features, "varlen") {
		return true
	}
	return in.Family != instance.Backward && !in.PadHead && !slices.Contains(l.HeadDims, strconv.Itoa(in.HeadDim))
}

var enumerators = map[string]string{
	string(instance.Forward):  "Family::kForward",
	string(instance.SplitKV):  "Family::kSplitKv",
	string(instance.Backward): "Family::kBackward",

	"cdna": "Gpus::kCdna",
	"rdna": "Gpus::kRdna",

	"fp16": "DType::kFp16",
	"bf16": "DType::kBf16",
}

//go:embed table.cc.tmpl
var tableText string

var tableTemplate = template.Must(template.New("table").Funcs(template.FuncMap{
	"enumerator": func(name string) string { return enumerators[name] },
}).Parse(tableText))

// Source returns the C++ source that defines rfa::dispatch::ThisLibrary.
func (l Library) Source() ([]byte, error) {
	var source bytes.Buffer
	err := tableTemplate.Execute(&source, l)
	return source.Bytes(), err
}

// List returns the names of the instances, one a line.
func (l Library) List() []byte {
	var list bytes.Buffer
	for _, in := range l.Instances {
		list.WriteString(in.Name + "\n")
	}
	return list.Bytes()
}
